"""A reader's disk: a home, a folder that holds the checkout, and an empty one to try the product in."""

import posixpath
from dataclasses import dataclass, field

from checks.project.project import Project
from checks.repository.paths import join

HOME = "/~"
EMPTY_FOLDER = f"{HOME}/start"
_WORK = "/~work"


@dataclass
class Layout:
    """Places are absolute paths under two made-up roots, so that `..` and `~` work out as they would in a shell."""

    project: Project
    repo: str
    clone_at: str = ""  # As `Settings.clone_at`.
    made: set[str] = field(default_factory=set)  # The folders that earlier steps made by name.

    @property
    def root(self) -> str:
        return self.resolve(_WORK, self.clone_at or self.repo)

    def resolve(self, place: str, path: str) -> str:
        for spelling in ("~", "$HOME", "${HOME}"):
            if path == spelling or path.startswith(f"{spelling}/"):
                path = HOME + path.removeprefix(spelling)
        return join(place, path)

    def in_checkout(self, place: str) -> str | None:
        """The path from the root, or None for a place outside the checkout."""
        return posixpath.relpath(place, self.root) if f"{place}/".startswith(f"{self.root}/") else None

    def is_tracked(self, place: str) -> bool:
        path = self.in_checkout(place)
        return path is not None and self.project.tree.has(path)

    def part_at(self, place: str) -> str:
        while self.in_checkout(place) and not self.is_tracked(place):
            place = posixpath.dirname(place)
        return self.in_checkout(place) or "."

    def translated(self, place: str, other: "Layout") -> str:
        """A place of a layout that may have the checkout elsewhere, as it lies to the checkout here."""
        if place.startswith(EMPTY_FOLDER) or not place.startswith(posixpath.dirname(other.root)):
            return place
        return join(self.root, posixpath.relpath(place, other.root))

    def exists(self, place: str) -> bool:
        return self.is_tracked(place) or place in self.made or f"{self.root}/".startswith(f"{place}/")

    def has_a_file_for(self, place: str, ecosystem: str, tool: str) -> bool:
        """Whether the folder has that ecosystem's manifest, or that task runner's file, such as a Makefile."""
        folder = self.in_checkout(place)
        if folder is None or not self.is_tracked(place):
            return False
        here = "" if folder == "." else folder
        if ecosystem == "tasks":
            names = (f"{tool}file", f"{tool.title()}file", f"{tool.title()}file.yml", f"GNU{tool}file")
            return any(posixpath.join(here, name) in self.project.tree.entries for name in names)
        manifests = self.project.manifests(folder).files
        return any(posixpath.dirname(path) == here and kind == ecosystem for path, kind in manifests.items())

    def as_folder(self, place: str) -> str | None:
        """As `Row.folder` writes it. None for a place that only a command can go to, such as /tmp."""
        if self.in_checkout(place) is None and place.startswith(f"{HOME}/"):
            return "~" + place.removeprefix(HOME)
        return posixpath.relpath(place, self.root) if place.startswith(HOME) else None

"""The docs of one repository, as journeys draw on them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from posixpath import basename, dirname, splitext

from checks.discovery.catalogue import DOC_ENDINGS, DocKind, catalogue
from checks.discovery.pages import Pages
from checks.journeys import cues
from checks.journeys.drafts import DraftRow
from checks.journeys.releases import fetches_the_release
from checks.journeys.rereading import reread
from checks.model.commands import Command
from checks.model.journeys import Journey
from checks.model.rows import Row
from checks.project.project import Project
from checks.repository.trees import Unreadable
from checks.screen.screening import screen
from checks.text.rules import Rules, names
from checks.tools.classifying import classify

Equip = Callable[[Journey], Journey]
_ABOUT_STARTING = Rules(r"install|quick.?start|get(?:ting)?.started|first.steps", any_case=True)
_A_SITE = Rules(
    r"(?:apps/|packages/)?(?:(?:\w+[-_])?docs?|documentation|website|site|www|guide|book|manual)/", any_case=True
)
_FRONT_PAGES = names("index intro introduction")
_FRONT_FOLDERS = names("doc docs doc/source docs/source")
_DOCS_FOLDERS = names(".github .gitlab doc docs en source src content dev about community project")


def name_of(path: str) -> str:
    """A page's file name, as words."""
    return splitext(basename(path))[0].replace("_", " ").replace("-", " ")


class Library:
    def __init__(self, project: Project, pages: Pages, equip: Equip, screened: Iterable[Command] = ()) -> None:
        """`equip` adds what the runner would provide. `screened` were screened from the root, and need not be again."""
        self.equip = equip
        self.project, self.tree = project, project.tree
        self.repo = pages.reading.repo.rpartition("/")[2]
        self.pages = pages
        self.notices: dict[str, None] = {}  # Of the pages that could not be read.
        self._screened = {command.id: command for command in screened}
        self._commands: dict[str, tuple[Command, ...]] = {}

    @cached_property
    def kinds(self) -> dict[str, DocKind]:
        return catalogue(self.tree)

    @cached_property
    def front_pages(self) -> list[str]:
        """The README that a git host would show, and the root's if that is another."""
        readmes = [path for path, kind in self.kinds.items() if kind == "readme"]
        readmes.sort(key=lambda path: not path.lower().endswith(DOC_ENDINGS))
        first_in = {dirname(path): path for path in reversed(readmes)}
        shown = [first_in[folder] for folder in (".github", "") if folder in first_in]
        return shown or [path for folder, path in first_in.items() if folder == "docs"]

    @property
    def readme(self) -> str | None:
        return next(iter(self.front_pages), None)

    @cached_property
    def install_pages(self) -> list[str]:
        return [path for path in self.kinds if basename(path).lower().lstrip("0123456789-_.").startswith("install")]

    @cached_property
    def users_pages(self) -> list[str]:
        """The README, and the first few about getting started."""
        readme = self.front_pages
        linked = [target for path in readme for target in self.linked_from(path, _ABOUT_STARTING)]
        named = [path for path in self.kinds if _ABOUT_STARTING.start(basename(path)) and self.is_central(path)]
        front = [path for path in self.kinds if name_of(path) in _FRONT_PAGES and dirname(path) in _FRONT_FOLDERS]
        return list(dict.fromkeys((*readme, *linked, *named, *front)))[:4]

    def linked_from(self, path: str, about: Rules) -> list[str]:
        try:
            links = self.pages.links(path)
        except Unreadable:
            return []
        return [
            link.target
            for link in links
            if link.target in self.kinds
            and link.target not in self.front_pages
            and about.occur_in(f"{link.text} {basename(link.target)}")
            and not cues.is_about_another_job(name_of(link.target))
        ]

    def is_a_users_guide(self, path: str) -> bool:
        return self.kinds.get(path) in ("site", "other")

    def is_central(self, path: str) -> bool:
        """Whether it is a doc of the whole repository, and not of one of its parts."""
        folders = dirname(path).lower().split("/")
        is_on_the_site = _A_SITE.start(path + "/") and "content" not in folders[3:]
        return is_on_the_site or set(folders) <= {"", self.repo.lower(), *_DOCS_FOLDERS}

    def rows(self, path: str) -> list[DraftRow]:
        """The page's rows, all open. A page that can't be read has none, and leaves a notice."""
        try:
            page = self.pages.read(path)
        except Unreadable as error:
            self.notices[str(error)] = None
            return []
        if not page.commands:  # No journey will follow it, and an include that was left out may be why.
            self.notices |= dict.fromkeys(page.notices)
        if page.path not in self._commands:
            commands = tuple(reread(page.commands, self.repo, self.tree.folders))
            self._commands[page.path] = self._classified(commands, self.home_of(page.path))
        return [DraftRow(command, page.passages[command.context.passage]) for command in self._commands[page.path]]

    def _classified(self, commands: tuple[Command, ...], home: str) -> tuple[Command, ...]:
        known = [self._screened[command.id] for command in commands if command.id in self._screened]
        if home != "." or len(known) < len(commands):
            placed = [replace(command, starts_in=None if home == "." else home) for command in commands]
            known = list(classify(screen(placed, self.tree)))
        return tuple(
            replace(command, screening=one.screening, blocked=one.blocked, actions=one.actions)
            for command, one in zip(commands, known, strict=True)
        )

    def alone(self, row: DraftRow) -> Journey:
        """The journey of this one row, with what the runner would provide for it."""
        return self.equip(Journey("", (Row(row.command, folder=self.home_of(row.page)),)))

    def home_of(self, path: str) -> str:
        """Where the reader of a page stands at first: beside it, if it is the doc of a part of the repository."""
        folder = dirname(path)
        if folder and self.kinds.get(path) in ("readme", "agents") and not folder.startswith("."):
            return folder
        if self.kinds.get(path) == "contributing" and "doc" not in folder and not self.is_central(path):
            return folder
        return "."

    def favoured_tools(self, path: str) -> list[str]:
        return self.project.managers(self.home_of(path)) or self.project.managers()

    def installs_the_release(self, row: DraftRow) -> bool:
        return fetches_the_release(row.command, self.project, self.repo, self.home_of(row.page))

    def is_own_program(self, name: str) -> bool:
        return name in self.project.manifests().names("program") or name == self.repo.lower()

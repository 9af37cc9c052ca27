"""The docs of one repository, as journeys draw on them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from posixpath import basename, dirname

from checks.discovery.catalogue import DOC_ENDINGS, DocKind, catalogue
from checks.discovery.pages import Pages
from checks.journeys.drafts import DraftRow
from checks.journeys.releases import fetches_the_release
from checks.journeys.rereading import reread
from checks.model.commands import Command
from checks.project.project import Project
from checks.repository.trees import Unreadable
from checks.screen.screening import screen
from checks.tools.classifying import classify


class Library:
    def __init__(self, project: Project, pages: Pages, screened: Iterable[Command] = ()) -> None:
        """`screened` are commands that were screened from the root already, and need not be again."""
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
    def readme(self) -> str | None:
        """The one that a git host would show."""
        readmes = [path for path, kind in self.kinds.items() if kind == "readme"]
        readmes.sort(key=lambda path: not path.lower().endswith(DOC_ENDINGS))
        return next((path for folder in ("", ".github", "docs") for path in readmes if dirname(path) == folder), None)

    @cached_property
    def install_pages(self) -> list[str]:
        return [path for path in self.kinds if basename(path).lower().lstrip("0123456789-_.").startswith("install")]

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

    def home_of(self, path: str) -> str:
        """Where the reader of a page stands at first: beside it, if it is the doc of a part of the repository."""
        folder = dirname(path)
        if folder and self.kinds.get(path) in ("readme", "agents") and not folder.startswith("."):
            return folder
        return "."

    def favoured_tools(self, path: str) -> list[str]:
        return self.project.managers(self.home_of(path)) or self.project.managers()

    def installs_the_release(self, row: DraftRow) -> bool:
        return fetches_the_release(row.command, self.project, self.repo, self.home_of(row.page))

    def is_own_program(self, name: str) -> bool:
        return name in self.project.manifests().names("program") or name == self.repo.lower()

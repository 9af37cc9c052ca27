"""Follows a reader through a page, to learn in which folder they type each command."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from checks.discovery.languages import is_code, language_of_file, language_of_label
from checks.discovery.passages import Block
from checks.journeys.audiences import contributors_rows
from checks.journeys.drafts import DraftRow, still_in
from checks.journeys.layout import EMPTY_FOLDER, Layout
from checks.journeys.library import Library
from checks.journeys.paths import clone_folder, folders_made, moves, paths_named
from checks.journeys.purposes import CHECKS

_NAMES_THE_ROOT = re.compile(
    r"\b(?:from|in|at|to) (?:the )?(?:(?:project|repo\w*|workspace|monorepo)(?:'s)? )?(?:root|top.level)\b", re.I
)
_NAMES_A_FOLDER = re.compile(
    r"\b(?:from|in|inside|within|into|to|under) (?:the )?(?:root of the (?:\w+ )?)?`(?P<folder>[\w./-]+)`",
    re.I,
)
_A_PATH_AS_CODE = re.compile(r"`/?([\w./-]+)`")
_ANYWHERE = {"prepare", "environment", "activate", "install-toolchain", "install-published", "help"}
_NEARBY = 8  # Passages.


def find_places(rows: list[DraftRow], layout: Layout, library: Library, *, start: str = "", carries: bool) -> None:
    """`carries` is for a page that is read from top to bottom, whose sections build on each other."""
    if not rows:
        return
    home = start or layout.resolve(layout.root, library.home_of(rows[0].page))
    walk = _Walk(rows, layout, library, carries, home, home)
    for index, row in enumerate(rows):
        walk.ahead = rows[index:]
        if row.command.leaves_in is not None:
            walk.through_the_clone(row)
        elif not row.is_out:
            walk.through(row)


@dataclass
class _Walk:
    rows: list[DraftRow]
    layout: Layout
    library: Library
    carries: bool
    home: str  # Where a section starts afresh.
    place: str
    ahead: Sequence[DraftRow] = ()  # From the row that is being placed on.
    last: DraftRow | None = None
    came_from: str = ""
    has_worked_in_the_checkout: bool = False

    def through_the_clone(self, row: DraftRow) -> None:
        self.place = self.layout.resolve(self.layout.root, row.command.leaves_in or ".")
        self.home = self.place if self.layout.in_checkout(self.place) else self.layout.root
        self.has_worked_in_the_checkout = True
        self.last = row

    def through(self, row: DraftRow) -> None:
        if self._starts_outside_the_checkout():
            self.home = self.place = EMPTY_FOLDER
        elif self._comes_before_the_clone(row):
            self.place = posixpath.dirname(self.layout.root)
        elif self._may_start_elsewhere(row):
            self.place = max(self._candidates(row), key=lambda place: self._evidence(row, place))
        row.place = self.place
        self.layout.made.update(self.layout.resolve(self.place, folder) for folder in folders_made(row))
        for target in moves(row):
            arrived = self.came_from or self.home if target == "-" else self.layout.resolve(self.place, target)
            self.came_from, self.place = self.place, arrived
        row.next_place, row.part = self.place, self.layout.part_at(self.place)
        if self.layout.in_checkout(row.place) and row.is_for("install", "install-self", "build"):
            self.has_worked_in_the_checkout = True
        self.last = row

    def _starts_outside_the_checkout(self) -> bool:
        """A user of the published package has no checkout. Any `mkdir` and `cd` before it then belong outside too."""
        if self.has_worked_in_the_checkout or self.home == EMPTY_FOLDER:
            return False
        first = next((row for row in self.ahead if not row.is_out and self._tells_where_to_start(row)), None)
        return first is not None and (first.is_for("scaffold") or self.library.installs_the_release(first))

    def _tells_where_to_start(self, row: DraftRow) -> bool:
        return not row.purposes <= _ANYWHERE or self.library.installs_the_release(row)

    def _comes_before_the_clone(self, row: DraftRow) -> bool:
        if self.last and self.last.section == row.section:
            return False
        later = (other for other in self.ahead if other.section == row.section)
        return any(other.command.leaves_in and clone_folder(other) is not None for other in later)

    def _may_start_elsewhere(self, row: DraftRow) -> bool:
        """Within a block, only a line that brings its own `cd` or comment can be meant to stand alone."""
        if self.last is None or self.last.block != row.block or self.last.command.leaves_in:
            return True
        return (bool(moves(row)) and bool(row.called[1:] or row.remark)) or self._follows_an_errand(row)

    def _follows_an_errand(self, row: DraftRow) -> bool:
        """`cd web && make` says nothing of the next row, in a sentence or in a list of tasks with a comment each."""
        if self.carries or self.last is None or not moves(self.last) or not self.last.is_for("serve", *CHECKS):
            return False
        if self.last.block != row.block:
            return not self.last.command.context.in_block
        return row.comment_above not in ("", self.last.comment_above)

    def _candidates(self, row: DraftRow) -> list[str]:
        """The likeliest first."""
        if self.home == EMPTY_FOLDER and self._follows_its_source(row):
            return [self.place]
        if self._comes_back_to_contribute(row):
            return [self.layout.root]
        if self._goes_on_in_their_project(row):
            return [self.place, self.layout.root]
        usual = [self.place, self.home] if self._stays(row) else [self.home, self.place]
        by_heading = [
            self.layout.resolve(self.layout.root, heading.lower()) for heading in row.command.context.headings
        ]
        places = [*self._told(row), *usual, *filter(self.layout.is_tracked, reversed(by_heading)), self.layout.root]
        return list(dict.fromkeys((*places, *self._mentioned_above(row))))

    def _mentioned_above(self, row: DraftRow) -> list[str]:
        """The folders with a file for its tool that its section has named, as in "1. Go to `ui`"."""
        passages = self.library.pages.read(row.page).passages[max(row.block[1] - _NEARBY, 0) : row.block[1]]
        words = " ".join(passage.text for passage in passages if passage.section == row.passage.section)
        places = (self.layout.resolve(self.layout.root, name) for name in reversed(_A_PATH_AS_CODE.findall(words)))
        return [place for place in places if row.tool and self.layout.has_a_file_for(place, row.ecosystem, row.tool)]

    def _follows_its_source(self, row: DraftRow) -> bool:
        """A user saves the script that the section shows, though the repository has one of that name."""
        named = tuple(f"{path.rstrip('/')}/" for path in paths_named(row))
        if any(f"{shown}/".startswith(named) for shown in row.command.context.files_shown):
            return True
        page, index = row.block
        above = self.library.pages.read(page).passages[max(index - 6, 0) : index]
        labels = {each.label for each in above if isinstance(each, Block) and each.section == row.passage.section}
        languages = {language_of_file(path) for path in paths_named(row) if is_code(path)} - {"bash"}
        return not languages.isdisjoint(map(language_of_label, labels))

    def _goes_on_in_their_project(self, row: DraftRow) -> bool:
        """Only a block that begins with a `cd` of its own may mean to start above it."""
        is_in_one = self.home == EMPTY_FOLDER and self.place.startswith(f"{EMPTY_FOLDER}/")
        return is_in_one and (not moves(row) or (self.last is not None and self.last.block == row.block))

    def _comes_back_to_contribute(self, row: DraftRow) -> bool:
        """After trying the product in a folder of their own. Tests that follow a saved file are the reader's own."""
        if self.home != EMPTY_FOLDER or self.last is None or self.last.section == row.section:
            return False
        has_saved_a_file = row.command.context.files_shown != self.last.command.context.files_shown
        return not has_saved_a_file and row in self._contributors_rows

    @cached_property
    def _contributors_rows(self) -> set[DraftRow]:
        is_the_readme = self.rows[0].page == self.library.readme
        return contributors_rows(self.rows, self.library) if is_the_readme else set()

    def _stays(self, row: DraftRow) -> bool:
        if self._follows_an_errand(row):
            return False
        if self.last and self.last.command.leaves_in == "..":  # A doc may take the `cd` into its clone for granted.
            name = re.escape(posixpath.basename(self.layout.root))
            ahead = [other for other in self.ahead if other.section == row.section]
            return any(re.search(rf"[ /]{name}/|\./{name}\b", other.command.text) for other in still_in(ahead))
        if self.last is None or self.last.section == row.section or self.carries:
            return True
        is_a_subsection = row.command.context.headings[:-1] == self.last.command.context.headings != ()
        return is_a_subsection and self.layout.is_tracked(self.place)

    def _told(self, row: DraftRow) -> list[str]:
        """The folder that the words before it name."""
        words = f"{row.command.context.before} {row.command.context.remark}"
        is_alone_in_a_paragraph = not row.command.context.in_block and not row.command.context.before.endswith(":")
        if is_alone_in_a_paragraph or (self.last and self.last.block == row.block):
            words = row.command.context.remark
        for match in _NAMES_A_FOLDER.finditer(" ".join(words.split())):
            for base in (self.place, self.layout.root):
                place = self.layout.resolve(base, match["folder"])
                is_a_folder = self.layout.in_checkout(place) in self.layout.project.tree.folders
                has_its_file = any(self.layout.exists(self.layout.resolve(place, path)) for path in paths_named(row))
                if is_a_folder and (has_its_file or self.layout.has_a_file_for(place, row.ecosystem, row.tool)):
                    return [place]
        return [self.layout.root] if _NAMES_THE_ROOT.search(words) and self.home != EMPTY_FOLDER else []

    def _evidence(self, row: DraftRow, place: str) -> int:
        """How much of what the rest of its block needs is there. A folder that a step made may hold anything."""
        found = 0
        made: set[str] = set()
        for other in still_in(self.ahead):
            if other.block != row.block:
                break
            made.update(folders_made(other))
            is_unknown = not self.layout.is_tracked(place) and place != posixpath.dirname(self.layout.root)
            for path in paths_named(other):
                if path in made and self.layout.is_tracked(self.layout.resolve(place, path)):
                    continue  # The block makes its own, so it doesn't mean the repository's.
                is_a_manifest = "/" not in path and is_unknown and not moves(other)
                found += self.layout.exists(self.layout.resolve(place, path)) or is_a_manifest
            if moves(other):
                break
            if other.tool and other.is_for("install", "build", "test", "lint", "serve", "unknown"):
                may_be_made_there = is_unknown and (self.carries or other.ecosystem not in ("python", "node"))
                found += self.layout.has_a_file_for(place, other.ecosystem, other.tool) or may_be_made_there
        return found

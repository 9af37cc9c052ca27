"""Examples on files that only the reader has, as against a doc that names a file which is gone."""

import fnmatch
import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain

from checks.discovery import introductions
from checks.journeys.drafts import DraftRow
from checks.journeys.layout import EMPTY_FOLDER
from checks.journeys.purposes import CHECKS, SETS_UP
from checks.journeys.tutorials.files import ReadersFiles
from checks.journeys.tutorials.operands import Operand, inputs_of, outputs_of
from checks.text.rules import Rules, names

_NAME = re.compile(r"[\w.+-]+")
_MADE_UP_MODULE = re.compile(r"(?m)^(?:from|import) ((?:my|your)_?(?:app|project|module|package|lib)\w*)")
_RELATIVE_IMPORT = re.compile(
    r"""(?:require\(|from )['"](?P<path>\.[\w./-]*/(?!package\.json)(?P<stem>[\w-]+)[\w.]*)['"]"""
)
_GLOB = re.compile(r"[\w./-]*\*[\w./*-]*\.[a-z]+")
_GENERATES = names("init new create generate gen startapp startproject scaffold quickstart unzip tar")
_SAYS_MADE = Rules(r"\b(?:creates|created|generat\w+|writes|written|produc\w+|saves|saved|outputs)\b", any_case=True)


@dataclass
class Examples:
    files: ReadersFiles
    made: set[str] = field(default_factory=set)  # The names of files that an earlier step may have made.
    last_run: DraftRow | None = None
    has_written: bool = False  # A step has made a file.

    def obstacle(self, row: DraftRow, used: Collection[str]) -> str:
        if module := self._readers_module(used) or self._readers_script(used):
            return f"Its example imports `{module}`, which only the reader has."
        if path := self._readers_own(row) or self._idle_glob(row):
            return f"It is an example on `{path}`, which only the reader has."
        if self._is_in_an_empty_folder(row) and row.is_for("test") and _GENERATES.isdisjoint(row.words):
            return "It runs tests that only the reader has."
        if self._is_in_an_empty_folder(row) and row.is_for("install-self"):
            return "It installs from a copy of the source, and this reader has the published release."
        return ""

    def only_shows_a_file(self, row: DraftRow, later: Sequence[DraftRow]) -> bool:
        """`cat list.txt` and its output are how a page gives a file that its next commands read."""
        if len(row.words) != 2 or row.words[0] != "cat" or not self._readers_own(row):
            return False
        return row.command.context.shown is not None and any(row.words[1] in other.command.text for other in later)

    def _readers_own(self, row: DraftRow) -> str | None:
        """A file that the command needs, and that neither the repository nor the page gives."""
        return next((operand.path for operand in inputs_of(row) if self._is_the_readers(operand, row)), None)

    def _readers_module(self, used: Collection[str]) -> str | None:
        modules = [name for place in sorted(used) for name in _MADE_UP_MODULE.findall(self.files.texts[place])]
        if self.files.has_generated:
            return None
        paths = chain(self.files.texts, self.files.layout.project.tree.entries)
        given = {part for path in paths for part in re.split(r"[/.]", path)} if modules else set()
        return next((name for name in modules if name not in given), None)

    def _readers_script(self, used: Collection[str]) -> str | None:
        """One that a saved file imports from beside itself, where no step can have made it."""
        if self.files.has_generated or self.has_written:
            return None
        outside = [place for place in sorted(used) if self.files.layout.in_checkout(place) is None]
        given = {part for place in self.files.texts for part in re.split(r"[/.]", place)} if outside else set()
        imported = (match for place in outside for match in _RELATIVE_IMPORT.finditer(self.files.texts[place]))
        return next((match["path"] for match in imported if match["stem"] not in given), None)

    def _idle_glob(self, row: DraftRow) -> str | None:
        """A pattern that matches nothing in a folder where all that there is was saved from the page."""
        if self.files.has_generated or self.files.layout.is_tracked(row.place):
            return None
        for glob in filter(_GLOB.fullmatch, row.words):
            pattern = self.files.layout.resolve(row.place, glob.replace("**/", "*"))
            if not fnmatch.filter(self.files.texts, pattern) and not fnmatch.filter(self.made - {glob}, glob):
                return glob
        return None

    def _is_in_an_empty_folder(self, row: DraftRow) -> bool:
        """A folder of the reader's, into which nothing has been put."""
        is_empty = not (self.files.texts or self.files.has_generated or self.has_written)
        return is_empty and row.next_place == EMPTY_FOLDER

    def note_words(self, words: str) -> None:
        for sentence in introductions.sentences(words) if self.last_run else ():
            if _SAYS_MADE.occur_in(sentence):
                self.made.update(name.rstrip(".") for name in _NAME.findall(sentence))

    def note_step(self, row: DraftRow, programs: list[str]) -> None:
        shown = row.command.context.shown
        for text in (row.command.text, shown.text if shown else "", *programs):
            self.made.update(_NAME.findall(text))
        self.has_written |= bool(outputs_of(row))
        layout = self.files.layout
        touched = (path for call in row.calls if call.program == "touch" for path in call.operands)
        self.files.touched.update(layout.resolve(row.place, path) for path in touched)
        enters_a_new_folder = row.next_place != row.place and not self.files.has(row.next_place)
        generates = row.is_for("scaffold", "clone", "configure") or not _GENERATES.isdisjoint(row.words[:4])
        if generates or (enters_a_new_folder and layout.in_checkout(row.next_place) is None):
            self.files.has_generated = True
        if row.is_for("run", "unknown", "serve", "docs", *CHECKS):
            self.last_run = row

    def _is_the_readers(self, operand: Operand, row: DraftRow) -> bool:
        layout = self.files.layout
        place = layout.resolve(row.place, operand.path)
        name, folder = posixpath.basename(place), posixpath.dirname(place)
        if self.files.has(place) or place in self.files.unsaved or name in self.made:
            return False
        if operand.is_implied:
            return not self.files.has_generated and not layout.is_tracked(row.place)
        if self._may_be_a_result(operand, row):
            return False
        if operand.is_made_up:
            return not self._is_tracked_elsewhere(name)
        if self.files.has_generated:
            return False
        if not layout.is_tracked(row.place) or operand.path.startswith("/"):
            return True
        if operand.is_run and "." not in name and row.command.context.code_above and self.last_run is None:
            return True  # It is what they would build from the code above.
        is_the_checkouts_work = operand.is_run or row.is_for(*SETS_UP, *CHECKS) or row.words[:1] in (("cp",), ("mv",))
        is_beside_tracked_files = folder != row.place and layout.is_tracked(folder)
        return not (is_the_checkouts_work or is_beside_tracked_files or self._is_tracked_elsewhere(name))

    def _may_be_a_result(self, operand: Operand, row: DraftRow) -> bool:
        """Looking at a file just after a program has run, or using what a build left."""
        if self.last_run is None:
            return False
        if self.last_run.is_for("build", "docs") and ("/" in operand.path or operand.is_run):
            return True
        return row.is_for("inspect") and self.last_run.section == row.section

    def _is_tracked_elsewhere(self, name: str) -> bool:
        """Then the doc has the wrong folder for it. A test's data is no sign of that."""
        paths = (path for path in self.files.layout.project.tree.entries if path.endswith(f"/{name}"))
        return any(not re.search(r"test|fixture|spec|docs?/", path) for path in paths)

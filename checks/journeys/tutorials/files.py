"""The files that a reader has saved so far, and those that could not be."""

import posixpath
import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from checks.config import limits
from checks.discovery.file_names import CREATES
from checks.journeys.layout import Layout
from checks.journeys.tutorials.edits import SAYS_CHANGE, edit_made_by, is_partial
from checks.journeys.tutorials.listings import Listing
from checks.journeys.tutorials.manifests import ending_for, is_a_manifest, is_a_whole_manifest
from checks.model.steps import SavedFile
from checks.repository.trees import Unreadable

_HIDES_A_LINE = re.compile(r"(?m)^[ \t]*#(?: |$)")  # In rustdoc and mdBook. The line is still part of the program.


class Unsaved(NamedTuple):
    reason: str
    listing: Listing


@dataclass
class ReadersFiles:
    """Files are named by their places in the layout."""

    layout: Layout
    texts: dict[str, str] = field(default_factory=dict)
    unsaved: dict[str, Unsaved] = field(default_factory=dict)
    due: list[SavedFile] = field(default_factory=list)  # To be written before the next step.
    refusals: list[str] = field(default_factory=list)  # That no row has told of yet.
    touched: set[str] = field(default_factory=set)  # Made empty by a step, for the reader to fill.
    has_generated: bool = False  # A step has made files whose names we don't know.

    def save(self, listing: Listing, path: str, folder: str) -> None:
        place = self.layout.resolve(folder, path)
        text = listing.block.text.strip("\n") + "\n"
        if path.endswith(".rs"):
            text = _HIDES_A_LINE.sub("", text)
        if problem := self._refusal(path, place, text):
            self.unsaved[place] = Unsaved(f"`{path}` ({listing.source}) is not saved: {problem}.", listing)
            self.refusals.append(self.unsaved[place].reason)
            return
        earlier = self.text_of(place)
        is_asked_for = CREATES.occur_in(listing.words) or SAYS_CHANGE.occur_in(listing.words)
        if earlier is not None and not is_asked_for and (place not in self.texts or text.strip() in earlier):
            return  # The page only quotes a file that is there.
        may_be_generated = earlier is None and self.has_generated and place not in self.unsaved
        if may_be_generated and not is_asked_for and is_a_manifest(path) and is_a_whole_manifest(text):
            return  # Or one that a generator has made.
        is_a_collision = place not in self.texts and not SAYS_CHANGE.occur_in(listing.words)
        edit = edit_made_by(listing, path, None if is_a_collision else earlier, may_exist=self.has_generated)
        if may_be_generated and not is_partial(text, path) and (ending := ending_for(path, text, listing.words)):
            edit, text = "append", ending
        if edit == "fragment" or listing.block.label in ("diff", "patch"):
            reason = f"{listing.source} gives only part of `{path}`, and a merge is never guessed at."
            self.unsaved[place] = Unsaved(reason, listing)
        elif edit == "append":
            self.texts[place] = earlier.removesuffix("\n") + "\n" + text if earlier else text
            self.due.append(SavedFile(place, text, listing.source, appends=True, words=listing.words))
        elif text != earlier or place in self.unsaved:
            self.texts[place] = text
            self.unsaved.pop(place, None)
            self.due = [
                *(file for file in self.due if file.path != place),
                SavedFile(place, text, listing.source, words=listing.words),
            ]

    def text_of(self, place: str) -> str | None:
        if place in self.texts:
            return self.texts[place]
        path = self.layout.in_checkout(place)
        try:
            return self.layout.project.tree.text(path) if path else None
        except Unreadable:
            return ""

    def has(self, place: str) -> bool:
        """A file or a folder, or the package that a module's file may stand for."""
        places = (place, place.removesuffix(".py").removesuffix(".js"))
        holds_a_file = any(f"{saved}/".startswith(f"{one}/") for saved in self.texts for one in places)
        return holds_a_file or any(map(self.layout.exists, places))

    def take_due(self, folder: str) -> tuple[SavedFile, ...]:
        """Those within the folder. The others wait for a step that starts above them."""
        within = [file for file in self.due if file.path.startswith(f"{folder}/")]
        self.due = [file for file in self.due if file not in within]
        return tuple(replace(one, path=posixpath.relpath(one.path, folder)) for one in within)

    def take_refusals(self) -> list[str]:
        refusals, self.refusals = self.refusals, []
        return refusals

    def _refusal(self, path: str, place: str, text: str) -> str:
        if path.startswith(("/", "~")):
            return "its name is absolute, and files are saved only inside the workspace"
        if ".." in path.split("/"):
            return "its name climbs out of the folder"
        if ".git" in path.lower().split("/"):
            return "it lies in `.git`"
        if self._is_behind_a_link(place):
            return "it is a link, or lies behind one"
        if len(text.encode()) > limits.SAVED_FILE_BYTES.value:
            return f"it is over the limit of {limits.SAVED_FILE_BYTES}"
        if "\0" in text or "\ufffd" in text:
            return "it holds a NUL or a byte that is not UTF-8"
        return ""

    def _is_behind_a_link(self, place: str) -> bool:
        parts = (self.layout.in_checkout(place) or "").split("/")
        entries = (self.layout.project.tree.entries.get("/".join(parts[: end + 1])) for end in range(len(parts)))
        return any(entry and entry.kind == "link" for entry in entries)

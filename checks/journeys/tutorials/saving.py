"""Which of the blocks that a reader has passed are saved before a command, and under what names."""

import posixpath
import re
from dataclasses import dataclass, field

from checks.discovery.file_names import CREATES
from checks.discovery.introductions import last_sentence
from checks.discovery.languages import UNSPECIFIC_LABELS, can_be, is_code, language_of_file
from checks.discovery.non_commands import lookalike
from checks.discovery.passages import Block
from checks.journeys.drafts import DraftRow
from checks.journeys.tutorials.code_names import is_quoted_from, leans_on, only_imports
from checks.journeys.tutorials.edits import SAYS_CHANGE
from checks.journeys.tutorials.files import ReadersFiles, Unsaved
from checks.journeys.tutorials.listings import Listing
from checks.journeys.tutorials.operands import Operand, inputs_of
from checks.journeys.tutorials.placing import Placing
from checks.journeys.tutorials.uses import GENERATED_PROGRAMS, named_among, works_on_the_checkout
from checks.text.rules import Rules

_SETTINGS = Rules(r"env|conf|settings|local|secrets|\.(?:cfg|ini|properties|toml|ya?ml)$", any_case=True)
_ONLY_A_PATTERN = Rules(
    r"\b(?:for (?:example|instance)|e\.g\.|adding|writing|optional\w*|if you|can also|could|might)\b", any_case=True
)
_IS_PRINTED = Rules(
    r"\b(?:be printed|(?:result|output) (?:should|will) (?:look|be))\b[^.]*:$|^(?:results in|becomes)\W*$",
    any_case=True,
)


@dataclass
class Saving:
    files: ReadersFiles
    placing: Placing
    named: list[tuple[Listing, str, str]] = field(default_factory=list)  # Each with its name, and the reader's folder.
    unnamed: list[Listing] = field(default_factory=list)
    by_basename: dict[str, Listing] = field(default_factory=dict)  # Those that a page includes from the repository.

    def before(self, row: DraftRow, listings: list[Listing], served: list[Operand]) -> None:
        """`served` are the files of the server that the row asks."""
        self.unnamed = [listing for listing in self.unnamed if listing.is_beside(row) or not listings]
        for listing in listings:
            if listing.naming:
                self.named.append((listing, self.placing.path_meant(listing.naming.path, row), row.place))
            elif _may_be_a_file(listing):
                self.unnamed.append(listing)
        latest = {self.files.layout.resolve(folder, path): listing for listing, path, folder in self.named}
        wanted = [entry for entry in self.named if self._is_wanted(row, *entry)]
        self.named = [entry for entry in self.named if entry not in wanted]
        for listing, path, folder in wanted:
            self.files.save(listing, path, folder)
            if self.files.layout.resolve(folder, path) in self.files.texts and listing.block.file:
                self.by_basename[posixpath.basename(path)] = listing
        for operand in (*inputs_of(row), *served):
            self._name_by_the_command(row, operand, latest.get(self.files.layout.resolve(row.place, operand.path)))

    def keep_shown_file(self, row: DraftRow) -> None:
        shown, [operand] = row.command.context.shown, inputs_of(row)
        if shown:
            block = Block(shown.text, shown.line, "", row.passage.section)
            self.files.save(Listing(block, shown.file, None, row.block[1]), operand.path, row.place)

    def _is_wanted(self, row: DraftRow, listing: Listing, path: str, folder: str) -> bool:
        """A contributor's guide shows many files that nobody is meant to save before building and testing."""
        if named_among([self.files.layout.resolve(folder, path)], row, self.files.layout):
            return True
        if not works_on_the_checkout(row, self.files.layout):
            return listing.is_beside(row) or not _only_shows_the_options(listing, path)
        if row.is_for("serve") and _SETTINGS.occur_in(path):
            return True
        words = f"{listing.block.section.heading} {listing.words}"
        is_an_order = CREATES.occur_in(listing.words) and not _ONLY_A_PATTERN.occur_in(words)
        return is_an_order and (listing.is_beside(row) or _SETTINGS.occur_in(path))

    def _name_by_the_command(self, row: DraftRow, operand: Operand, named: Listing | None) -> None:
        place = self.files.layout.resolve(row.place, operand.path)
        if self.files.has_generated and posixpath.basename(place) in GENERATED_PROGRAMS:
            return
        fitting = [listing for listing in self.unnamed if _fits(listing, operand)]
        if not (operand.is_run and row.command.context.in_block):
            fitting = [listing for listing in fitting if listing.is_beside(row)]
        namesake = self.by_basename.get(posixpath.basename(place))
        if namesake and not self.files.has(place) and place not in self.files.unsaved:
            fitting = [namesake]  # Its first line may name it by its path in the repository.
        if named:
            fitting = [listing for listing in fitting if listing.passage > named.passage]
            fitting = [listing for listing in fitting if _is_asked_for(listing)]
        if place in self.files.texts or place in self.files.unsaved:
            self._change(row, operand.path, [listing for listing in fitting if listing.is_beside(row)])
        elif fitting and not self.files.has(place) and not self._is_beside_tracked_files(place, row):
            self._create(row, operand.path, fitting)
        else:
            return
        self.unnamed = [listing for listing in self.unnamed if listing not in fitting]

    def _is_beside_tracked_files(self, place: str, row: DraftRow) -> bool:
        """Then the command means a file of the repository, and it is the doc's fault that there is none."""
        folder = posixpath.dirname(place)
        return folder != row.place and self.files.layout.is_tracked(folder)

    def _create(self, row: DraftRow, path: str, fitting: list[Listing]) -> None:
        """The last block may only dwell on a part of the one before it."""
        texts = [listing.block.text for listing in fitting]
        for index in reversed(range(len(fitting))):
            if not any(is_quoted_from(texts[index], earlier) for earlier in texts[:index]):
                if is_code(path) and leans_on(texts[index], "\n".join((*self._earlier_examples(path), *texts[:index]))):
                    reason = (
                        f"`{path}` is given in pieces, up to {fitting[index].source}, and a merge is never guessed at."
                    )
                    self.files.unsaved[self.files.layout.resolve(row.place, path)] = Unsaved(reason, fitting[index])
                else:
                    self.files.save(fitting[index], path, row.place)
                return

    def _earlier_examples(self, path: str) -> list[str]:
        """After its first example, a page may leave the imports out. In other languages, files share their names."""
        language = language_of_file(path)
        if language not in ("python", "javascript"):
            return []
        return [text for place, text in self.files.texts.items() if language_of_file(place) == language]

    def _change(self, row: DraftRow, path: str, fitting: list[Listing]) -> None:
        """A block just before the command is a new version or a fragment, unless it only quotes the file."""
        place = self.files.layout.resolve(row.place, path)
        for listing in fitting:
            if not is_quoted_from(listing.block.text, self.files.texts.get(place, "")):
                self.files.save(listing, path, row.place)


def _may_be_a_file(listing: Listing) -> bool:
    text = listing.block.text
    return not (text.lstrip().startswith((">>> ", "$ ")) or only_imports(text) or _IS_PRINTED.occur_in(listing.words))


def _is_asked_for(listing: Listing) -> bool:
    return SAYS_CHANGE.occur_in(listing.words) or CREATES.occur_in(listing.words)


def _only_shows_the_options(listing: Listing, path: str) -> bool:
    """Sample settings would change what the examples of other sections do."""
    lead = last_sentence(listing.block.lead)
    is_a_sample = re.search(r"(?i)\b(?:example|sample)\b", lead) and not CREATES.occur_in(lead)
    return bool(is_a_sample) and _SETTINGS.occur_in(path)


def _fits(listing: Listing, operand: Operand) -> bool:
    label = listing.block.label
    if label in UNSPECIFIC_LABELS:
        return (operand.is_run or is_code(operand.path)) and lookalike(listing.block.text.lstrip()) == "source"
    if label == "diff":
        return SAYS_CHANGE.occur_in(listing.words)
    return bool(language_of_file(operand.path)) and can_be(label, operand.path)

"""Where the run has parted from the reader, so that the output which the doc shows can't be expected of it."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field

from checks.discovery.languages import is_code, language_of_file, language_of_label
from checks.journeys.drafts import DraftRow
from checks.journeys.tutorials.code_names import is_quoted_from, leans_on
from checks.journeys.tutorials.files import ReadersFiles
from checks.journeys.tutorials.listings import Listing
from checks.journeys.tutorials.servers import changes_a_servers_data, is_a_client


@dataclass
class Doubts:
    files: ReadersFiles
    stretches: set[Hashable] = field(default_factory=set)  # Blocks and sections that lack a step.
    outdated: dict[str, str] = field(default_factory=dict)  # Files that lack a change, each with its text then.
    lacks_a_request: bool = False  # The server that is up never got one that changes its data.

    def note_lost(self, row: DraftRow) -> None:
        hints, context = row.command.hints, row.command.context
        if row.is_another_way or "self-clone" in hints or not context.in_block or row.command.text.startswith("sudo "):
            return
        if changes_a_servers_data(row):
            self.lacks_a_request = True
        elif row.is_for("prepare", "clean", "clone", "scaffold", "configure", "migrate", "git"):
            self.stretches.add(("section", row.section))
        elif "interactive" in hints or ("placeholder" in hints and not context.shown):
            self.stretches.add(("block", row.block))

    def note_unplaced(self, row: DraftRow, listings: Sequence[Listing], used: Collection[str]) -> None:
        """`listings` are the blocks before the row for which no rule could tell a file."""
        known = "\n".join(self.files.texts[place] for place in used) if listings else ""
        for place in filter(is_code, used):
            text = self.files.texts[place]
            for listing in listings:
                code = listing.block.text
                is_alike = language_of_label(listing.block.label) == language_of_file(place)
                if is_alike and (listing.is_beside(row) or leans_on(code, text)) and not is_quoted_from(code, known):
                    self.outdated[place] = text

    def note_step(self, row: DraftRow) -> None:
        if row.step.serves:
            self.lacks_a_request = False

    def hang_over(self, row: DraftRow, used: Collection[str]) -> bool:
        if self.lacks_a_request and is_a_client(row):
            return True
        if any(self.outdated.get(place) == self.files.texts[place] for place in used):
            return True
        return not self.stretches.isdisjoint((("section", row.section), ("block", row.block)))

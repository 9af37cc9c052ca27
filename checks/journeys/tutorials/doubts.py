"""Where the run has parted from the reader, so that the output which the doc shows can't be expected of it."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from checks.journeys.drafts import DraftRow
from checks.journeys.tutorials.servers import changes_a_servers_data, is_a_client


@dataclass
class Doubts:
    stretches: set[Hashable] = field(default_factory=set)  # Blocks and sections that lack a step.
    lacks_a_request: bool = False  # The server that is up never got one that changes its data.

    def note_lost(self, row: DraftRow) -> None:
        if row.is_another_way or "self-clone" in row.command.hints or not row.command.context.in_block:
            return
        if changes_a_servers_data(row):
            self.lacks_a_request = True
        elif row.is_for("prepare", "clean", "clone", "scaffold", "configure", "migrate", "git"):
            self.stretches.add(("section", row.section))
        elif "interactive" in row.command.hints or (
            "placeholder" in row.command.hints and not row.command.context.shown
        ):
            self.stretches.add(("block", row.block))

    def note_step(self, row: DraftRow) -> None:
        if row.step.serves:
            self.lacks_a_request = False

    def hang_over(self, row: DraftRow) -> bool:
        if self.lacks_a_request and is_a_client(row):
            return True
        return not self.stretches.isdisjoint((("section", row.section), ("block", row.block)))

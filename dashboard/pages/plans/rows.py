"""A batch's rows as the preview shows them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

from checks.model.commands import Command, Unfolded
from checks.model.rows import Row
from checks.surface.reports import wording
from dashboard.pages.plans.steps import DocWords, in_their_docs
from dashboard.runs.models import Batch


@dataclass(frozen=True)
class ShownRow:
    row: Row
    change: str  # "New" or "Changed" since the last approval, or empty.
    missing_tools: tuple[str, ...]
    doc: DocWords | None = None  # For a journey's step.

    @property
    def command(self) -> Command:
        return self.row.command

    @property
    def ticked(self) -> bool:
        return self.row.skip is None

    @property
    def can_be_changed(self) -> bool:
        return self.command.can_be_ticked and self.row.skip != "cap"

    @property
    def skip_reason(self) -> str:
        if self.row.reason:
            return ""
        return wording.skip_reason(self.command, self.row.skip) if self.row.skip not in (None, "found") else ""

    @property
    def hints(self) -> list[str]:
        """Those that the skip reason doesn't already give."""
        return (
            []
            if self.row.skip == "hint" or self.row.reason
            else [f"It {wording.HINTS[hint]}." for hint in self.command.hints]
        )

    @property
    def folder_reset(self) -> str:
        """Empty where a reader would expect no move: at the root, for a first step or a command of a doc there."""
        is_first_step = self.doc is not None and self.doc.number == 1
        if not self.row.folder or self.command.starts_in == "." or (is_first_step and self.row.folder == "."):
            return ""
        return wording.folder_reset(self.row.folder)

    @property
    def opens_unfolded(self) -> bool:
        """A short recipe is shown at once, and so is any that holds the reason for a warning."""
        lines = self.command.screening.unfolded
        return self.ticked and (len(lines) <= 4 or any(line.risk == "review" for line in lines))

    @property
    def unfolded(self) -> list[tuple[str, list[Unfolded]]]:
        """The lines behind it, under the target or script that holds them."""
        return [(via, list(lines)) for via, lines in groupby(self.command.screening.unfolded, lambda line: line.via)]


@dataclass(frozen=True)
class Group:
    file: str
    heading: str
    rows: list[ShownRow]


def grouped(batch: Batch, rows: Iterable[Row], changes: Mapping[str, str]) -> list[Group]:
    """By file and heading, in the order in which they would run."""
    missing = _missing_tools(batch)
    sections = groupby(rows, lambda row: (row.command.file, row.command.section, row.command.heading))
    return [
        Group(
            file,
            heading,
            [ShownRow(row, changes.get(row.command.id, ""), missing.get(row.command.id, ())) for row in section],
        )
        for (file, _, heading), section in sections
    ]


def numbered(batch: Batch, changes: Mapping[str, str]) -> list[ShownRow]:
    """A journey's steps."""
    steps, missing = batch.content.ticked, _missing_tools(batch)
    return [
        ShownRow(row, changes.get(row.command.id, ""), missing.get(row.command.id, ()), doc)
        for row, doc in zip(steps, in_their_docs(steps), strict=True)
    ]


def _missing_tools(batch: Batch) -> Mapping[str, tuple[str, ...]]:
    """What the worker itself lacks is no matter where the tools are provided."""
    return {} if batch.settings.clean_room else batch.plan.runner.missing_tools

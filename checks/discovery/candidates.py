"""A command as a doc gives it, before it has an identity or hints."""

from typing import NamedTuple

from checks.discovery.passages import Section


class Candidate(NamedTuple):
    text: str
    line: int
    section: Section
    labelled: bool = False  # In a block whose label can declare it.
    remark: str = ""  # What the doc says of this command alone: its comments, or the rest of its sentence.
    lead: str = ""  # The sentence that introduces its block or list.
    printed: str = ""  # The start of the output that its block shows for it.
    ends_block: bool = True
    skip_comment: str | None = None

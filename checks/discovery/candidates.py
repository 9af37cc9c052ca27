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
    output: str = ""  # What its block shows between it and the next command.
    ends_block: bool = True
    skip_comment: str | None = None
    passage: int = 0
    may_suggest: bool = True

    @property
    def end_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def printed(self) -> str:
        """The start of its output, without comments."""
        lines = self.output.split("\n", 20)[:20]
        return "\n".join(line.strip()[:200] for line in lines if not line.lstrip().startswith("#")).strip()

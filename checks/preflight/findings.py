"""What preflight reports."""

from dataclasses import dataclass

from checks.errors import CountersignError


class CannotDecide(CountersignError):
    """Raised by a lane that can't judge a file. The message says why, and the lane stays silent."""


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int  # 0 for the whole file.
    lane: str
    message: str
    text: str  # The line itself, shortened if it is very long. Raw: show it through `visible`.


@dataclass(frozen=True, order=True)
class Undecided:
    lane: str  # "all" for a file that was not read.
    reason: str
    paths: tuple[str, ...]


@dataclass(frozen=True)
class Report:
    base: str | None  # The commit that the change was measured from, where there is one.
    files: int  # How many text files were in scope.
    findings: tuple[Finding, ...]
    undecided: tuple[Undecided, ...]

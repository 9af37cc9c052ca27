"""What running a batch gives: a result a row, and the events that report progress."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from checks.model.commands import Checked, Command, checked_by
from checks.model.provisions import Fetching, Provided
from checks.model.rows import Skip

Stream = Literal["stdout", "stderr", "notice"]  # A notice is Countersign's own remark, such as dropped output.
Status = Literal["pass", "fail", "timeout", "skipped", "interrupted"]  # The last began, and was cancelled or lost.
Blame = Literal["doc", "project", "environment", "earlier", "unknown"]
Outcome = Literal["passed", "doc", "project", "inconclusive", "nothing-checked"]
FAULTS = ("doc", "project")  # The blames that accuse the repository.
READERS_FILE = "readers-file"  # The name of a rule.


@dataclass(frozen=True)
class Fetched:
    """An address that the doc says to open."""

    url: str
    status: int | None = None  # None where no HTTP answer came.
    error: str = ""

    @property
    def failed(self) -> bool:
        return self.status is None or self.status >= 500


@dataclass(frozen=True)
class EarlierServer:
    """A server that an earlier row started, and that was seen to listen."""

    command: Command
    ports: tuple[int, ...]
    state: Literal["up", "ended", "stopped", "replaced"]  # It was stopped as the doc says, or replaced by our guess.


@dataclass(frozen=True)
class Attempt:
    """The facts of one command's execution, before any verdict. Output is masked, and cut to the stored limit."""

    command: Command
    exit: int | None  # None if it never ended by itself, but 0 for a server that is well. A signal gives 128 plus it.
    duration_ms: int
    output: str = ""  # Both streams, in order of arrival.
    stdout: str = ""
    stderr: str = ""
    timed_out: bool = False
    folder: str = "."  # Where it started, relative to the root.
    changed_files: tuple[str, ...] = ()
    left_running: bool = False  # A background job of its own was alive when it returned.
    background_failed: bool = False  # `exit` is that of a background job that died later.
    limit: str = ""  # The sandbox limit that it hit, in words, with the setting that raises it.
    disk_was_nearly_full: bool = False
    interrupted: bool = False  # The run was cancelled while it ran.
    unsaved: str = ""  # Why a file that the doc says to save was not written. The command then didn't start.
    ports: tuple[int, ...] = ()  # For a server, those that it really listened on.
    fetched: tuple[Fetched, ...] = ()
    servers: tuple[EarlierServer, ...] = ()  # As they stood when this command returned.
    refused_hosts: tuple[str, ...] = ()  # Those that the run's proxy turned away meanwhile.
    unreached_hosts: tuple[str, ...] = ()  # Those that it allowed, and could not connect to.


@dataclass(frozen=True)
class Note:
    name: str
    text: str


@dataclass(frozen=True)
class Previous:
    """A command's last result, to notice regressions against."""

    duration_ms: int
    stdout: str
    stderr: str
    success: bool


@dataclass(frozen=True)
class Result:
    command: Command
    status: Status
    skip: Skip | None = None
    exit: int | None = None
    duration_ms: int = 0
    tail: str = ""
    blame: Blame | None = None
    evidence: str = ""
    next_step: str = ""
    notes: tuple[Note, ...] = ()
    rule: str = ""  # The name of the rule that gave the blame.
    accusation: str = ""  # For a fault of the doc or the project: rows that fail for one cause have the same.
    fix: str = ""  # The edit of the doc that it suggests, as a unified diff with the doc's own line endings.

    @property
    def failed(self) -> bool:
        return self.status in ("fail", "timeout")

    @property
    def is_fault(self) -> bool:
        return self.blame in FAULTS

    @property
    def counts_towards_stopping(self) -> bool:
        """A failure that only follows from another, or from a file that the reader would bring, says nothing new."""
        return self.failed and self.blame != "earlier" and self.rule != READERS_FILE


@dataclass(frozen=True)
class Started:
    command: Command


@dataclass(frozen=True)
class Output:
    command: Command
    stream: Stream
    text: str


@dataclass(frozen=True)
class Finished:
    """A row's result. It comes a second time, replacing the first, if the row's background job dies with an error."""

    result: Result
    attempt: Attempt | None = None  # None for a row that was skipped.


Event = Fetching | Provided | Started | Output | Finished


@dataclass(frozen=True)
class Summary:
    passed: int
    failed: int
    skipped: int
    outcome: Outcome
    checked: Checked | None = None

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.skipped


def summarise(results: Iterable[Result]) -> Summary:
    """The totals and the outcome. A run that was cut short, or that checked nothing, never passes."""
    rows = list(results)
    passed = sum(row.status == "pass" for row in rows)
    failed = sum(row.failed for row in rows)
    blames = {row.blame for row in rows if row.failed}
    checked = checked_by(map(_as_it_ran, (row for row in rows if row.status == "pass" or row.failed)))
    outcome: Outcome
    if "project" in blames:
        outcome = "project"
    elif "doc" in blames:
        outcome = "doc"
    elif failed or any(row.skip in ("cancelled", "lost") for row in rows):
        outcome = "inconclusive"
    else:
        outcome = "passed" if passed else "nothing-checked"
    return Summary(passed, failed, len(rows) - passed - failed, outcome, checked)


def _as_it_ran(result: Result) -> Command:
    """A step checks nothing if its target was empty, or if the runner never got to start it."""
    never_started = result.blame == "environment" and result.exit is None and not result.duration_ms
    is_idle = never_started or any(note.name == "did-nothing" for note in result.notes)
    return replace(result.command, exercises="nothing") if is_idle and result.command.exercises else result.command

"""One terminal session, made of a fresh bash for each command that restores what the last one saved.

One long-lived bash would die of `set -e` or `exec`. This one reads its script from stdin, because bash then keeps
the status of every job, and `pkill -f` finds no command text in its arguments.
"""

import os
import posixpath
import re
import shlex
import signal
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from checks.errors import CountersignError
from checks.execution.jobs import Job, Supervisor, memory_file
from checks.execution.places import Places
from checks.execution.streams import Reader
from checks.model.rows import Row
from checks.model.steps import Step

_MAX_FACT_BYTES = 2**20
_LOOK_SECONDS = 60
_JOB_LINE = re.compile(r"^(?P<first>\[\d+\])?[-+ ] *(?P<pid>\d+) (?:Exit (?P<exit>\d+))?", re.MULTILINE)
# Being told to stop is how a server normally ends.
_STOPPED = {128 + number for number in (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGPIPE, signal.SIGTERM)}
_CRASHED = {128 + number for number in (signal.SIGILL, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGSEGV)}
_LAST_JOB = re.compile(r"\$!|\$\{!\}")
_JOB_CONTROL = re.compile(rf"\b(kill|wait|jobs)\b|{_LAST_JOB.pattern}")


@dataclass
class Facts:
    """What a command's bash says of itself. The command can add to it, but only to its own cost."""

    _records: dict[str, str] = field(default_factory=dict)
    _unfinished: bytes = b""
    _room: int = _MAX_FACT_BYTES

    def hear(self, data: bytes) -> None:
        data = data[: self._room]
        self._room -= len(data)
        *records, self._unfinished = (self._unfinished + data).split(b"\0")
        for record in records:
            name, _, value = os.fsdecode(record).partition(" ")
            self._records.setdefault(name, value)

    def get(self, name: str) -> str | None:
        return self._records.get(name)

    def jobs(self) -> list[dict[int, int]]:
        """For each background job, its processes in order, with the status of those that had already failed."""
        jobs: list[dict[int, int]] = []
        for line in _JOB_LINE.finditer(self.get("jobs") or ""):
            if line["first"] or not jobs:
                jobs.append({})
            jobs[-1][int(line["pid"][:9])] = int((line["exit"] or "0")[:3])
        return jobs


@dataclass(frozen=True)
class Typed:
    """A command that was typed into the shell."""

    job: Job
    facts: Facts
    state: Path
    reset: str | None  # The folder that it was moved to first.
    began: float

    def late_failure(self) -> int | None:
        """The status of its server, or of a background job of its own, that has died with an error."""
        if self.job.exit and self.job.exit not in _STOPPED:
            return self.job.exit
        for processes in self.facts.jobs():
            pid, early = list(processes.items())[-1]  # A pipeline's status is that of its last process.
            if (status := self.job.orphans.get(pid, early)) and status not in _STOPPED:
                return status
        return next((status for status in _CRASHED if str(status) == self.facts.get("last")), None)


class Shell:
    def __init__(self, supervisor: Supervisor, places: Places, env: Mapping[str, str]) -> None:
        self._supervisor, self.places, self._env = supervisor, places, env
        self._count = 0
        self._state: Path | None = None
        self._status = 0
        self._last_text = ""
        self._reset: str | None = None  # That of a row which saved no state to carry it on.
        self._jobs: dict[int, list[int]] = {}  # Process ids, by job number.
        self._keepers: list[Job] = []  # Those that hold these jobs.

    def type(self, row: Row, stdout: Reader, stderr: Reader, timeout: float) -> Typed:
        """Start the row's command, in its folder or else where the last command ended."""
        streams = self._supervisor.streams
        with streams.terminal(stdout) as out, streams.terminal(stderr) as err:
            typed = self._start(row.command.text, row.folder, [out, err], timeout, row.step)
        self._last_text = row.command.text
        return typed

    def start_of(self, folder: str | None) -> str | None:
        """Where a row with this `folder` would start, as commands see it. None if it can't get there."""
        typed = self._start("", folder, [_ignore, _ignore], _LOOK_SECONDS, Step())
        self._supervisor.follow(typed.job, _LOOK_SECONDS, lambda: False)
        self._supervisor.drain()
        return typed.facts.get("folder")

    def _start(self, text: str, folder: str | None, outputs: list[int | Reader], timeout: float, step: Step) -> Typed:
        self._count += 1
        state, facts, began = self.places.state / str(self._count), Facts(), time.monotonic()
        reset = folder or self._reset
        with memory_file(self._script(text, reset, state, step.provided).encode()) as script:
            streams = [script, *outputs, facts.hear]
            job = self._supervisor.start(["bash"], Path("/"), self._env, streams, timeout, serves=step.serves)
        if job.error is not None:
            raise CountersignError(f"bash could not start: {os.strerror(job.error)}. Run `countersign doctor`.")
        return Typed(job, facts, state, reset, began)

    def carry_on_from(self, typed: Typed) -> None:
        """A server, or a command that replaced or killed its shell, saved nothing: the state before it stands."""
        self._status = typed.job.exit or 0
        if typed.facts.get("saved") is not None:
            self._state, self._reset = typed.state, None
        elif typed.facts.get("folder") is not None:
            self._reset = typed.reset
        if started := typed.facts.jobs():
            if all(keeper.gone for keeper in self._keepers):  # A terminal then numbers from 1 again.
                self._jobs, self._keepers = {}, []
            self._jobs |= dict(enumerate(map(list, started), len(self._jobs) + 1))
            self._keepers.append(typed.job)

    def folder_of(self, typed: Typed) -> str:
        """Where it started: relative to the root, or absolute when outside the root's parent."""
        root = str(self.places.root)
        folder = typed.facts.get("folder") or root
        if folder == root:
            return "."
        return posixpath.relpath(folder, root) if Path(folder).is_relative_to(self.places.root.parent) else folder

    def _script(self, text: str, folder: str | None, state: Path, provided: tuple[str, ...]) -> str:
        """One compound on one line: it is parsed before any alias exists, and errors name the command's own lines."""
        finish = f'{{ __cs_finish "$?" {_quote(str(state))}; }} 2>/dev/null'
        steps = ["exec </dev/null 217>&3 3>&-", f"eval {_source('shell.bash')}", "shopt -s expand_aliases"]
        steps.append(f"__cs_folder={_quote(str(self.places.root))} __cs_first_options=$BASHOPTS")
        if self._state:
            names = " ".join(filter(str.isidentifier, self._env))  # Or one that a command unset would come back.
            saved = _quote(str(self._state))
            steps.append(f"[[ -r {saved} ]] && {{ unset -v {names}; . {saved}; }} 2>/dev/null")
        if self._jobs and _JOB_CONTROL.search(text):
            table = " ".join(f"[{number}]='{' '.join(map(str, pids))}'" for number, pids in self._jobs.items())
            steps += [f"__cs_jobs=({table})", f"builtin eval {_source('earlier_jobs.bash')}"]
            if _LAST_JOB.search(text):
                steps.append(f"__cs_stand_in_for {self._jobs[len(self._jobs)][-1]}")
        steps += [f"__cs_provide {_quote(program)}" for program in provided]
        steps += [*self._entering(folder), f"builtin trap {_quote(finish)} EXIT"]
        last_word = _last_word(self._last_text) if "$_" in text else ""
        steps.append(f"__cs_status {self._status} {_quote(last_word)}")
        return "{ " + "; ".join([*steps, f"builtin eval -- {_quote(text)}", finish]) + "; }\n"

    def _entering(self, folder: str | None) -> list[str]:
        if folder is None:
            return ["__cs_enter ''"]
        if folder != "~" and not folder.startswith("~/"):
            return [f"__cs_enter {_quote(posixpath.normpath(self.places.root / folder))}"]
        path = _quote(posixpath.normpath(f"{self.places.home}{folder[1:]}"))
        return [f"command -p mkdir -p -- {path}", f"__cs_enter {path}"]


def _last_word(text: str) -> str:
    """As it was typed, which is all that `mkdir shop` and then `cd $_` need."""
    try:
        return shlex.split(text, comments=True)[-1]
    except (ValueError, IndexError):
        return ""


def _ignore(output: bytes) -> None:
    pass


@cache
def _source(name: str) -> str:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return _quote("\n".join(line.strip() for line in lines if not line.lstrip().startswith("#")))


def _quote(text: str) -> str:
    """Any text as one word of ASCII on one line."""
    escaped = re.sub(rb"[^ -&(-\[\]-~]", lambda byte: b"\\x%02x" % byte[0][0], text.encode(errors="surrogateescape"))
    return f"$'{escaped.decode()}'"

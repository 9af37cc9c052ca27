"""One run's sandbox and shell. It turns each row into the facts of an attempt, and judges nothing."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from checks.execution import errands
from checks.execution.addresses import Expected, expected_ports
from checks.execution.background import Background, Lingering
from checks.execution.capture import Capture
from checks.execution.changes import Changes
from checks.execution.enforcing import Limits
from checks.execution.jobs import KILLED, Supervisor
from checks.execution.masking import Secrets
from checks.execution.readiness import Readiness
from checks.execution.servers import make_room, open_pages
from checks.execution.shell import Shell, Typed
from checks.execution.watch import Watch, file_size_limit
from checks.execution.ways_out import WayOut
from checks.model.batches import Settings
from checks.model.commands import Command
from checks.model.machines import Machine
from checks.model.results import Attempt, Output, Stream
from checks.model.rows import Row

_NOT_IN_PLACE = "With --in-place no file is written for the reader, since it would land in your checkout."


@dataclass
class Session:
    supervisor: Supervisor
    shell: Shell
    watch: Watch
    changes: Changes
    secrets: Secrets
    settings: Settings
    machine: Machine
    outside: WayOut

    def __post_init__(self) -> None:
        self._background = Background(self.supervisor)

    def run(
        self, row: Row, on_output: Callable[[Output], None], cancel: threading.Event, later: Sequence[Row] = ()
    ) -> Attempt:
        """`later` are the ticked rows after it, which tell what a server is expected to listen on."""
        capture = Capture(self.secrets, partial(_show, on_output, row.command))
        expected = expected_ports(row, later) if row.step.serves else None
        make_room(row, expected, self._background, self.shell)
        if unsaved := self._save_files(row):
            capture.notice(unsaved)
            return self._completed(Attempt(row.command, None, 0, unsaved=unsaved), capture)
        self.watch.space.begin_command()
        typed = self.shell.type(row, capture.stdout, capture.stderr, self.settings.timeout)
        attempt = self._follow(row, typed, capture, expected, cancel)
        if attempt.exit == 0 and attempt.ports:
            attempt = self._open_pages(row, attempt, capture, cancel)
        self.supervisor.drain()
        capture.flush()
        self.shell.carry_on_from(typed)
        job = typed.job
        lingers = not job.gone and (job.left_running or not job.returned)
        attempt = replace(
            attempt,
            folder=self.shell.folder_of(typed),
            changed_files=self.changes.since_last_look(),
            left_running=lingers and not attempt.ports,
            servers=self._background.facts(),
            refused_hosts=tuple(map(self.secrets.masked, self.outside.newly_refused())),
            unreached_hosts=tuple(map(self.secrets.masked, self.outside.newly_unreached())),
        )
        if attempt.exit == 0 and (failure := typed.late_failure()):
            attempt = replace(attempt, exit=failure, background_failed=True)
        attempt = self._completed(attempt, capture)
        if lingers or job.left_running or attempt.ports:
            self._background.add(Lingering(typed, capture, attempt, row.step.serves))
        return attempt

    def late_failures(self) -> list[Attempt]:
        """New attempts for the rows that passed, but whose server or background job has died with an error since."""
        failures = []
        for each, status in self._background.new_failures():
            each.capture.flush()
            attempt = replace(each.attempt, exit=status, background_failed=True, left_running=False, limit=each.limit)
            each.attempt = self._completed(attempt, each.capture)
            failures.append(each.attempt)
        return failures

    def let_jobs_start(self, cancel: threading.Event) -> None:
        self._background.let_start(cancel.is_set)

    def end(self) -> None:
        self._background.end()

    def _save_files(self, row: Row) -> str:
        if not row.step.writes:
            return ""
        if self.settings.in_place:
            return _NOT_IN_PLACE
        folder = self.shell.start_of(row.folder)
        if folder is None:
            return ""  # The command fails on its way there, and says why.
        unsaved = errands.save(self.supervisor, row.step.writes, folder, self.shell.places.disposable)
        self.changes.since_last_look()  # What the reader saves is not the command's doing.
        return unsaved

    def _follow(
        self, row: Row, typed: Typed, capture: Capture, expected: Expected | None, cancel: threading.Event
    ) -> Attempt:
        """Until it returns or is ready to serve. Whatever else ends the wait ends the command too."""
        job, limits = typed.job, Limits(self.watch, self._background)

        def is_interrupted() -> bool:
            return cancel.is_set() or limits.stop_the_command()

        if expected:
            readiness = Readiness(typed, capture, expected.awaited(self._background.ports))
            in_time = self.supervisor.wait(lambda: readiness.is_settled() or is_interrupted(), self.settings.timeout)
            job.timed_out |= not (in_time or job.ports or job.returned)
        else:
            self.supervisor.follow(job, self.settings.timeout, is_interrupted)
        attempt = Attempt(row.command, job.exit, round((time.monotonic() - typed.began) * 1000), ports=job.ports)
        if limits.passed or limits.passed_at_the_end():
            self.supervisor.stop([job], at_once=True)
            self.watch.space.forgive()
            return replace(attempt, exit=KILLED if attempt.exit is None else attempt.exit or None, limit=limits.passed)
        if job.exit != 0 and not job.ports:
            attempt = replace(attempt, limit=limits.passed_by_earlier_jobs)
        if job.timed_out or (job.exit is None and not job.ports):
            timed_out = job.timed_out
            self.supervisor.stop([job])
            return replace(attempt, exit=None, timed_out=timed_out, interrupted=not timed_out)
        return replace(attempt, exit=job.exit or 0)

    def _open_pages(self, row: Row, attempt: Attempt, capture: Capture, cancel: threading.Event) -> Attempt:
        ports = {*attempt.ports, *self._background.ports}
        pages = open_pages(row.step.opens, ports, self.supervisor, self.settings.timeout, cancel)
        attempt = replace(attempt, fetched=pages)
        failed = [page for page in pages if page.failed]
        if failed and cancel.is_set():
            return replace(attempt, exit=None, interrupted=True)
        self.supervisor.drain()
        for page in failed:
            capture.notice(f"Opening {page.url} failed: {page.error or f'it answered {page.status}'}")
        return replace(attempt, exit=None) if failed else attempt

    def _completed(self, attempt: Attempt, capture: Capture) -> Attempt:
        output, limit = capture.text(), attempt.limit
        if attempt.exit != 0 and not limit and not attempt.interrupted:
            limit = self.watch.after_failure() or file_size_limit(attempt.exit, output)
        return replace(
            attempt,
            output=output,
            stdout=capture.text("stdout"),
            stderr=capture.text("stderr"),
            limit=limit,
            disk_was_nearly_full=self.watch.space.was_nearly_full,
        )


def _show(on_output: Callable[[Output], None], command: Command, stream: Stream, text: str) -> None:
    on_output(Output(command, stream, text))

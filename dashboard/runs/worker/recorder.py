"""Writes a run's events to the database, for as long as the worker holds its claim."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from django.db import transaction
from django.utils import timezone

from checks.model import results
from checks.model.provisions import Fetching, Provided
from dashboard import stored
from dashboard.runs.ending import end_run
from dashboard.runs.models import Result, Run
from dashboard.runs.records import WORKER
from dashboard.runs.worker.heartbeat import every, survive_outage
from dashboard.runs.worker.presence import HEARTBEAT_SECONDS, stopping

CHUNK_SECONDS = 0.05


@dataclass
class _Unsaved:
    output: list[tuple[int, str, str]] = field(default_factory=list)
    rows: dict[int, dict[str, Any]] = field(default_factory=dict)
    run: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.output or self.rows or self.run)


class Recorder:
    """Events wait in memory, so a slow or restarting database neither holds up a command nor loses its output."""

    def __init__(self, run: Run) -> None:
        self.stop = threading.Event()  # Set at a cancel, a lost claim or the worker's shutdown.
        self._claim = run.claim()
        self._positions = {row.command.id: position for position, row in enumerate(run.batch.content.rows)}
        self._fetching: list[str] = []
        self._provided: list[Provided] = []
        self._lock = threading.Lock()
        self._arriving, self._saving = _Unsaved(), _Unsaved()
        self._saved_chunk = run.last_chunk
        self._beat_at = time.monotonic()

    def __call__(self, event: results.Event) -> None:
        with self._lock:
            match event:
                case Fetching(what):
                    self._fetching.append(what)
                    self._arriving.run["fetching"] = ", ".join(self._fetching)
                case Provided():
                    self._provided.append(event)
                    self._arriving.run |= {"fetching": "", "provided_json": stored.dump(self._provided)}
                case results.Started(command):
                    self._arriving.rows[self._positions[command.id]] = {
                        "status": Result.Status.RUNNING,
                        "started_at": timezone.now(),
                    }
                case results.Output(command, stream, text):
                    self._arriving.output.append((self._positions[command.id], stream, text))
                case results.Finished(result, attempt):
                    position = self._positions[result.command.id]
                    self._arriving.rows[position] = self._arriving.rows.get(position, {}) | _columns(result, attempt)

    @contextmanager
    def recording(self) -> Iterator[None]:
        with every(CHUNK_SECONDS, self._tick):
            yield

    def finish(self, state: Run.State, error: str = "") -> None:
        """Save what is left and end the run, waiting out an outage of the database unless the worker is stopping."""
        while not survive_outage(lambda: self._end(state, error)) and not stopping.wait(1):
            pass

    def _tick(self) -> None:
        if stopping.is_set():
            self.stop.set()
        if self._saving or self._arriving or time.monotonic() - self._beat_at > HEARTBEAT_SECONDS / 2:
            self._save()

    def _end(self, state: Run.State, error: str) -> None:
        while self._saving or self._arriving:
            self._save()
        with transaction.atomic():
            if run := self._claim.select_for_update(no_key=True).first():
                if run.cancel_requested and state != Run.State.FINISHED:
                    state, error = Run.State.CANCELLED, ""
                end_run(WORKER, run, state, error)

    def _save(self) -> None:
        if not self._saving:  # Otherwise an earlier try failed, and the same chunk is tried again.
            self._saving = self._next_chunk()
        number = self._saved_chunk + bool(self._saving)
        with transaction.atomic():
            run = self._claim.select_for_update(no_key=True).only("cancel_requested", "last_chunk").first()
            if run is None or run.cancel_requested:
                self.stop.set()
            if run and run.last_chunk < number:  # Equal if a commit went through and only its answer was lost.
                self._write(run, number)
            self._claim.update(heartbeat_at=timezone.now(), last_chunk=number, **self._saving.run)
        self._saved_chunk, self._saving, self._beat_at = number, _Unsaved(), time.monotonic()

    def _next_chunk(self) -> _Unsaved:
        """News of the run itself goes alone: an empty chunk is what tells its pages to draw their heading again."""
        with self._lock:
            if self._arriving.run:
                taken, self._arriving.run = _Unsaved(run=self._arriving.run), {}
            else:
                taken, self._arriving = self._arriving, _Unsaved()
        return taken

    def _write(self, run: Run, number: int) -> None:
        for position, columns in self._saving.rows.items():
            run.results.filter(position=position).update(**columns)
        parts = groupby(self._saving.output, key=lambda part: part[:2])
        output = [(*key, "".join(text for _, _, text in group)) for key, group in parts]
        changed = sorted(self._saving.rows)
        run.chunks.create(number=number, output_json=stored.dump(output), changed=changed, state=Run.State.RUNNING)


def _columns(result: results.Result, attempt: results.Attempt | None) -> dict[str, Any]:
    return {
        "status": result.status,
        "skip": result.skip or "",
        "exit": result.exit,
        "duration_ms": result.duration_ms,
        "tail": stored.storable(result.tail),
        "blame": result.blame or "",
        "evidence": stored.storable(result.evidence),
        "next_step": stored.storable(result.next_step),
        **({"refused_hosts": list(map(stored.storable, attempt.refused_hosts))} if attempt else {}),
        "rule": result.rule,
        "fix": stored.storable(result.fix),
        "notes": [{"name": note.name, "text": stored.storable(note.text)} for note in result.notes],
    }

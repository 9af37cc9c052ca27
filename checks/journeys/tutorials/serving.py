"""Which server is up at each step, and whether a request can count on it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from checks.discovery.languages import is_code
from checks.journeys.drafts import DraftRow, depends_on, taken
from checks.journeys.tutorials.files import ReadersFiles
from checks.journeys.tutorials.operands import Operand, inputs_of
from checks.journeys.tutorials.servers import (
    is_a_client,
    is_asked_next,
    may_serve,
    says_to_stop,
    shows_an_address,
    stays_up,
)


@dataclass
class Serving:
    files: ReadersFiles
    server: DraftRow | None = None
    served: dict[str, str] = field(default_factory=dict)  # The reader's files that it runs, as it found them.
    lost_server: DraftRow | None = None  # The latest that was left out.

    def programs_asked_by(self, row: DraftRow) -> list[Operand]:
        """A block just before a request is likely a change to the server's own file."""
        if self.server is None or not is_a_client(row):
            return []
        return [operand for operand in inputs_of(self.server) if is_code(operand.path)]

    def obstacle(self, row: DraftRow) -> str:
        if not is_a_client(row):
            return ""
        if self.server and any(self._has_changed(place) for place in self.served):
            return f"A file has changed since {self.server.command.source} started, and no step restarts that."
        if self.lost_server and not self.server:
            return depends_on(self.lost_server)
        return ""

    def would_serve(self, row: DraftRow, programs: list[str], later: Sequence[DraftRow], *, is_opened: bool) -> bool:
        is_asked = self.server is None and is_asked_next(later)
        is_awaited = is_opened or is_asked or shows_an_address(row) or self._is_like_the_last(row)
        return may_serve(row, programs, is_awaited=is_awaited)

    def _is_like_the_last(self, row: DraftRow) -> bool:
        """A page may give a series of servers, each in a file of its own."""
        if self.server is None:
            return False
        is_the_next_script = any(operand.is_run for operand in inputs_of(row)) and not row.command.context.shown
        alike = 1 if is_the_next_script else 2
        return self.server.words[:alike] == row.words[:alike]

    def stops_before(self, row: DraftRow, words: str, later: Sequence[DraftRow]) -> bool:
        """Whatever is said, it stays up for a client that comes before the next server."""
        if self.server is None or not says_to_stop(words):
            return False
        talking = next((other for other in (row, *taken(later)) if is_a_client(other) or stays_up(other)), None)
        return talking is None or not is_a_client(talking)

    def note_step(self, row: DraftRow, used: Collection[str]) -> None:
        if row.step.stops_servers:
            self.server = None
        if row.step.serves:
            self.server = row
            self.served = {place: self.files.texts[place] for place in used if is_code(place)}

    def note_lost(self, row: DraftRow, later: Sequence[DraftRow]) -> None:
        if may_serve(row, [], is_awaited=is_asked_next(later)):
            self.server, self.lost_server = None, row

    def pass_over(self, row: DraftRow) -> None:
        """For a row that the journey had left out already."""
        if self.server is None and stays_up(row):
            self.lost_server = row

    def _has_changed(self, place: str) -> bool:
        return place in self.files.unsaved or self.files.texts[place] != self.served[place]

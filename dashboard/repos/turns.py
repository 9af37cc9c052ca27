"""Keeps git hosts that hang, however many, from holding up any other.

A fetch that turns slow gives its slot back, and its job goes on in a thread of its own. Few of those may wait on one
host, and only one on a repository: the others go back to the queue.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import takewhile

from django.conf import settings
from django.db import connection

from dashboard.repos.addresses import Address

SLOW_SECONDS = 3.0


class HostIsBusy(Exception):
    """This host has its share of slow fetches. The job goes back to the queue."""


@dataclass(eq=False)
class _Turn:
    address: Address
    began: float = field(default_factory=time.monotonic)

    @property
    def is_slow(self) -> bool:
        return time.monotonic() - self.began > SLOW_SECONDS


_turns: list[_Turn] = []  # This process's, oldest first.
_slot_is_free: ContextVar[threading.Event | None] = ContextVar("slot_is_free", default=None)


def in_a_slot(job: Callable[[], object]) -> None:
    """Start the job, and return when it has ended or its fetch has turned slow."""
    is_free = threading.Event()

    def work() -> None:
        _slot_is_free.set(is_free)
        try:
            job()
        finally:
            is_free.set()
            connection.close()

    threading.Thread(target=work, daemon=False).start()  # A worker that stops waits for it to hand its job back.
    is_free.wait()


@contextmanager
def turn_at(address: Address) -> Iterator[Callable[[], None]]:
    """Yields a check to call while fetching. The oldest fetch from a host never gives way, so each gets its turn."""
    mine = _Turn(address)

    def give_way_if_due() -> None:
        older = takewhile(lambda turn: turn is not mine, _turns.copy())
        slow = [turn.address for turn in older if turn.is_slow]
        at_this_host = [other for other in slow if other.host == address.host]
        if address in slow or len(at_this_host) >= settings.SHORT_SLOTS:
            raise HostIsBusy
        if mine.is_slow and (is_free := _slot_is_free.get()):
            connection.close()  # The pool is only large enough for the slots.
            is_free.set()

    _turns.append(mine)
    try:
        give_way_if_due()
        yield give_way_if_due
    finally:
        _turns.remove(mine)

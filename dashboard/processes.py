"""Runs Countersign's parts as child processes that live and die together."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing.connection import wait

from django.db import connection

from checks.errors import CountersignError

Part = Callable[[], None]
_GRACE_SECONDS = 15


def stop_on_signal() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # `nohup` is honoured.
            signal.signal(number, lambda *_: stop.set())
    return stop


def run_together(parts: Mapping[str, Part]) -> None:
    """Until a signal, or until one part ends. Call it while this process has one thread, since it forks."""
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()  # type: ignore[attr-defined]
    stop = stop_on_signal()
    fork = multiprocessing.get_context("fork")
    children = [fork.Process(target=_child, args=(part, os.getpid()), name=name) for name, part in parts.items()]
    for child in children:
        child.start()
    ended: list[object] = []
    while not stop.is_set() and not ended:
        ended += wait([child.sentinel for child in children], timeout=0.2)
    for child in children:
        child.terminate()
    deadline = time.monotonic() + _GRACE_SECONDS
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()
        child.join()
    if not stop.is_set():
        first = next(child for child in children if child.sentinel in ended)
        raise CountersignError(f"The {first.name} ended by itself (status {first.exitcode}), so the rest were stopped.")


def _child(part: Part, parent: int) -> None:
    # Away from the terminal's Ctrl-C: the parent passes on one TERM, and a second signal would cut a shutdown short.
    os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    part()


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os.killpg(0, signal.SIGKILL)

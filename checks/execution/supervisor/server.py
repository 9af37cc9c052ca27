"""The server forks a keeper for each job. A job arrives as one byte that carries its socket and its streams."""

import os
import select
import signal
import socket
import sys
from collections.abc import Callable

from . import kernel, processes
from .keeper import keep

_MAX_DESCRIPTORS = 8


def fork(work: Callable[[], None]) -> int:
    """Do `work` in a child that never returns to the caller's code."""
    if pid := os.fork():
        return pid
    try:
        work()
    except BaseException as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)


def serve(control: socket.socket) -> None:
    kernel.adopt_orphans()
    alarm = processes.child_alarm()
    keepers: set[int] = set()
    while True:
        ready = select.select([control.fileno(), alarm], [], [])[0]
        if alarm in ready:
            os.read(alarm, 4096)
            _tend(keepers)
        if control.fileno() in ready:
            message, descriptors, _, _ = socket.recv_fds(control, 1, _MAX_DESCRIPTORS)
            if not message:
                return
            keepers.add(_start_keeper(control, descriptors))


def _start_keeper(control: socket.socket, descriptors: list[int]) -> int:
    def work() -> None:
        control.close()
        keep(socket.socket(fileno=descriptors[0]), descriptors[1:])

    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    keeper = fork(work)
    for descriptor in descriptors:
        os.close(descriptor)
    return keeper


def _tend(keepers: set[int]) -> None:
    """A job that kills its keeper escapes its deadline, so all that no keeper holds is killed too."""
    processes.resume_stopped_children()
    ended, _ = processes.reap()
    abandoned = any(pid not in keepers or status for pid, status in ended.items())
    keepers.difference_update(ended)
    if abandoned:
        everyone = set(processes.descendants(os.getpid()))
        kept = keepers.union(*map(processes.descendants, keepers))
        processes.send(list(everyone - kept), signal.SIGKILL)

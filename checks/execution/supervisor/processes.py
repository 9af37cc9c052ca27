"""Finding, reaping and ending a process's descendants."""

import os
import signal
import time

GRACE_SECONDS = 2.0


def descendants(ancestor: int) -> list[int]:
    """Every living process below `ancestor`, parents first."""
    children: dict[int, list[int]] = {}
    for name in filter(str.isdecimal, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb", buffering=0) as file:
                parent = file.read(512).rpartition(b") ")[2].split(maxsplit=2)[1]
        except (OSError, IndexError):
            continue  # It ended meanwhile.
        children.setdefault(int(parent), []).append(int(name))
    found = children.pop(ancestor, [])
    for pid in found:
        found.extend(children.pop(pid, ()))
    return found


def send(pids: list[int], *signals: int) -> None:
    for pid in pids:
        try:
            for number in signals:
                os.kill(pid, number)
        except (ProcessLookupError, PermissionError):
            continue


def reap() -> tuple[dict[int, int], bool]:
    """The statuses of the children that have ended (minus the signal, if by one), and whether any child is left."""
    ended: dict[int, int] = {}
    while True:
        try:
            pid, status = os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return ended, False
        if not pid:
            return ended, True
        ended[pid] = os.waitstatus_to_exitcode(status)


def end_descendants(grace: float = GRACE_SECONDS) -> dict[int, int]:
    """TERM, a grace period, then KILL until none is left. Returns the statuses that it reaped."""
    ended, alive = reap()
    kill_at = time.monotonic() + grace
    if alive and grace:
        send(descendants(os.getpid()), signal.SIGTERM, signal.SIGCONT)  # A stopped process can't act on TERM.
    while alive and time.monotonic() < kill_at + GRACE_SECONDS:  # Not for ever: a setuid child can't be signalled.
        if time.monotonic() >= kill_at:
            send(descendants(os.getpid()), signal.SIGKILL)
        time.sleep(0.002)
        statuses, alive = reap()
        ended |= statuses
    return ended


def child_alarm() -> int:
    """A descriptor that becomes readable when a child ends or stops."""
    readable, writable = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(writable, warn_on_full_buffer=False)
    return readable


def resume_stopped_children() -> None:
    """A job could otherwise freeze the part of the supervisor that ends it."""
    try:
        while stopped := os.waitid(os.P_ALL, 0, os.WSTOPPED | os.WNOHANG):
            send([stopped.si_pid], signal.SIGCONT)
    except ChildProcessError:
        return

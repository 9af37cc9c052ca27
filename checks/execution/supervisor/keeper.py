"""A keeper runs one job, and lives as long as anything that the job started.

It reads one JSON line from the job's socket: `argv`, `cwd`, `env` and `timeout`. The end of that stream means
"stop", and any byte before it "kill at once". It answers in JSON lines, and closes the socket when it is done:

    {"started": PID} or {"error": ERRNO}
    {"timed_out": true}                 it is being stopped at its deadline
    {"exit": N, "left": true}           the job's first process ended, and left others running
    {"orphan": PID, "exit": N}          one of those ended by itself
"""

import json
import math
import os
import select
import signal
import socket
import time

from . import kernel, processes

# A helper that ends together with its parent, like the reader of `> >(tee log)`, was not left running.
_SETTLE_SECONDS = 0.1
_LONGEST_WAIT = 3600
_RESET_SIGNALS = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}


def keep(link: socket.socket, streams: list[int]) -> None:
    kernel.adopt_orphans()
    alarm = processes.child_alarm()
    with link.makefile("rb") as lines:
        job = json.loads(lines.readline())
    try:
        leader = _start(job["argv"], job["cwd"], job["env"], streams)
    except OSError as error:
        _report(link, error=error.errno)
        return
    finally:
        for stream in streams:
            os.close(stream)
    _report(link, started=leader)
    _follow(link, alarm, leader, time.monotonic() + job["timeout"])


def _start(argv: list[str], cwd: str, env: dict[str, str], streams: list[int]) -> int:
    os.chdir(cwd)
    os.environ["PATH"] = env.get("PATH", os.defpath)  # posix_spawnp searches the caller's PATH.
    # Streams arrive in rising order above 2, so none is overwritten before it has been copied.
    copies = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
    return os.posix_spawnp(
        argv[0], argv, env, file_actions=copies, setsid=True, setsigdef=_RESET_SIGNALS, setsigmask=()
    )


def _follow(link: socket.socket, alarm: int, leader: int, deadline: float) -> None:
    """Until the leader ends. The deadline is kept here, so it holds even while the owner is suspended."""
    while True:
        stop = _wait(link, alarm, deadline)
        ended, alive = processes.reap()
        if leader in ended:
            break
        if stop or time.monotonic() >= deadline:
            _report(link, timed_out=not stop)
            _report(link, exit=processes.end_descendants(_grace(link)).get(leader, -signal.SIGKILL), left=False)
            return
    status, settled = ended.pop(leader), time.monotonic() + _SETTLE_SECONDS
    while alive and not stop and time.monotonic() < settled:
        stop = _wait(link, alarm, settled)
        more, alive = processes.reap()
        ended |= more
    _report_orphans(link, ended)
    _report(link, exit=status, left=alive)
    while alive and not stop:
        stop = _wait(link, alarm, math.inf)
        ended, alive = processes.reap()
        _report_orphans(link, ended)
    processes.end_descendants(_grace(link))


def _wait(link: socket.socket, alarm: int, until: float) -> bool:
    """Until a child ends, at the latest. Returns whether the owner has asked to stop."""
    ready = select.select([link.fileno(), alarm], [], [], min(max(0, until - time.monotonic()), _LONGEST_WAIT))[0]
    if alarm in ready:
        os.read(alarm, 4096)
    return link.fileno() in ready


def _report_orphans(link: socket.socket, ended: dict[int, int]) -> None:
    for pid, status in ended.items():
        _report(link, orphan=pid, exit=status)


def _grace(link: socket.socket) -> float:
    try:
        return 0 if link.recv(1, socket.MSG_DONTWAIT) else processes.GRACE_SECONDS
    except OSError:
        return processes.GRACE_SECONDS


def _report(link: socket.socket, **facts: int | None) -> None:
    try:
        link.sendall(json.dumps(facts).encode() + b"\n")
    except OSError:
        return  # The owner has gone. The end of its stream stops the job.

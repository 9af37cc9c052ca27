"""A keeper runs one job, and lives as long as anything that the job started.

It reads one JSON line from the job's socket: `argv`, `cwd` and `env`. The end of that stream means "stop", and
any byte before it "kill at once". It answers in JSON lines, and closes the socket when nothing is left:

    {"started": PID} or {"error": ERRNO}
    {"exit": N, "left": true}           the job's first process ended, and left others running
    {"orphan": PID, "exit": N}          one of those ended by itself
"""

import json
import os
import select
import signal
import socket
import time

from . import kernel, processes

# A helper that ends together with its parent, like the reader of `> >(tee log)`, was not left running.
_SETTLE_SECONDS = 0.1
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
    _follow(link, alarm, leader)


def _start(argv: list[str], cwd: str, env: dict[str, str], streams: list[int]) -> int:
    os.chdir(cwd)
    os.environ["PATH"] = env.get("PATH", os.defpath)  # posix_spawnp searches the caller's PATH.
    # Streams arrive in rising order above 2, so none is overwritten before it has been copied.
    copies = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
    return os.posix_spawnp(
        argv[0], argv, env, file_actions=copies, setsid=True, setsigdef=_RESET_SIGNALS, setsigmask=()
    )


def _follow(link: socket.socket, alarm: int, leader: int) -> None:
    status: int | None = None  # The leader's, from its end until it is reported.
    report_at = 0.0
    alive = True
    while alive:
        wait = None if status is None else max(0, report_at - time.monotonic())
        ready = select.select([link.fileno(), alarm], [], [], wait)[0]
        if alarm in ready:
            os.read(alarm, 4096)
        ended, alive = processes.reap()
        if leader in ended:
            status, report_at, leader = ended.pop(leader), time.monotonic() + _SETTLE_SECONDS, 0
        for pid, orphan_status in ended.items():
            _report(link, orphan=pid, exit=orphan_status)
        if link.fileno() in ready:
            status = processes.end_descendants(_grace(link)).get(leader, status)
            alive = False
        if status is not None and (not alive or time.monotonic() >= report_at):
            _report(link, exit=status, left=alive)
            status = None


def _grace(link: socket.socket) -> float:
    try:
        return 0 if link.recv(1) else processes.GRACE_SECONDS
    except ConnectionError:
        return processes.GRACE_SECONDS


def _report(link: socket.socket, **facts: int | None) -> None:
    try:
        link.sendall(json.dumps(facts).encode() + b"\n")
    except OSError:
        return  # The owner has gone. The end of its stream stops the job.

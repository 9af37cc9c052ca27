"""Finding a test's command among the machine's processes."""

import contextlib
import os
import uuid
from pathlib import Path


def long_sleep():
    """A `sleep` command that no other test runs."""
    return f"sleep 300.{uuid.uuid4().int % 10**12}"


def pids_of(command):
    """The processes that have exactly this command line."""
    wanted, pids = command.replace(" ", "\0").encode() + b"\0", []
    for pid in filter(str.isdecimal, os.listdir("/proc")):
        with contextlib.suppress(OSError):  # It has ended meanwhile.
            if Path(f"/proc/{pid}/cmdline").read_bytes() == wanted:
                pids.append(int(pid))
    return pids


def running(command):
    return len(pids_of(command))

"""A network without the host's loopback: a namespace of the run's own, which slirp4netns connects to the outside."""

import contextlib
import os
import select
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache

from checks.errors import CountersignError

NAME_SERVER = "10.0.2.3"  # slirp4netns passes these queries to the host's resolver, even one on its loopback.
_START_SECONDS = 30


def namespace_command() -> tuple[str, ...]:
    """Goes before bubblewrap, whose own network namespace slirp4netns is not allowed to join."""
    return (shutil.which("unshare") or "unshare", "--map-root-user", "--net", "--")


@contextlib.contextmanager
def connected(pid: int) -> Iterator[None]:
    """Connect the network namespace of `pid`. slirp4netns ends when its stdin closes, so it never outlives us."""
    argv = [shutil.which("slirp4netns") or "slirp4netns", "--configure", "--mtu=65520", "--disable-host-loopback"]
    readable, writable = os.pipe()
    with open(readable, "rb", buffering=0) as ready:
        with open(writable, "wb"):
            process = subprocess.Popen(
                [*argv, "--exit-fd=0", f"--ready-fd={writable}", str(pid), "tap0"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[writable],
                env={},
                start_new_session=True,
            )
        waiting = select.poll()
        waiting.register(ready, select.POLLIN)
        with process:
            try:
                if not (waiting.poll(_START_SECONDS * 1000) and ready.read(1)):
                    raise CountersignError("slirp4netns could not connect the sandbox. Run `countersign doctor`.")
                yield
            finally:
                process.kill()


def fault() -> str:
    """Why the host's loopback can't be kept out of reach here, or "" where it can."""
    for program in ("slirp4netns", "unshare"):
        if not shutil.which(program):
            return f"{program} is not installed"
    return _try() if os.access("/dev/net/tun", os.R_OK | os.W_OK) else "/dev/net/tun is missing or closed to this user"


@cache
def _try() -> str:
    argv = [*namespace_command(), "/bin/sh", "-c", "echo; read line"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as holder:
        if not (holder.stdout and holder.stdout.readline()):
            return "unshare may not make a network namespace"
        try:
            with connected(holder.pid):
                return ""
        except CountersignError:
            return "slirp4netns could not join a network namespace"

"""`countersign` on a real pseudo-terminal, with a person typing."""

import os
import pty
import select
import subprocess
import termios
import time
from contextlib import contextmanager

from checks.terminal import plain
from tests.support.cli import COUNTERSIGN

_PATIENCE = 90


class Person:
    def __init__(self, process, terminal):
        self.process, self.terminal = process, terminal
        self.raw, self.seen = b"", 0

    @property
    def screen(self):
        return plain(self.raw.decode(errors="replace"))

    def sees(self, text):
        deadline = time.monotonic() + _PATIENCE
        while (place := self.raw.find(text.encode(), self.seen)) < 0:
            assert self._read(deadline), f"never saw {text!r} in:\n{self.screen}"
        self.seen = place + len(text.encode())

    def answers(self, question, keys):
        self.sees(question)
        os.write(self.terminal, keys.encode())

    def exit_status(self):
        deadline = time.monotonic() + _PATIENCE
        while self._read(deadline):
            pass
        return self.process.wait(5)

    def _read(self, deadline):
        if not select.select([self.terminal], [], [], max(deadline - time.monotonic(), 0))[0]:
            return False
        try:
            chunk = os.read(self.terminal, 65536)
        except OSError:  # Linux's way to say that the other side has closed.
            return False
        self.raw += chunk
        return bool(chunk)


@contextmanager
def at_a_terminal(*args, cwd, stdout=None):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 160))
    # The terminal becomes the controlling one, so that Ctrl-C is a real signal, even if the tests run with it ignored.
    launcher = ["setsid", "--ctty", "env", "--default-signal=INT", "TERM=xterm"]
    process = subprocess.Popen(
        [*launcher, COUNTERSIGN, *args], cwd=cwd, stdin=theirs, stdout=stdout or theirs, stderr=theirs
    )
    os.close(theirs)
    try:
        yield Person(process, ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)

"""Turns an interrupt, or the loss of the terminal, into a request to stop."""

import contextlib
import os
import select
import signal
import threading
from collections.abc import Iterator

_INTERRUPTIONS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


@contextlib.contextmanager
def interruptions() -> Iterator[tuple[threading.Event, list[int]]]:
    cancel, received = threading.Event(), list[int]()

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # A second signal inside `set` would wait for ever on its lock.
            cancel.set()

    numbers = [signal.Signals[name] for name in _INTERRUPTIONS if hasattr(signal, name)]
    # Whoever starts us under nohup has asked that losing the terminal should not matter.
    heeded = [number for number in numbers if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, interrupt) for number in heeded}
    threading.Thread(target=_hang_up_with_the_terminal, daemon=True).start()
    try:
        yield cancel, received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _hang_up_with_the_terminal() -> None:
    """The kernel signals only the session's leader, which may not pass it on."""
    with contextlib.suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
        hangup = select.poll()
        hangup.register(terminal, 0)
        hangup.poll()
        os.kill(os.getpid(), signal.SIGHUP)

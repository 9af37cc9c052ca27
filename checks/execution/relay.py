"""Lets a sandbox with its own network reach one port on the host's loopback: a proxy or a package index."""

import contextlib
import socket
import threading
from collections.abc import Iterator, Sequence

_MAX_CONNECTIONS = 128


@contextlib.contextmanager
def relaying(listeners: Sequence[socket.socket]) -> Iterator[None]:
    """Each listens inside the sandbox. What it accepts is passed to the same port outside."""
    slots = threading.Semaphore(_MAX_CONNECTIONS)
    for listener in listeners:
        threading.Thread(target=_accept, args=(listener, slots), daemon=True).start()
    try:
        yield
    finally:
        for listener in listeners:
            with contextlib.suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)  # Wakes its thread.


def _accept(listener: socket.socket, slots: threading.Semaphore) -> None:
    with contextlib.suppress(OSError):
        port = listener.getsockname()[1]
        while slots.acquire():
            threading.Thread(target=_connect, args=(listener.accept()[0], port, slots), daemon=True).start()


def _connect(inner: socket.socket, port: int, slots: threading.Semaphore) -> None:
    with inner, contextlib.suppress(OSError), socket.create_connection(("localhost", port)) as outer:
        answers = threading.Thread(target=_copy, args=(outer, inner), daemon=True)
        answers.start()
        _copy(inner, outer)
        answers.join()
    slots.release()


def _copy(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)

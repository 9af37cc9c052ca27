"""Waiting for a condition, where a fixed sleep would be too short on a busy machine."""

import socket
import time

import pytest


def wait_until(condition, what="the condition", seconds=60):
    """The first true value that `condition` returns."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Waited {seconds} s in vain for {what}")
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    try:
        socket.create_connection(("127.0.0.1", port), timeout=1).close()
    except OSError:
        return False
    return True

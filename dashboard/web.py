"""The web server."""

import errno
import gc
import resource
import socket
from importlib import import_module

import uvicorn

from checks.errors import CountersignError
from dashboard import environment

_OPEN_FILES = 10_240  # The most that macOS gives.
_OBJECTS_A_COLLECTION = 20_000  # At Python's usual 700, one page is interrupted by dozens.


def listen(host: str, port: int) -> socket.socket:
    """Bound before anything else starts, so that a busy port is the first and only thing that a person reads."""
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CountersignError(
                f"Port {port} on {host} is already in use. Stop what is using it, or choose another with --port."
            ) from None
        raise CountersignError(f"Can't listen on {host}, port {port}: {error.strerror}.") from None


def warm_up() -> None:
    """Load every view, and keep all that is loaded out of garbage collections, which would pause a request for it."""
    import_module("dashboard.urls")
    gc.freeze()
    gc.set_threshold(_OBJECTS_A_COLLECTION)


def allow_many_connections() -> None:
    """Each viewer of live output is an open file, and many systems start a process with a limit of 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _OPEN_FILES)), hard))


def serve_on(listener: socket.socket) -> None:
    warm_up()
    allow_many_connections()
    config = uvicorn.Config(
        "dashboard.asgi:application",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=environment.text("COUNTERSIGN_TRUSTED_PROXIES", "127.0.0.1"),
        timeout_graceful_shutdown=2,  # Open event streams never end by themselves.
    )
    uvicorn.Server(config).run([listener])

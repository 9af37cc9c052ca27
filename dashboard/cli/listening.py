"""What `serve` and `web` share: the address, and the lines that tell a person where to go."""

import os
import socket
from collections.abc import Callable
from typing import Any, TypeVar

import click

from dashboard import environment
from dashboard.cli.startup import start_django

F = TypeVar("F", bound=Callable[..., Any])
_EVERY_ADDRESS = ("0.0.0.0", "::")


def address_options(function: F) -> F:
    host = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
    port = click.option(
        "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="The port. 0 takes a free one."
    )
    return host(port(function))


def open_site(host: str, port: int) -> socket.socket:
    """Listen, start Django, migrate, and print the address with the first admin's link."""
    from dashboard.web import listen

    listener = listen(host, port)
    if not environment.text("COUNTERSIGN_URL"):
        if host in _EVERY_ADDRESS:
            click.echo("Other machines will be refused until COUNTERSIGN_URL names the address they use.", err=True)
        name = "127.0.0.1" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        os.environ["COUNTERSIGN_URL"] = f"http://{name}:{listener.getsockname()[1]}"
    start_django()

    from dashboard.accounts.first_admin import first_admin_link

    click.echo(f"Countersign is at {environment.site_url()}/")
    if link := first_admin_link():
        click.echo(f"Create the first admin with this one-time link: {link}")
    return listener

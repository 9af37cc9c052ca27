"""An HTTP proxy that connects only to allowed destinations. It runs outside the sandbox, and reads no TLS."""

import base64
import contextlib
import socket
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from queue import Full, Queue
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from checks.execution.proxy.destinations import Destinations, Refused
from checks.execution.relay import copy_both_ways, copy_to_the_end
from checks.model.hosts import Destination, authority, destination_of, written

_CONNECT_SECONDS, _IDLE_SECONDS = 30, 600
_MOST_REFUSALS = 1000
_PIECE_BYTES = 2**16
_OF_THIS_HOP = {"host", "connection", "keep-alive", "proxy-connection", "proxy-authorization", "upgrade", "expect"}


class Proxy:
    def __init__(self, allowed: Destinations) -> None:
        # An installer may open hundreds of connections at once, and a name server drops some of so many questions.
        self.addresses = cache(allowed.addresses)
        self.refused: Queue[str] = Queue(_MOST_REFUSALS)
        self.unreached: Queue[str] = Queue(_MOST_REFUSALS)

    def serve(self, client: socket.socket) -> None:
        _Request(client, self)

    def newly_refused(self) -> tuple[str, ...]:
        return _taken(self.refused)

    def newly_unreached(self) -> tuple[str, ...]:
        return _taken(self.unreached)


def _taken(hosts: Queue[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(hosts.get() for _ in range(hosts.qsize())))


class _Request(BaseHTTPRequestHandler):
    """One request a connection, so that no second one can follow the first to wherever that was allowed."""

    rbufsize = 0  # What follows CONNECT belongs to the tunnel.
    timeout = _IDLE_SECONDS

    def __init__(self, client: socket.socket, proxy: Proxy) -> None:
        self._proxy = proxy
        super().__init__(client, ("", 0), None)  # type: ignore[arg-type]

    def do_CONNECT(self) -> None:
        if not (destination := self._destination(f"https://{self.path}")):
            return
        upstream = _upstream("https", destination)
        if outer := self._connect(destination, upstream):
            with outer:
                if upstream:
                    target = authority(destination)
                    outer.sendall(_head(f"CONNECT {target}", [("Host", target), *_credentials(upstream)]))
                    if not self._pass_on_answer(outer):
                        return
                else:
                    self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
                copy_both_ways(self.connection, outer)

    def do_GET(self) -> None:
        lengths = self.headers.get_all("Content-Length", ["0"])
        if "Transfer-Encoding" in self.headers or len(lengths) > 1 or not lengths[0].isdecimal():
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
            return
        if not (destination := self._destination(self.path if self.path.startswith("http://") else "")):
            return
        upstream, url = _upstream("http", destination), urlsplit(self.path)
        host = authority(destination).removesuffix(":80")
        target = (url.path or "/") + (url.query and f"?{url.query}")
        headers = [(name, value) for name, value in self.headers.items() if name.lower() not in _OF_THIS_HOP]
        headers += [("Host", host), ("Connection", "close"), *_credentials(upstream)]
        if outer := self._connect(destination, upstream):
            with outer:
                outer.sendall(_head(f"{self.command} {f'http://{host}' if upstream else ''}{target}", headers))
                left = int(lengths[0][:18])
                while left and (piece := self.connection.recv(min(left, _PIECE_BYTES))):
                    outer.sendall(piece)
                    left -= len(piece)
                copy_to_the_end(outer, self.connection)

    do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _destination(self, url: str) -> Destination | None:
        if destination := destination_of(url):
            return destination
        self.send_error(HTTPStatus.BAD_REQUEST, "This proxy takes http:// addresses, and CONNECT")
        return None

    def _connect(self, destination: Destination, upstream: SplitResult | None) -> socket.socket | None:
        try:
            return _connection(self._addresses(destination, upstream))
        except Refused:
            with contextlib.suppress(Full):
                self._proxy.refused.put_nowait(written(destination))
            self.send_error(HTTPStatus.FORBIDDEN, f"Countersign does not allow {written(destination)} in this run")
        except OSError as error:
            with contextlib.suppress(Full):
                self._proxy.unreached.put_nowait(written(destination))
            self.send_error(
                HTTPStatus.BAD_GATEWAY, f"Could not reach {written(destination)}: {error.strerror or error}"
            )
        return None

    def _addresses(self, destination: Destination, upstream: SplitResult | None) -> list[Destination]:
        if upstream is None:
            return [(address, destination[1]) for address in self._proxy.addresses(destination)]
        with contextlib.suppress(socket.gaierror):  # Behind a proxy, often it alone can look names up.
            self._proxy.addresses(destination)
        return [(upstream.hostname or "", upstream.port or 80)]

    def _pass_on_answer(self, upstream: socket.socket) -> bool:
        """Whether the worker's proxy opened the tunnel. If not, the client must not go on talking to it."""
        with upstream.makefile("rb", buffering=0) as answer:
            status = answer.readline(_PIECE_BYTES)
            while answer.readline(_PIECE_BYTES).strip():
                pass
        self.wfile.write(status + b"\r\n")
        return status.split()[1:2] == [b"200"]


def _connection(addresses: list[Destination]) -> socket.socket:
    for address in addresses[:-1]:
        with contextlib.suppress(OSError):
            return _connection([address])
    outer = socket.create_connection(addresses[-1], _CONNECT_SECONDS)
    outer.settimeout(_IDLE_SECONDS)
    return outer


def _upstream(scheme: str, destination: Destination) -> SplitResult | None:
    """The proxy that the worker itself must use for it."""
    proxies = getproxies()
    url = proxies.get(scheme) or proxies.get("all")
    if not url or proxy_bypass(written(destination)):
        return None
    return urlsplit(url if "://" in url else f"http://{url}")


def _credentials(upstream: SplitResult | None) -> list[tuple[str, str]]:
    if upstream is None or upstream.username is None:
        return []
    secret = unquote(f"{upstream.username}:{upstream.password or ''}")
    return [("Proxy-Authorization", f"Basic {base64.b64encode(secret.encode()).decode()}")]


def _head(request: str, headers: list[tuple[str, str]]) -> bytes:
    lines = [f"{request} HTTP/1.1", *(f"{name}: {' '.join(value.split())}" for name, value in headers)]
    return "\r\n".join([*lines, "", ""]).encode("latin-1")

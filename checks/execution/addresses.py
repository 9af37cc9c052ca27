"""What a journey's steps say of ports, before any of them has run."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile

from checks.model.hosts import WEB_PORTS
from checks.model.rows import Row

_LOCAL_HOST = r"(?:(?:[\w-]+\.)?localhost|127\.0\.0\.\d{1,3}|0\.0\.0\.0|\[::1?\])"
_LOCAL_URL = re.compile(rf"(https?)://{_LOCAL_HOST}(?::(\d{{1,5}}))?(?:[/?#]|$)", re.IGNORECASE)
_ADDRESSED = re.compile(rf"(?:{_LOCAL_HOST}|\s):(\d{{2,5}})\b")
_ANY_URL = re.compile(r"\w+://\S+")
_PORT_LIKE = re.compile(r"(?<![\w.])(?:p)?([1-9]\d{3,4})(?![\w.])")


def local_port(url: str) -> int | None:
    """The port of a web address on the reader's own machine. None for any other address."""
    match = _LOCAL_URL.match(url)
    return int(match[2] or WEB_PORTS[match[1].lower()]) if match else None


@dataclass(frozen=True)
class Expected:
    """The ports round a step that starts a server."""

    named: frozenset[int]  # It is told to take these, or the doc says to open them.
    used: frozenset[int]  # It is told to call these, as a front end calls its API.
    called: frozenset[int]  # The steps after it call these, up to the next server.

    def awaited(self, held: Collection[int]) -> frozenset[int]:
        """Where it should come to listen, given the ports that earlier servers hold."""
        return (self.named | self.called).difference(held)

    def needs(self, ports: Collection[int], *, same_folder: bool) -> bool:
        """Whether it needs the port of an earlier server. Its text can run only once, so this has to be foreseen."""
        if self.named:
            return not self.named.isdisjoint(ports) and self.used.isdisjoint(ports)
        if not self.used.isdisjoint(ports) or self.called.difference(ports):
            return False
        return same_folder  # Nothing says that there are to be two, so this is the same app again.


def expected_ports(row: Row, later: Sequence[Row]) -> Expected:
    text = row.command.text
    named = set(map(int, _PORT_LIKE.findall(_ANY_URL.sub("", text))))
    opened = {port for url in row.step.opens if (port := local_port(url))}
    named |= set(row.step.ports) if row.step.ports and not named else opened  # A page may be another server's.
    used = ports_called_in(" ".join(_ANY_URL.findall(text)))
    clients = takewhile(lambda each: not (each.step.serves or each.step.stops_servers), later)
    called = {port for each in clients for port in ports_called_in(each.command.text)}
    return Expected(frozenset(named), frozenset(used), frozenset(called))


def ports_called_in(text: str) -> set[int]:
    return set(map(int, _ADDRESSED.findall(text)))

"""A batch's network: off, limited to the package indexes and a list of hosts, or on."""

import re
from collections.abc import Iterable, Iterator, Sequence

from checks.errors import CountersignError
from checks.model.batches import Options
from checks.model.hosts import destination_of, destinations_of, written
from checks.model.journeys import Journey
from checks.model.rows import Row

_URL = re.compile(r"""https?://[^\s"'`<>;|&(),\\]+""")
_NOT_PUBLIC = re.compile(r"[^.]*|[\d.]+|.*\.(?:localhost|local|internal)")
# Where a host sends its clients for what they download.
_REDIRECTS = {
    "github.com": (
        "codeload.github.com",
        "objects.githubusercontent.com",
        "raw.githubusercontent.com",
        "release-assets.githubusercontent.com",
    ),
}


def network_for(rows: Sequence[Row], options: Options, journey: Journey | None) -> tuple[bool, tuple[str, ...] | None]:
    """`Settings.network` and `Settings.hosts`."""
    is_journey = journey is not None
    is_asked_for = options.limited_network or bool(options.hosts)
    if options.network is not None and is_asked_for:
        mode = "on" if options.network else "off"
        raise CountersignError(f"The network can't be both {mode} and limited to some hosts. Choose one of the two.")
    if options.network is not None:
        return options.network, None
    fetching = [row for row in rows if row.skip is None and fetches(row, is_journey=is_journey)]
    if not (is_asked_for or (is_journey and fetching)):
        return bool(fetching), None
    hosts = {written(destinations_of(host)[0]) for host in options.hosts}
    hosts.update(_public_hosts(url for row in fetching for url in _named_by(row)))
    hosts.update(_public_hosts(journey.addresses if journey else ()))
    return True, tuple(sorted(hosts.union(*(_REDIRECTS.get(host, ()) for host in hosts))))


def fetches(row: Row, *, is_journey: bool) -> bool:
    screening = row.command.screening
    return screening.needs_network or row.step.needs_network or (is_journey and screening.preview_needs_network)


def _named_by(row: Row) -> Iterator[str]:
    """In its text, or in the lines of a target or script that it runs, comments aside."""
    command = row.command
    for text in command.texts:
        for line in text.splitlines():
            yield from _URL.findall(f" {line}".partition(" #")[0])


def _public_hosts(urls: Iterable[str]) -> Iterator[str]:
    for url in urls:
        if (destination := destination_of(url)) and not _NOT_PUBLIC.fullmatch(destination[0]):
            yield written(destination)

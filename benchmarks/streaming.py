"""How long a printed line takes to reach 200 viewers, and how quick the run page is at the stored limit of output.

Run it as `python -m benchmarks.streaming [--viewers 200] [--seconds 60] [--postgres]`. A missed target exits 1.
"""

import argparse
import asyncio
import re
import statistics
import sys
import time
import urllib.parse
import urllib.request
from contextlib import suppress
from http.cookiejar import CookieJar

from benchmarks.repositories import committed
from benchmarks.site import add_set_up_option, scratch_site
from tests.support.repositories import readme
from tests.support.site import PASSWORD, Site
from tests.support.waiting import wait_until

TARGET_MS = 150
# About 14 lines a second, out of step with the worker's and the poller's timers. Each holds the time it was printed.
TICKER = 'while sleep 0.067; do echo "printed $EPOCHREALTIME at"; done'
FLOODS = {
    "plain": "seq -f 'line %.0f of a long and rather ordinary build log' 200000",
    "coloured": r"seq -f $'\e[32mPASSED\e[0m tests/test_widget.py::test_case[%.0f]' 190000",
}
_PRINTED = re.compile(rb"printed (\d+)[.,](\d+) at")


class Session:
    """The admin, signed in as a browser is. Pages and streams take no API token."""

    def __init__(self, site: Site) -> None:
        self.site, self.cookies = site, CookieJar()
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        self._opener = urllib.request.build_opener(*handlers)
        self.fetch("/sign-in/")
        csrf = next(cookie.value or "" for cookie in self.cookies)
        form = {"username": "admin", "password": PASSWORD, "csrfmiddlewaretoken": csrf}
        self.fetch("/sign-in/", urllib.parse.urlencode(form).encode())

    def fetch(self, path: str, body: bytes | None = None) -> bytes:
        with self._opener.open(self.site.url + path, body, timeout=120) as answer:
            return bytes(answer.read())


def start_run(site: Site, name: str, script: str) -> int:
    source = committed(site.folder / name, {"README.md": readme("bash print.sh"), "print.sh": script + "\n"})
    return int(site.approve(site.plan(site.register(source))))


async def view(session: Session, run: int, arrivals: dict[float, float]) -> None:
    """Notes when each line first arrives. HTTP/1.0, so that no chunk header can split a line."""
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in session.cookies)
    last_id = b"0"
    while True:  # The server ends each connection after a while, and a browser then resumes.
        reader, writer = await asyncio.open_connection("127.0.0.1", session.site.port, limit=2**22)
        request = f"GET /runs/{run}/stream/ HTTP/1.0\r\nHost: 127.0.0.1\r\nCookie: {cookies}\r\n"
        writer.write(request.encode() + b"Last-Event-ID: " + last_id + b"\r\n\r\n")
        try:
            with suppress(asyncio.IncompleteReadError):
                while update := await reader.readuntil(b"\nevent: caught-up"):
                    now, last_id = time.time(), update.rpartition(b"id: ")[2].split()[0]
                    for seconds, fraction in _PRINTED.findall(update):
                        arrivals.setdefault(float(seconds + b"." + fraction), now)
        finally:
            writer.close()


async def delays(session: Session, run: int, viewers: int, seconds: float) -> tuple[list[float], int]:
    """In milliseconds, for each line printed once all are watching, and how many lines never reached a viewer."""
    everyone: list[dict[float, float]] = [{} for _ in range(viewers)]
    tasks: list[asyncio.Task[None]] = []
    async with asyncio.timeout(180):
        while group := everyone[len(tasks) : len(tasks) + 5]:  # A few at a time, as people arrive.
            tasks += [asyncio.create_task(view(session, run, arrivals)) for arrivals in group]
            while not all(group):
                await asyncio.sleep(0.01)
    start = time.time()
    await asyncio.sleep(seconds + 3)
    for task in tasks:
        task.cancel()
    lines = {printed for arrivals in everyone for printed in arrivals if start < printed < start + seconds}
    found = [(arrivals[line] - line) * 1000 for arrivals in everyone for line in lines if line in arrivals]
    return found, len(lines) * viewers - len(found)


def time_flood(session: Session, name: str, script: str) -> None:
    run = start_run(session.site, name, script)
    wait_until(lambda: session.site.api(f"/runs/{run}")["state"] == "finished", "the flood to end", seconds=180)
    figures = []
    for label, path in (("page", ""), ("output, first viewer", "stream/"), ("later", "stream/"), ("log", "log/")):
        start = time.perf_counter()
        size = len(session.fetch(f"/runs/{run}/{path}"))
        figures.append(f"{label} {(time.perf_counter() - start) * 1000:.0f} ms ({size / 1024:,.0f} KB)")
    print(f"About 10 MB of {name} output: {'; '.join(figures)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60)  # Long enough for every stream to be renewed.
    add_set_up_option(parser)
    options = parser.parse_args()
    with scratch_site(options.postgres) as (site, _):
        site.start()
        session, run = Session(site), start_run(site, "ticker", TICKER)
        found, lost = asyncio.run(delays(session, run, options.viewers, options.seconds))
        site.api(f"/runs/{run}/cancel", {})
        p95 = statistics.quantiles(found, n=20)[-1]
        database = "PostgreSQL" if options.postgres else "SQLite"
        print(
            f"Printed line to {options.viewers} viewers on {database}: median {statistics.median(found):.0f} ms, "
            f"p95 {p95:.0f} ms (target: under {TARGET_MS}), {len(found):,} deliveries, {lost} lost"
        )
        for name, script in FLOODS.items():
            time_flood(session, name, script)
    return int(p95 >= TARGET_MS or lost > 0)


if __name__ == "__main__":
    sys.exit(main())

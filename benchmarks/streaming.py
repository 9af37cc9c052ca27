"""How long a printed line takes to reach 200 viewers, and how quick the run page is at the stored limit of output.

Run it as `python -m benchmarks.streaming [--viewers 200] [--seconds 60]`. It starts a real `countersign serve` on
whichever database and broker the environment selects, so give it a scratch database. A missed target exits 1.
"""

import argparse
import asyncio
import json
import os
import re
import secrets
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.cookiejar import CookieJar
from pathlib import Path
from typing import Any

TARGET_MS = 150
COUNTERSIGN = str(Path(sys.executable).with_name("countersign"))
# About 14 lines a second, out of step with the worker's and the poller's timers. Each holds the time it was printed.
TICKER = 'while sleep 0.067; do echo "printed $EPOCHREALTIME at"; done'
FLOODS = {
    "plain": "seq -f 'line %.0f of a long and rather ordinary build log' 200000",
    "coloured": r"seq -f $'\e[32mPASSED\e[0m tests/test_widget.py::test_case[%.0f]' 190000",
}
_PRINTED = re.compile(rb"printed (\d+)[.,](\d+) at")


class Site:
    def __init__(self, folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port: int = listener.getsockname()[1]
        self.folder, self.url, self.token = folder, f"http://127.0.0.1:{self.port}", ""
        self.env = {**os.environ, "COUNTERSIGN_HOME": str(folder / "home"), "COUNTERSIGN_URL": self.url}
        self.cookies = CookieJar()
        handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        self._opener = urllib.request.build_opener(*handlers)

    @contextmanager
    def serving(self) -> Iterator[None]:
        name, password = f"benchmark-{secrets.token_hex(4)}", secrets.token_hex(16)
        self._command("user", "add", name, "--role", "admin", "--password-stdin", stdin=password)
        self.token = self._command("token", "create", name).strip()
        argv = [COUNTERSIGN, "serve", "--port", str(self.port)]
        with subprocess.Popen(argv, env=self.env, stdout=subprocess.DEVNULL) as server:
            try:
                until(lambda: self.fetch("/sign-in/"))
                csrf = next(cookie.value or "" for cookie in self.cookies)
                form = {"username": name, "password": password, "csrfmiddlewaretoken": csrf}
                self.fetch("/sign-in/", urllib.parse.urlencode(form).encode())
                yield
            finally:
                server.terminate()

    def fetch(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        with self._opener.open(urllib.request.Request(self.url + path, body, headers or {}), timeout=120) as answer:
            return bytes(answer.read())

    def api(self, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        return json.loads(self.fetch(f"/api/v1{path}", data, headers) or "null")

    def start_run(self, name: str, script: str) -> int:
        root = self.folder / name
        root.mkdir()
        (root / "README.md").write_text("## Testing\n\n```bash\nbash print.sh\n```\n")
        (root / "print.sh").write_text(script + "\n")
        identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
        for args in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Print"]):
            subprocess.run(["git", *identity, *args], cwd=root, check=True)
        repository = self.api("/repos", {"url": str(root)})["id"]
        plan = f"/plans/{self.api(f'/repos/{repository}/plans', {})['id']}"
        until(lambda: self.api(plan)["state"] != "reading")
        return int(self.api(f"{plan}/approve", {"digest": self.api(plan)["digest"], "acknowledge": True})["run"])

    def _command(self, *args: str, stdin: str = "") -> str:
        return subprocess.check_output([COUNTERSIGN, *args], env=self.env, input=stdin, text=True)


def until(condition: Callable[[], object], seconds: float = 180) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if condition():
                return
        time.sleep(0.2)
    sys.exit("The site did not get there in time.")


async def view(site: Site, run: int, arrivals: dict[float, float]) -> None:
    """Notes when each line first arrives. HTTP/1.0, so that no chunk header can split a line."""
    cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in site.cookies)
    last_id = b"0"
    while True:  # The server ends each connection after a while, and a browser then resumes.
        reader, writer = await asyncio.open_connection("127.0.0.1", site.port, limit=2**22)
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


async def delays(site: Site, run: int, viewers: int, seconds: float) -> tuple[list[float], int]:
    """In milliseconds, for each line printed once all are watching, and how many lines never reached a viewer."""
    everyone: list[dict[float, float]] = [{} for _ in range(viewers)]
    tasks: list[asyncio.Task[None]] = []
    async with asyncio.timeout(180):
        while group := everyone[len(tasks) : len(tasks) + 5]:  # A few at a time, as people arrive.
            tasks += [asyncio.create_task(view(site, run, arrivals)) for arrivals in group]
            while not all(group):
                await asyncio.sleep(0.01)
    start = time.time()
    await asyncio.sleep(seconds + 3)
    for task in tasks:
        task.cancel()
    lines = {printed for arrivals in everyone for printed in arrivals if start < printed < start + seconds}
    found = [(arrivals[line] - line) * 1000 for arrivals in everyone for line in lines if line in arrivals]
    return found, len(lines) * viewers - len(found)


def time_flood(site: Site, name: str, script: str) -> None:
    run = site.start_run(name, script)
    until(lambda: site.api(f"/runs/{run}")["state"] == "finished")
    figures = []
    for label, path in (("page", ""), ("output, first viewer", "stream/"), ("later", "stream/"), ("log", "log/")):
        start = time.perf_counter()
        size = len(site.fetch(f"/runs/{run}/{path}"))
        figures.append(f"{label} {(time.perf_counter() - start) * 1000:.0f} ms ({size / 1024:,.0f} KB)")
    print(f"About 10 MB of {name} output: {'; '.join(figures)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60)  # Long enough for every stream to be renewed.
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, (site := Site(Path(folder))).serving():
        run = site.start_run("ticker", TICKER)
        found, lost = asyncio.run(delays(site, run, options.viewers, options.seconds))
        site.api(f"/runs/{run}/cancel", {})
        p95 = statistics.quantiles(found, n=20)[-1]
        database = "PostgreSQL" if os.environ.get("COUNTERSIGN_DATABASE_URL") else "SQLite"
        print(
            f"Printed line to {options.viewers} viewers on {database}: median {statistics.median(found):.0f} ms, "
            f"p95 {p95:.0f} ms (target: under {TARGET_MS}), {len(found):,} deliveries, {lost} lost"
        )
        for name, script in FLOODS.items():
            time_flood(site, name, script)
    return int(p95 >= TARGET_MS or lost > 0)


if __name__ == "__main__":
    sys.exit(main())

"""Three workers finish 500 runs on PostgreSQL and Redis, while workers are killed and Redis restarts.

Run it as `python -m benchmarks.chaos [--runs 500]`. It exits 1 if a promise is broken. Every command writes its commit
to a named pipe, so the count of executions doesn't depend on Countersign's own records.
"""

import argparse
import fcntl
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from benchmarks.site import declaring, read_plans, scratch_site
from tests.support.services import Redis
from tests.support.site import Site

REPOSITORIES = 25
FAULT_SECONDS = 12


class Faults(threading.Thread):
    def __init__(self, site: Site, redis: Redis) -> None:
        super().__init__(daemon=True)
        self.site, self.redis = site, redis
        self.done = threading.Event()
        self.killed: list[int] = []
        self.restarts = 0
        self.workers = [self._new_worker(number) for number in range(3)]

    def _new_worker(self, number: int) -> "subprocess.Popen[bytes]":
        """Each has a data folder of its own, as on three machines."""
        worker: subprocess.Popen[bytes] = self.site.start("worker", COUNTERSIGN_HOME=f"{self.site.home}-{number}")
        return worker

    def run(self) -> None:
        chance = random.Random(1)
        while not self.done.wait(FAULT_SECONDS):
            if len(self.killed) < 2 * (self.restarts + 1):
                number = chance.randrange(3)
                self.workers[number].kill()
                self.killed.append(self.workers[number].pid)
                self.workers[number] = self._new_worker(number)
            else:
                self.redis.stop()
                time.sleep(1)
                self.redis.start()
                self.restarts += 1


def approve_runs(site: Site, pipe: Path, count: int) -> dict[int, str]:
    """The commit of each run, by its id. No two have the same commit."""
    commands = [f'echo "$(git rev-parse HEAD) {step}" > {pipe}' for step in (1, 2)]
    sources = [declaring(site, f"small-{number}", *commands) for number in range(REPOSITORIES)]
    repos = [site.register(source) for source in sources]
    commits: dict[int, str] = {}
    while missing := count - len(commits):
        for source in sources[:missing]:
            source.commit(message=f"After {len(commits)} runs")
        commits |= {site.approve(plan): str(plan["commit"]) for plan in read_plans(site, repos[:missing])}
    return commits


def broken_promises(site: Site, commits: dict[int, str], executions: Counter[str], killed: list[int]) -> list[str]:
    events = [json.loads(line) for line in site.run("audit", "export").splitlines()]
    starts = [event["details"] for event in events if event["action"] == "run.started"]
    on_killed = {start["run"] for start in starts if int(start["worker"].split(":")[1]) in killed}
    broken = [f"{line} ran {count} times" for line, count in executions.items() if count > 1]
    if len(starts) != len(commits):
        broken.append(f"{len(starts)} starts for {len(commits)} approvals")
    for pk, commit in commits.items():
        run = site.api(f"/runs/{pk}")
        whole = run["outcome"] == "passed" and all(executions[f"{commit} {step}"] for step in (1, 2))
        if not whole and not (run["state"] == "lost" and pk in on_killed):
            broken.append(f"Run {pk} is {run['state']} and {run['outcome']}: {run.get('error')}")
    site.run("audit", "verify")
    return broken


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    count = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as shown, scratch_site(True, COUNTERSIGN_SANDBOX_PATHS=shown) as (site, redis):
        assert redis
        os.mkfifo(pipe := Path(shown, "executions"))
        reader = os.open(pipe, os.O_RDWR | os.O_NONBLOCK)
        fcntl.fcntl(reader, fcntl.F_SETPIPE_SZ, 2**20)  # It is read only at the end.
        site.start("web")
        site.start("scheduler")
        faults, start = Faults(site, redis), time.monotonic()
        faults.start()
        commits = approve_runs(site, pipe, count)
        ended = [site.wait_for(f"/runs/{pk}", "finished", "lost", "cancelled")["state"] for pk in commits]
        faults.done.set()
        faults.join()
        executions = Counter(os.read(reader, 2**20).decode().splitlines())
        broken = broken_promises(site, commits, executions, faults.killed)
    print(f"{count} runs in {time.monotonic() - start:.0f} s: {dict(Counter(ended))}")
    print(f"{len(faults.killed)} workers were killed, and Redis restarted {faults.restarts} times.")
    print(*broken or ["No command ran twice, no approval was lost, and the audit chain verifies."], sep="\n")
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main())

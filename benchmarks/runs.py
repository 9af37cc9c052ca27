"""From approval to first output, and runs a minute with one worker and with two.

Run it as `python -m benchmarks.runs [--postgres]`. A missed target exits 1.
"""

import argparse
import statistics
import sys
import time

from benchmarks.site import add_set_up_option, declaring, read_plans, scratch_site
from tests.support.site import Site
from tests.support.waiting import wait_until

TARGET_MS = 500


def first_output_ms(site: Site, repo: int) -> float:
    """From sending the approval until the API gives the first line, while the command is still running."""
    plan = site.plan(repo)
    start = time.perf_counter()
    run = site.approve(plan)
    while "first line" not in site.request("GET", f"/api/v1/runs/{run}/output")[1]:
        time.sleep(0.02)
    elapsed = time.perf_counter() - start
    site.wait_for(f"/runs/{run}", "finished")
    return elapsed * 1000


def runs_a_minute(site: Site, repos: list[int]) -> float:
    plans = read_plans(site, repos)
    start = time.perf_counter()
    for run in [site.approve(plan) for plan in plans]:
        assert site.wait_for(f"/runs/{run}", "finished")["outcome"] == "passed"
    return len(plans) * 60 / (time.perf_counter() - start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_set_up_option(parser)
    with scratch_site(parser.parse_args().postgres) as (site, _):
        site.start()
        repo = site.register(declaring(site, "latency", "echo first line; sleep 0.5"))
        first_output_ms(site, repo)  # Mirrors it.
        times = [first_output_ms(site, repo) for _ in range(10)]
        print(f"Approval to first output: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")

        repos = [site.register(declaring(site, f"small-{n}", "echo one", "echo two", "echo three")) for n in range(24)]
        print(f"One worker: {runs_a_minute(site, repos):.0f} runs a minute")
        site.start("worker")
        wait_until(lambda: len(site.api("/workers")["items"]) == 2, "the second worker")
        print(f"Two workers: {runs_a_minute(site, repos):.0f} runs a minute")
    return statistics.median(times) > TARGET_MS


if __name__ == "__main__":
    sys.exit(main())

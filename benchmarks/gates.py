"""How long `countersign gates run` takes: four one-second families, and a fully reused run on 10,000 files."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.repositories import committed, modules
from tests.support.cli import COUNTERSIGN

FAMILIES = ("python-format", "python-lint", "python-types", "python-tests")
ROUNDS = 7


def repository(root: Path, files: int) -> Path:
    phases = {"push": FAMILIES, "ci": FAMILIES}
    manifest = {"schema_version": 1, "families": dict.fromkeys(FAMILIES, ("sleep", "1")), "phases": phases}
    return committed(root, {**modules(files, lines=200), "hard-eng.gates.json": json.dumps(manifest)}).root


def seconds(root: Path, *, reused: bool) -> float:
    argv = [COUNTERSIGN, "gates", "run", "--phase", "push", "--json", *([] if reused else ["--fresh"])]
    env = {**os.environ, "COUNTERSIGN_HOME": str(root.parent / "home")}
    # An installed package has its bytecode, whatever this shell says about writing it.
    env |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(root.parent / "bytecode")}
    began = time.perf_counter()
    done = subprocess.run(argv, cwd=root, env=env, capture_output=True, check=True)
    took = time.perf_counter() - began
    if [family["reused"] for family in json.loads(done.stdout)["families"]] != [reused] * len(FAMILIES):
        raise SystemExit("The run did not use its receipts as expected.")
    return took


def report(name: str, times: list[float], target: float) -> bool:
    median = statistics.median(times)
    print(f"{name}: median {median:.2f} s, {min(times):.2f} to {max(times):.2f} s (target: under {target} s)")
    return median < target


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        small, large = repository(Path(folder, "small"), 10), repository(Path(folder, "large"), 10_000)
        seconds(small, reused=False)  # Writes the bytecode.
        together = report("Four one-second families", [seconds(small, reused=False) for _ in range(ROUNDS)], 1.6)
        print(f"The first run on 10,000 files, with those families: {seconds(large, reused=False):.2f} s")
        reused = report("A fully reused run on 10,000 files", [seconds(large, reused=True) for _ in range(ROUNDS)], 0.5)
    return 0 if together and reused else 1


if __name__ == "__main__":
    sys.exit(main())

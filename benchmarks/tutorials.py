"""Public tutorials, followed as written: how many end well, and how often shown output raises a false alarm.

Run it as `python -m benchmarks.tutorials CLONES [--round N] [--only TEXT] [--run]`, with a git clone of each
repository in CLONES/OWNER+NAME or CLONES/OWNER+NAME/repo. Read the plans that it prints before you add `--run`, which
approves each and runs it in the sandbox. It exits 1 if a target is missed.

`tutorials.jsonl` is model-labelled. A line has a round, a repository, a commit and a page, then each place where the
doc or the project is truly at fault (`fault=`) or the shown output is truly stale (`stale=`). A row that would reach
any host but a package index, or that is a contributor's long check, is not run (`exclude=`). A Python or npm package
that is written in Rust or C is taken from its index (`release`).
"""

import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.clones import Document, arguments, checked_out, countersign, show_steps

ENDING_WELL, FALSE_ALARMS = 0.7, 0.05
SETS_UP = re.compile(
    r"^(?:cd|mkdir|touch|export|source|ls|pwd)\b|\b(?:install|i|add|get|init|new|tidy|venv|virtualenv|version)\b"
)


class Tutorial(NamedTuple):
    round: str
    repo: str
    commit: str
    page: str
    labels: list[str]


class Score(NamedTuple):
    ends_well: bool
    comparisons: int
    false_alarms: int


def score(tutorial: Tutorial, plan: Document, report: Document) -> Score:
    """It ends well if it did more than install, or if its first failure is a true fault and is blamed as one."""
    promising = {row["id"] for row in plan["commands"] if row["shown"] and not row["serves"]}
    ran = [row for row in report["commands"] if row["status"] != "skipped"]
    compared = [row for row in ran if row["status"] == "pass" and row["id"] in promising]
    compared += [row for row in ran if "output-differs" in row["notes"] and row not in compared]
    differing = [row["source"] for row in compared if "output-differs" in row["notes"]]
    false_alarms = [source for source in differing if f"stale={source}" not in tutorial.labels]
    failures = [row for row in ran if row["status"] != "pass"]
    print(f"  {len(ran) - len(failures)} of {len(ran)} passed; {len(compared)} compared; false alarms: {false_alarms}")
    for row in failures:
        print(f"  {row['source']} {row['blame']}: {row['evidence']}")
    if not failures:
        return Score(any(not SETS_UP.search(row["cmd"]) for row in ran), len(compared), len(false_alarms))
    is_true = f"fault={failures[0]['source']}" in tutorial.labels and failures[0]["blame"] in ("doc", "project")
    return Score(is_true, len(compared), len(false_alarms))


def follow(tutorial: Tutorial, clones: Path, *, runs: bool) -> Score:
    print(tutorial.repo, tutorial.page, flush=True)
    with checked_out(tutorial.repo, tutorial.commit, clones) as root:
        excluded = [f"--{label}" for label in tutorial.labels if label.startswith(("exclude=", "release"))]
        options = ("--journey", tutorial.page, "--timeout", "200", *excluded)
        plan = countersign(root, "plan", *options)
        show_steps(plan)
        if not runs or all(row["skip"] for row in plan["commands"]):
            return Score(False, 0, 0)
        return score(tutorial, plan, countersign(root, "check", *options, "--approve", plan["digest"]))


def main() -> int:
    args = arguments(__doc__).parse_args()
    lines = Path(__file__).with_suffix(".jsonl").read_text().splitlines()
    tutorials = [Tutorial(**json.loads(line)) for line in lines]
    chosen = [one for one in tutorials if args.round in (None, one.round) and args.only in one.repo]
    scores = [follow(tutorial, args.clones, runs=args.run) for tutorial in chosen]
    if not args.run:
        return 0
    well, comparisons, false_alarms = (sum(column) for column in zip(Score(False, 0, 0), *scores, strict=True))
    print(f"{well} of {len(scores)} end well; {false_alarms} false alarms in {comparisons} comparisons")
    return int(not scores or well < ENDING_WELL * len(scores) or false_alarms > FALSE_ALARMS * comparisons)


if __name__ == "__main__":
    sys.exit(main())

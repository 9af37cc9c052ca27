"""The best journey of public repositories: whether it takes the right steps, and whether its blame is true.

Run it as `python -m benchmarks.public_repositories CLONES [--list FILE] [--round N] [--only TEXT] [--run]`. Read the
plans that it prints before you add `--run`, which approves each and runs it in the sandbox. It exits 1 if a target is
missed.

The list is model-labelled, and names rows as FILE:LINE. `needs` are the steps to take in that order, each with its
alternatives, and `never` are rows to leave out. A row in `exclude` is not run.

`--list benchmarks/public_verdicts.json --run` scores verdicts. There, `outcome` is what a newcomer would find in the
checkout, and `causes` gives the true blame of each row that fails by itself. A repository without an outcome is counted
apart: it needs a host or a package that was out of reach when it was labelled.
"""

import json
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.clones import Document, arguments, checked_out, countersign, show_steps

AGREEING, TRUE_VERDICTS, RIGHT_BLAMES, FALSELY_ACCUSED = 0.85, 0.8, 0.9, 0.05
ACCUSATIONS = ("doc", "project")


@dataclass
class Labels:
    repo: str
    commit: str
    round: int = 0
    needs: list[list[str]] = field(default_factory=list)
    never: list[str] = field(default_factory=list)
    outcome: str = ""
    causes: dict[str, str] = field(default_factory=dict)
    exclude: list[str] = field(default_factory=list)


def disagreement(labels: Labels, plan: Document) -> str | None:
    steps = [row["source"] for row in plan["commands"] if row["skip"] is None]
    rest = iter(steps)
    for places in labels.needs:
        if not any(step in places for step in rest):
            return f"{' or '.join(places)} is missing or out of order"
    if unwanted := [step for step in steps if step in labels.never]:
        return f"it takes {', '.join(unwanted)}"
    return None


def score_the_run(labels: Labels, report: Document) -> Counter[str]:
    print(f"  {report['outcome']}, checked {report['checked']}")
    counts: Counter[str] = Counter()
    for row in report["commands"]:
        if row["status"] in ("fail", "timeout") and (row["blame"] != "earlier" or row["source"] in labels.causes):
            cause = labels.causes.get(row["source"], "unlabelled")
            print(f"  {row['source']} {row['blame']} ({row['rule']}), truly {cause}: {row['evidence']}")
            counts.update({"failures": 1, "blamed rightly": int(row["blame"] == cause)})
            if row["blame"] in ACCUSATIONS and cause not in ACCUSATIONS:
                counts["accused falsely"] = 1
    if (report["outcome"], report["checked"]) == (labels.outcome, "checkout") and not counts["accused falsely"]:
        counts["true verdicts"] = 1
    return counts


def score(labels: Labels, clones: Path, timeout: str | None, *, runs: bool) -> Counter[str]:
    print(labels.repo, flush=True)
    options = ["--journey", "best"]
    if timeout:
        options += ["--timeout", timeout]
    with checked_out(labels.repo, labels.commit, clones) as root:
        plan = countersign(root, "plan", *options)
        show_steps(plan)
        counts = Counter(agree=1)
        if fault := disagreement(labels, plan):
            print(f"  DISAGREES: {fault}")
            counts = Counter(disagree=1)
        counts["verdicts wanted"] = int(runs and bool(labels.outcome))
        if runs and labels.exclude:
            options += [f"--exclude={place}" for place in labels.exclude]
            plan = countersign(root, "plan", *options)
        if runs and any(row["skip"] is None for row in plan["commands"]):
            counts += score_the_run(labels, countersign(root, "check", *options, "--approve", plan["digest"]))
    return counts


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--list", type=Path, default=Path(__file__).with_suffix(".json"))
    parser.add_argument("--timeout", help="seconds for each step, in place of the default")
    args = parser.parse_args()
    listed = [Labels(**entry) for entry in json.loads(args.list.read_text())]
    chosen = [one for one in listed if args.round in (None, str(one.round)) and args.only in one.repo]
    total = sum((score(one, args.clones, args.timeout, runs=args.run) for one in chosen), Counter[str]())
    print(f"Of {len(chosen)} repositories:", "; ".join(f"{name}: {count}" for name, count in sorted(total.items())))
    targets = (
        total["agree"] >= AGREEING * len(chosen),
        total["true verdicts"] >= TRUE_VERDICTS * total["verdicts wanted"],
        total["blamed rightly"] >= RIGHT_BLAMES * total["failures"],
        total["accused falsely"] <= FALSELY_ACCUSED * len(chosen),
    )
    return int(not chosen or not all(targets))


if __name__ == "__main__":
    sys.exit(main())

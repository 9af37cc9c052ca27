"""Every lane over one change."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checks.preflight.files import ChangedFile
from checks.preflight.findings import CannotDecide, Finding, Report, Undecided
from checks.preflight.lane import Context, Lane
from checks.preflight.lanes import LANES
from checks.preflight.programs import WORKERS, ShellCheck
from checks.preflight.scopes import Change, commit_change

_SHOWN_CHARACTERS = 500


def check_commit(repository: Path, commit: str, base: str) -> Report:
    """Check `commit` against its merge base with `base`. The repository may be bare. Safe in any thread."""
    return check(commit_change(repository, commit, base))


def check(change: Change) -> Report:
    # The lanes that wait for ShellCheck go last, so that the others work while it does.
    lanes = sorted(LANES, key=lambda lane: lane.uses_shellcheck)
    work = [(lane, file) for lane in lanes for file in change.files if lane.applies_to(file)]
    findings: set[Finding] = set()
    undecided: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for path, reason in change.unread.items():
        undecided["all", reason].append(path)
    pool = ThreadPoolExecutor(WORKERS)
    try:
        scripts = {file.path: file for lane, file in work if lane.uses_shellcheck}
        context = Context(change.tree, ShellCheck(list(scripts.values()), pool))
        for lane, file in work:
            try:
                for line, message in lane.check(file, context):
                    findings.add(_finding(lane, file, line, message))
            except CannotDecide as why:
                undecided[lane.name, str(why)].append(file.path)
    finally:
        pool.shutdown(cancel_futures=True)
    silent = sorted(Undecided(lane, reason, tuple(sorted(paths))) for (lane, reason), paths in undecided.items())
    return Report(change.base, len(change.files), tuple(sorted(findings)), tuple(silent))


def _finding(lane: Lane, file: ChangedFile, line: int, message: str) -> Finding:
    text = file.lines[line - 1] if 0 < line <= len(file.lines) else ""
    return Finding(file.path, line, lane.name, _shortened(" ".join(message.split())), _shortened(text))


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"

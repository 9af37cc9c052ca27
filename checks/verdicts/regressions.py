"""How a command's result differs from its previous one, ignoring what differs between any two runs."""

import re
from collections import Counter
from collections.abc import Iterator

from checks.model.results import Attempt, Note, Previous
from checks.terminal import plain
from checks.text.durations import duration

_SLOWER_TIMES, _SLOWER_MS = 1.5, 1000
_SAMPLE = 2000  # Lines compared at each end of a long output.
_LONGEST_LINE = 500
_VARYING = re.compile(
    "|".join(
        (
            r"(?<![\w.])/(?:var/|sandbox/)?tmp/\S*",  # Temporary paths.
            r"(?<!\S)\S*/(?:workspaces|\.cache|_logs|_cacache)/\S*",
            r"\btmp[\w-]{6,}",
            r"\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d[:_]\d\d\S*)?|\b\d\d/\w{3}/\d{4}",  # Dates and times.
            r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b,?|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d\d?\b",
            r"\b\d+:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AP]M)?|\b1\d{9}(?:\d{3}){0,3}(?:\.\d+)?\b",
            r" ?\(?\b(?:\d+m ?)?\d+(?:[.,]\d+)? ?(?:[nµum]?s|secs?|seconds?|milliseconds?|mins?|minutes?|m)\b\)?",
            r"\bduration_ms:? [\d.]+|\b[\d.]+ ?(?:[kKMG]i?B|it)/s",
            r"\b0x[0-9a-f]{6,}\b|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=\d*[a-f])[0-9a-f]{12,}\b",
            r"(?i:\b(?:pid|port|\w*seed)\b\W{1,3}\d+)|\(node:\d+\)|(?:localhost|127\.0\.0\.1):\d+",
        )
    )
)
_ERROR = re.compile(r"(?i)error|warn|fail|fatal|deprecat|exception|denied|cannot")


def regressions(attempt: Attempt, previous: Previous) -> Iterator[Note]:
    # A run that failed stopped early, so neither its time nor its output is a fair yardstick.
    if attempt.exit == 0 and not previous.success:
        return
    now, before = attempt.duration_ms, previous.duration_ms
    if previous.success and now > before * _SLOWER_TIMES and now - before > _SLOWER_MS:
        yield Note("slower", f"It took {duration(now)}, against {duration(before)} last time.")
    if added := _only_in(attempt.stderr, previous.stderr):
        line = next(filter(_ERROR.search, added), added[0])
        yield Note("new-errors", f"Its stderr has lines that it didn't last time, such as `{line}`")
    added = _only_in(attempt.stdout, previous.stdout)
    if added:
        yield Note("output-changed", f"Its output has changed since last time, and now has `{added[0]}`")
    elif removed := _only_in(previous.stdout, attempt.stdout):
        yield Note("output-changed", f"Its output has changed since last time, and no longer has `{removed[0]}`")


def _only_in(output: str, other: str) -> list[str]:
    """Order is ignored, since parallel jobs finish in any."""
    if output == other:
        return []
    known = Counter(map(_steady, _lines(other)))
    added = []
    for line in _lines(output):
        steady = _steady(line)
        known[steady] -= 1
        if known[steady] < 0:
            added.append(line[:200])
    return added


def _lines(output: str) -> list[str]:
    lines = output.split("\n")
    sample = lines if len(lines) <= 2 * _SAMPLE else lines[:_SAMPLE] + lines[-_SAMPLE:]
    return [line.strip()[:_LONGEST_LINE] for line in plain("\n".join(sample)).split("\n") if line.strip()]


def _steady(line: str) -> str:
    """Rules of dashes and columns of spaces stretch with the figures between them."""
    return re.sub(r"([ =_.-])\1+", r"\1", _VARYING.sub("", line))

"""The words and looks of healths, streaks and marks."""

from dashboard.pages.statuses import LOOKS
from dashboard.trends.health import Health
from dashboard.trends.marks import Mark
from dashboard.trends.models import Track

# Each borrows its tone and shape from an entry of `statuses.LOOKS`.
STATES: dict[str, tuple[str, str]] = {
    Health.FAILING: ("fail", Health.FAILING.label),
    Health.UNTICKED: ("warning", Health.UNTICKED.label),
    Health.KNOWN: ("warning", Health.KNOWN.label),
    Health.RUNNER: ("inconclusive", Health.RUNNER.label),
    Health.INCONCLUSIVE: ("inconclusive", Health.INCONCLUSIVE.label),
    Health.NOTHING: ("neutral", Health.NOTHING.label),
    Health.STALE: ("expired", Health.STALE.label),
    Health.NEVER: ("neutral", Health.NEVER.label),
    Health.PASSED: ("pass", Health.PASSED.label),
    "doc": ("doc", LOOKS["doc"].label),
    "project": ("project", LOOKS["project"].label),
    "passing": ("pass", "Passing"),
    "not-checked": ("neutral", "Not checked"),
    "edited": ("neutral", "Edited"),
    "removed": ("neutral", "Removed"),
    "fixed": ("pass", "Fixed"),
}
RESULT_MARKS: dict[Mark, str] = {
    "pass": "passed",
    "fail": "failed",
    "apart": "not counted",
    "unreached": "not reached",
    "unticked": "not ticked",
}
RUN_MARKS: dict[Mark, str] = {**RESULT_MARKS, "unreached": "incomplete", "unticked": "a failure is no longer checked"}
MARK_TONES: dict[Mark, str] = {
    "pass": "good",
    "fail": "bad",
    "apart": "warn",
    "unreached": "neutral",
    "unticked": "neutral",
}


def headline_of(track: Track) -> str:
    """A key of STATES. A failure says whose fault it is, where its run could tell."""
    health = track.health
    blamed = health == Health.FAILING and track.run and track.run.outcome in ("doc", "project")
    return track.run.outcome if blamed and track.run else health

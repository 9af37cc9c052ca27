"""A stretch of a track's runs, and what each command did in them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, Max, Min, QuerySet

from checks.model.journeys import DECLARED
from dashboard.runs.models import Result, Run
from dashboard.trends.marks import DECISIVE_RESULTS, NO_STEPS, Mark, mark_of, mark_of_run, tells
from dashboard.trends.models import Streak, Track

WINDOW = 30


@dataclass(frozen=True)
class Point:
    """A run in a chart. Its four counts add up to its total."""

    run: Run
    mark: Mark
    passed: int
    failed: int
    apart: int  # Results that say nothing of the repository.
    skipped: int


class Cell(NamedTuple):
    mark: Mark
    position: int
    line: int


def points(runs: Sequence[Run]) -> list[Point]:
    failures = Result.objects.filter(
        DECISIVE_RESULTS, run__in=[run.pk for run in runs if run.failed and not run.outdated]
    )
    own = Counter(dict(failures.exclude(status=Result.Status.PASS).values_list("run").annotate(Count("pk")).order_by()))
    return [_point(run, own[run.pk]) for run in runs]


def window(track: Track, before: int = 0) -> tuple[list[Point], int | None]:
    """The last runs before that id, oldest first, and the `before` for older ones if there are any."""
    runs = list((track.ended_runs().filter(pk__lt=before) if before else track.ended_runs())[: WINDOW + 1])
    return points(runs[:WINDOW][::-1]), runs[WINDOW - 1].pk if runs[WINDOW:] else None


def commands_in(runs: Sequence[Run]) -> QuerySet[Result, int]:
    """Their ids: the last run's in the order of its docs, and then those that have gone."""
    no_steps = NO_STEPS if runs[0].journey == DECLARED else (*NO_STEPS, "denylisted")
    steps = Result.objects.filter(run__in=runs).exclude(skip__in=no_steps)
    results = steps.values("command").annotate(newest=Max("run"), row=Min("position"))
    return results.order_by("-newest", "row", "command").values_list("command", flat=True)


def cells(runs: Sequence[Run], command_ids: Sequence[int]) -> dict[int, dict[int, Cell]]:
    """By command id and run id."""
    telling = {run.pk: tells(run) and not run.outdated for run in runs}
    found: dict[int, dict[int, Cell]] = {pk: {} for pk in command_ids}
    results = Result.objects.filter(run__in=runs, command__in=command_ids).order_by()
    for command, run, status, blame, skip, position, line in results.values_list(
        "command", "run", "status", "blame", "skip", "position", "line"
    ):
        found[command][run] = Cell(mark_of(status, blame, skip, telling=telling[run]), position, line)
    return found


def needing_attention(track: Track) -> QuerySet[Streak]:
    """Failures, ticked or not, and what lately turned or flaked."""
    streaks = track.streaks.unresolved() | track.streaks.news() | track.streaks.flaky()
    return streaks.select_related("command", "first", "before").order_by("-failing", "place", "-first", "pk")


def _point(run: Run, own_failures: int) -> Point:
    passed = run.passed if tells(run) and not run.outdated else 0
    apart = run.passed + run.failed - passed - own_failures
    return Point(run, mark_of_run(run, own_failures), passed, own_failures, apart, run.skipped)

"""One track's trend, for any repository tab.

Pass `trend=trend_of(request, track)` to a template that includes "trends/head.html" in its head
and "trends/trend.html" in its body. The charts and the grid can be included alone: "trends/charts.html" and
"trends/grid.html", where `trend.points` is not empty.
"""

from dataclasses import dataclass, field
from typing import Any

from django.core.paginator import Page
from django.http import HttpRequest

from dashboard.pages.paging import page_of, whole_number
from dashboard.pages.trends.charts import Chart, Timing, duration_chart, results_chart
from dashboard.pages.trends.grid import GridRow, grid_rows
from dashboard.repos.models import Repository
from dashboard.stored import storable
from dashboard.trends import windows
from dashboard.trends.models import Streak, Track

_BRANCHES, _ATTENTION, _ROWS = 50, 8, 40


@dataclass
class Trend:
    track: Track  # Unsaved where no run has ended.
    branches: list[str]  # Those to choose from, the repository's own first.
    attention: list[Streak] = field(default_factory=list)
    more_attention: int = 0
    points: list[windows.Point] = field(default_factory=list)
    older: int | None = None  # Pass it as `before` for the runs before these.
    results: Chart | None = None
    durations: Chart | None = None
    page: Page[Any] | None = None
    rows: list[GridRow] = field(default_factory=list)


def asked_branch(request: HttpRequest, repository: Repository) -> str:
    return storable(request.GET.get("branch", "").strip()) or repository.branch


def asked_track(request: HttpRequest, repository: Repository) -> Track:
    phase, journey = (storable(request.GET.get(name, "")) for name in ("phase", "journey"))
    return Track.find(repository, asked_branch(request, repository), phase, journey)


def trend_of(request: HttpRequest, track: Track) -> Trend:
    """The request's `before` (a run's id) and `page` (of the grid) say which part."""
    repository = track.repository
    tracks = repository.tracks.filter(phase=track.phase, journey=track.journey)
    newest = tracks.order_by("-pk").values_list("branch", flat=True)[:_BRANCHES]
    branches = [name for name in dict.fromkeys([repository.branch, *sorted({track.branch, *newest})]) if name]
    trend = Trend(track, branches)
    if track.pk:
        attention = windows.needing_attention(trend.track)
        trend.attention = list(attention[:_ATTENTION])
        if len(trend.attention) == _ATTENTION:
            trend.more_attention = attention.count() - _ATTENTION
        trend.points, trend.older = windows.window(trend.track, whole_number(request.GET.get("before")))
    if trend.points:
        runs = [point.run for point in trend.points]
        trend.results = results_chart(trend.points)
        trend.durations = duration_chart(
            [Timing(one.run.pk, one.mark, one.run.duration_ms, one.run.ended_at) for one in trend.points]
        )
        trend.page = page_of(request, list(windows.commands_in(runs)), _ROWS)
        trend.rows = grid_rows(trend.track, runs, list(trend.page))
    return trend

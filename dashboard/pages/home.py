"""The home page: every repository that this person can see, worst first, and what has lately changed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, OuterRef, Q, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.pages.access import visible_repositories
from dashboard.pages.paging import page_of, whole_number
from dashboard.repos.models import Group, Repository
from dashboard.runs.models import Plan, Run
from dashboard.stored import storable
from dashboard.trends.health import Health
from dashboard.trends.models import Streak, Track
from dashboard.trends.newcomers import Stop, stops_on, times_of
from dashboard.trends.ranking import Ranked, newest_first, news, ranked, turned

_ROWS_A_PAGE, _NEWS_A_CARD = 20, 3
_OPEN_PLANS = (Plan.State.READING, Plan.State.WAITING, Plan.State.FAILED)
TURNS = {"broken": "Newly broken", "fixed": "Newly fixed", "dropped": "No longer checked"}


@dataclass(frozen=True)
class Tile:
    label: str
    tone: str
    healths: tuple[Health, ...]
    takes_stale: bool = False  # Whatever their health.

    def holds(self, entry: Ranked) -> bool:
        return entry.health in self.healths or (self.takes_stale and entry.stale)


TILES = {
    "failing": Tile("Failing", "bad", (Health.FAILING, Health.KNOWN, Health.UNTICKED)),
    "unclear": Tile("Inconclusive", "warn", (Health.RUNNER, Health.INCONCLUSIVE, Health.CONCERNS)),
    "stale": Tile("Not checked lately", "neutral", (Health.NOTHING,), takes_stale=True),
    "passing": Tile("Passing", "good", (Health.PASSED,)),
}


@dataclass(frozen=True)
class Row:
    repository: Repository
    track: Track | None
    turns: Counter[str]
    live: Run | None
    plan: Plan | None
    stuck: Stop | None
    takes_ms: int | None
    flaky: int


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    query, show = storable(request.GET.get("q", "").strip()), request.GET.get("show", "")
    repositories = visible_repositories(request)
    if query:
        repositories = repositories.filter(Q(name__icontains=query) | Q(url__icontains=query))
    groups = Group.objects.filter(pk__in=visible_repositories(request).values("group"))
    if group := whole_number(request.GET.get("group")):
        repositories = repositories.filter(group=group)
    found = ranked(repositories)
    page = page_of(request, list(filter(TILES[show].holds, found)) if show in TILES else found, size=_ROWS_A_PAGE)
    turns = news(repositories, _NEWS_A_CARD) if show not in TILES and page.number == 1 else []
    context = {
        "query": query,
        "groups": groups,
        "group": group,
        "show": show if show in TILES else "",
        "total": len(found),
        "tiles": [(name, tile, sum(map(tile.holds, found))) for name, tile in TILES.items()],
        "news": [(TURNS[turn.turn], turn) for turn in turns if turn.count],
        "page": page,
        "rows": _rows(list(page)),
    }
    return render(request, "home.html", context)


@require_safe
def changes(request: HttpRequest) -> HttpResponse:
    turn = request.GET.get("turn", "")
    turn = turn if turn in TURNS else Streak.Turn.BROKEN
    streaks = newest_first(turned(visible_repositories(request)).filter(turn=turn))
    page = page_of(request, streaks.select_related("first", "before"))
    return render(request, "trends/changes.html", {"turns": TURNS, "turn": turn, "heading": TURNS[turn], "page": page})


def _rows(shown: Sequence[Ranked]) -> list[Row]:
    ids, track_ids = [at.repository_id for at in shown], [at.track_id for at in shown if at.track_id]
    repositories = Repository.objects.only("name", "url", "restricted").in_bulk(ids)
    live = Run.objects.filter(repository__in=ids, state__in=Run.LIVE).only("repository", "state").order_by("state")
    runs, plans = {run.repository_id: run for run in live}, _open_plans(ids)
    tracks = Track.objects.select_related("run").in_bulk(track_ids)
    stops, times = stops_on(list(tracks.values())), times_of(list(tracks.values()))
    streaks = Streak.objects.filter(track__in=track_ids)
    flaky = dict(streaks.flaky().values_list("track").annotate(Count("pk")))
    turns: dict[int, Counter[str]] = defaultdict(Counter)
    for track_id, turn in streaks.news().values_list("track", "turn"):
        turns[track_id][turn] += 1

    def row(pk: int, track_id: int) -> Row:
        return Row(
            repository=repositories[pk],
            track=tracks.get(track_id),
            turns=turns[track_id],
            live=runs.get(pk),
            plan=plans.get(pk),
            stuck=stops.get(track_id),
            takes_ms=times.get(track_id),
            flaky=flaky.get(track_id, 0),
        )

    # A repository may have been removed since it was ranked.
    return [row(at.repository_id, at.track_id or 0) for at in shown if at.repository_id in repositories]


def _open_plans(repository_ids: Sequence[int]) -> dict[int, Plan]:
    """By repository: its newest plan, if that needs attention."""
    of_each = Plan.objects.filter(repository=OuterRef("pk"), pull_request=None).order_by("-pk").values("pk")[:1]
    ids = Repository.objects.filter(pk__in=repository_ids).values(plan=Subquery(of_each))
    newest = Plan.objects.filter(pk__in=ids).only("repository", "state", "expires_at")
    return {plan.repository_id: plan for plan in newest if plan.current_state in _OPEN_PLANS}

"""Every repository at a glance: its worst track on its own branch, and what has lately changed there."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, F, QuerySet
from django.utils import timezone

from dashboard.repos.models import Repository
from dashboard.runs.models import Plan
from dashboard.trends.health import RANKS, Health, health_at, is_stale
from dashboard.trends.models import Streak, StreakQuerySet, Track


class Glance(NamedTuple):
    repository_id: int
    track_id: int | None = None
    health: Health = Health.NEVER
    checked_at: datetime | None = None
    stale: bool = True


@dataclass(frozen=True)
class News:
    turn: str
    count: int
    latest: list[Streak]


def glances(repositories: QuerySet[Repository]) -> list[Glance]:
    """Worst first, and then by name. Of equally healthy tracks, the docs speak for the repository."""
    now = timezone.now()
    tracks = Track.objects.filter(repository__in=repositories, branch=F("repository__branch")).exclude(run=None)
    worst: dict[int, Glance] = {}
    for repository_id, pk, kind, last_health, known_until, checked_at in tracks.values_list(
        "repository", "pk", "kind", "last_health", "known_until", "checked_at"
    ):
        health, other = health_at(now, last_health, known_until, checked_at), worst.get(repository_id)
        if other is None or RANKS[health] < RANKS[other.health] + (kind == Plan.Kind.DOCS):
            worst[repository_id] = Glance(repository_id, pk, health, checked_at, is_stale(now, checked_at))
    by_name = (worst.get(pk) or Glance(pk) for pk in repositories.values_list("pk", flat=True))
    return sorted(by_name, key=lambda glance: RANKS[glance.health])


def turned(repositories: QuerySet[Repository]) -> StreakQuerySet:
    """The streaks that lately turned on the repositories' own branches."""
    return Streak.objects.news().filter(
        track__repository__in=repositories, track__branch=F("track__repository__branch")
    )


def newest_first(streaks: QuerySet[Streak]) -> QuerySet[Streak]:
    related = streaks.select_related("command", "track__repository", "first", "before")
    return related.defer("track__recent").order_by("-turned_at", "pk")


def news(repositories: QuerySet[Repository], most: int) -> list[News]:
    streaks = turned(repositories)
    counts = dict(streaks.values_list("turn").annotate(Count("pk")))
    return [
        News(turn, counts.get(turn, 0), list(newest_first(streaks.filter(turn=turn))[:most]))
        for turn in Streak.Turn.values
    ]

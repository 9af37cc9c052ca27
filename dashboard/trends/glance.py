"""Every repository at a glance: its worst track on its own branch, and what has lately changed there."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet
from django.utils import timezone

from dashboard.repos.models import Repository
from dashboard.runs.models import Plan
from dashboard.trends.health import RANKS, Health, health_now, stale_before
from dashboard.trends.models import Streak, StreakQuerySet, Track


class Glance(NamedTuple):
    repository_id: int
    track_id: int | None = None
    health: Health = Health.NEVER
    stale: bool = True


@dataclass(frozen=True)
class News:
    turn: str
    count: int
    latest: list[Streak]


def glances(repositories: QuerySet[Repository]) -> list[Glance]:
    """Worst first, and then by name. Of equally healthy tracks, the docs speak for the repository."""
    tracks = Track.objects.filter(repository__in=repositories, branch=F("repository__branch")).exclude(run=None)
    # The database compares the times, since parsing thousands of them is slow.
    tracks = tracks.annotate(
        expired=ExpressionWrapper(Q(known_until__lte=timezone.now()), BooleanField()),
        fresh=ExpressionWrapper(Q(checked_at__gte=stale_before()), BooleanField()),
    )
    worst: dict[int, Glance] = {}
    for repository_id, pk, kind, last_health, expired, fresh in tracks.values_list(
        "repository", "pk", "kind", "last_health", "expired", "fresh"
    ):
        health, other = health_now(last_health, bool(expired), not fresh), worst.get(repository_id)
        if other is None or (RANKS[health], kind != Plan.Kind.DOCS) < (RANKS[other.health], True):
            worst[repository_id] = Glance(repository_id, pk, health, not fresh)
    by_name = (worst.get(pk) or Glance(pk) for pk in repositories.values_list("pk", flat=True))
    return sorted(by_name, key=lambda glance: RANKS[glance.health])


def turned(repositories: QuerySet[Repository]) -> StreakQuerySet:
    """The streaks that lately turned on the repositories' own branches."""
    return Streak.objects.news().filter(
        track__repository__in=repositories, track__branch=F("track__repository__branch")
    )


def newest_first(streaks: QuerySet[Streak]) -> QuerySet[Streak]:
    return streaks.select_related("command", "track__repository").defer("track__recent").order_by("-turned_at", "pk")


def news(repositories: QuerySet[Repository], most: int) -> list[News]:
    """The `most` latest of each turn."""
    ids: dict[str, list[int]] = {turn: [] for turn in Streak.Turn.values}
    for pk, turn in newest_first(turned(repositories)).values_list("pk", "turn"):
        ids[turn].append(pk)
    latest = list(newest_first(Streak.objects.filter(pk__in=[pk for pks in ids.values() for pk in pks[:most]])))
    return [News(turn, len(pks), [one for one in latest if one.turn == turn]) for turn, pks in ids.items()]

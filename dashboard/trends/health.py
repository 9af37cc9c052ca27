"""Where a repository stands on one branch, in a word."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import models

NEWS = timedelta(days=7)  # How long a turn counts as new.


class Health(models.TextChoices):
    """Worst first."""

    FAILING = "failing", "Failing"
    UNTICKED = "no-longer-checked", "No longer checked"
    KNOWN = "known", "Known failure"
    RUNNER = "runner", "Runner's fault"
    INCONCLUSIVE = "inconclusive", "Inconclusive"
    NOTHING = "nothing-checked", "Nothing checked"
    STALE = "stale", "Not checked lately"
    NEVER = "never-checked", "Never checked"
    PASSED = "passed", "Passed"


RANKS = {health: rank for rank, health in enumerate(Health)}


def health_at(now: datetime, last_health: str, known_until: datetime | None, checked_at: datetime | None) -> Health:
    """What time has made of a track's health since its last run. Nothing is scheduled: marks expire on reading."""
    if last_health in (Health.KNOWN, Health.UNTICKED):
        return Health.FAILING if known_until and known_until <= now else Health(last_health)
    return Health.STALE if last_health == Health.PASSED and is_stale(now, checked_at) else Health(last_health)


def is_stale(now: datetime, checked_at: datetime | None) -> bool:
    return checked_at is None or checked_at < now - timedelta(days=settings.STALE_DAYS)

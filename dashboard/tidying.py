"""What a worker clears out of its data folder, now and then."""

import logging
from collections.abc import Callable
from functools import partial

from django.db.models import Q

from checks.errors import CountersignError
from checks.surface.running import sweep
from dashboard.preflights.models import Preflight
from dashboard.repos.git_access import remove_stale_keys
from dashboard.repos.mirrors import Mirror, remove_unused_mirrors
from dashboard.repos.models import Repository
from dashboard.runs.models import Plan, Run

logger = logging.getLogger(__name__)


def tidy() -> None:
    for chore in (sweep, remove_unused_mirrors, remove_stale_keys):
        _try(chore)
    for repository in Repository.objects.all():
        _try(partial(Mirror(repository).keep_only, partial(_may_be_used, repository)))


def _try(chore: Callable[[], object]) -> None:
    """A damaged mirror or a full disk must stop neither the other chores, nor a worker from starting."""
    try:
        chore()
    except (CountersignError, OSError) as error:
        logger.warning("The data folder could not be tidied: %s", error)


def _may_be_used(repository: Repository, commit: str) -> bool:
    """A reading or a preflight names its commit only at its end. Plans are asked before the runs that they become."""
    plans = repository.plans.filter(Q(state=Plan.State.READING) | Q(state=Plan.State.WAITING, commit=commit))
    preflights = Preflight.in_state(Preflight.CLAIMED).filter(repository=repository)
    runs = repository.runs.filter(state__in=Run.LIVE, commit=commit)
    return plans.exists() or preflights.exists() or runs.exists()

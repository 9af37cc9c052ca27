"""The scheduler's duties to preflights. Checking changes nothing, so one that was lost is simply done again."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from dashboard.preflights import ending
from dashboard.preflights.models import Preflight
from dashboard.preflights.requesting import send_preflight
from dashboard.runs.models import Worker
from dashboard.runs.models.workers import silent_since
from dashboard.runs.records import SCHEDULER

MOST_ATTEMPTS = 3  # A change that kills its worker must not go on to kill every other.
_LOST = f"Its worker stopped answering, {MOST_ATTEMPTS} times in a row. Look at the worker's log, then try again."


def requeue_silent_preflights() -> None:
    silent = Preflight.objects.filter(state=Preflight.State.CHECKING, heartbeat_at__lt=silent_since())
    for preflight in silent.select_related("repository"):
        if preflight.attempts < MOST_ATTEMPTS:
            silent.filter(pk=preflight.pk).update(state=Preflight.State.QUEUED, sent_at=None)
        else:
            ending.fail(SCHEDULER, preflight, _LOST)


def resend_stale_preflights() -> None:
    """Only the oldest few that a live worker could take, so that a backlog is not sent over and over."""
    labels = {label for worker in Worker.objects.live() for label in ("", *worker.labels)}
    queued = Preflight.objects.filter(state=Preflight.State.QUEUED, worker_label__in=labels).order_by("pk")
    stale = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - timedelta(seconds=settings.LOST_SECONDS / 3))
    for preflight in queued.filter(stale, pk__in=list(queued.values_list("pk", flat=True)[:100])):
        if not send_preflight(preflight):
            return

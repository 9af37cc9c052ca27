"""The life of a plan's reading, a run or a preflight: send, claim, heartbeat, resend and give up.

The database is the truth. A message is only an id, and may be lost, repeated or forged.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db import OperationalError, connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from checks.errors import CountersignError
from dashboard import celery
from dashboard.repos.turns import HostIsBusy
from dashboard.runs.models import Worker
from dashboard.runs.models.jobs import Job
from dashboard.runs.models.workers import silent_since
from dashboard.runs.worker.heartbeat import every, outlast_outage
from dashboard.runs.worker.presence import Presence, Stopping, raise_if_stopping

J = TypeVar("J", bound=Job)
logger = logging.getLogger(__name__)
KILLS_WORKERS = (
    f"Its worker stopped answering, {Job.RETRIES + 1} times in a row. Look at the worker's log, then try again."
)
_RESENT_AT_ONCE = 100  # Enough to keep the workers busy, and a long backlog is not sent over and over.


def send(job: Job) -> bool:
    """Whether the broker took it. If not, `resend_stale` tries again."""
    sent = celery.send(job.TASK, job.pk, job.queue)
    if sent:
        job.in_state(job.UNCLAIMED).filter(pk=job.pk).update(sent_at=timezone.now())
    return sent


def claim(kind: type[J], pk: int, presence: Presence, **fields: object) -> J | None:
    """The job, now this worker's, or None. One conditional UPDATE decides, so a second delivery gets nothing."""
    with transaction.atomic():
        wanted = kind.claimable_by(presence.offer).filter(pk=pk)
        if wanted.update(state=kind.CLAIMED, heartbeat_at=timezone.now(), attempts=F("attempts") + 1, **fields):
            return kind.in_state(kind.CLAIMED).select_related("repository").get(pk=pk)
    return None


@contextmanager
def working_on(job: J, fail: Callable[[J, str], None]) -> Iterator[None]:
    """For a claimed job that can be done again: send heartbeats, and hand it back or fail it if it breaks off."""
    try:
        with every(settings.LOST_SECONDS / 4, lambda: _beat(job)):
            yield
    except Stopping:
        _hand_back(job, sent_at=None)
    except HostIsBusy:  # `resend_stale` offers it again, after a pause.
        _hand_back(job, sent_at=timezone.now())
    except OperationalError:  # The database's trouble, not the repository's.
        if connection.is_usable():  # It may refuse every time, so `recover_silent` counts the tries.
            job.claim().update(heartbeat_at=silent_since())
        else:
            with suppress(Stopping):
                outlast_outage(lambda: _hand_back(job, sent_at=None), raise_if_stopping)
    except Exception as fault:
        fail(job, cause_of(fault, job))


def _beat(job: Job) -> None:
    job.claim().update(heartbeat_at=timezone.now())
    connection.close()  # Any number of jobs may be waiting on slow fetches, and the pool is small.


def _hand_back(job: Job, sent_at: datetime | None) -> None:
    """It uses up no attempt."""
    job.claim().update(state=job.UNCLAIMED, heartbeat_at=None, sent_at=sent_at, attempts=F("attempts") - 1)


def cause_of(fault: Exception, job: Job) -> str:
    """Why a job broke off, for the person who asked for it."""
    if isinstance(fault, CountersignError):
        return str(fault)
    if isinstance(fault, OSError):
        return f"The worker could not do its part: {fault}. Check its disk and data folder."
    logger.error("%s broke off", job, exc_info=fault)
    return "Countersign met a bug of its own. The worker's log has the details."


def resend_stale(kind: type[Job]) -> None:
    """Brokers and killed workers lose messages. Nothing is sent for work that no live worker could take."""
    stale = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - timedelta(seconds=settings.LOST_SECONDS / 3))
    unlike = {(*worker.labels, "", *worker.sandboxes): worker for worker in Worker.objects.live()}
    for worker in unlike.values():
        oldest = kind.claimable_by(worker).order_by("pk").values_list("pk", flat=True)[:_RESENT_AT_ONCE]
        for job in kind.in_state(kind.UNCLAIMED).filter(stale, pk__in=list(oldest)).order_by("pk"):
            if not send(job):
                return


def recover_silent(kind: type[J], give_up: Callable[[J], None]) -> None:
    """Offer again each job whose worker has died, or give it up when it has no try left."""
    silent = kind.in_state(kind.CLAIMED).filter(heartbeat_at__lt=silent_since())
    for job in silent.select_related("repository"):
        if kind.RETRIES and job.attempts <= kind.RETRIES:
            silent.filter(pk=job.pk).update(state=kind.UNCLAIMED, heartbeat_at=None, sent_at=None)
        else:
            give_up(job)

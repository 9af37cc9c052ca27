"""The scheduler's duties to plans and runs. Each is safe to repeat, and for two schedulers at once."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from dashboard.accounts.actors import Actor
from dashboard.runs import dispatch, previewing, standing
from dashboard.runs.ending import end_run
from dashboard.runs.locks import lock_plan, lock_repository
from dashboard.runs.models import Chunk, Plan, Run, StandingApproval, Worker
from dashboard.runs.models.workers import silent_since
from dashboard.runs.records import SCHEDULER
from dashboard.runs.worker.claiming import startable

_LOST = "Its worker stopped answering. The results so far are kept, and it will not run again by itself."
_UNREAD = "No worker read this plan in time. Check the workers' labels and logs, then request a new one."
_RESTORED = "The site was restored from a backup, and this may have run since. Request a new run if you need it."


def mark_silent_runs_lost() -> None:
    silent = Run.objects.filter(state=Run.State.RUNNING, heartbeat_at__lt=silent_since())
    for pk in silent.values_list("pk", flat=True):
        with transaction.atomic():
            if run := silent.select_for_update(no_key=True).filter(pk=pk).first():
                state, error = (Run.State.CANCELLED, "") if run.cancel_requested else (Run.State.LOST, _LOST)
                end_run(SCHEDULER, run, state, error)


def resend_stale_work() -> None:
    """Brokers and killed workers lose messages. Nothing is sent for work that no live worker could take."""
    workers = list(Worker.objects.live())
    stale = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - timedelta(seconds=settings.LOST_SECONDS / 3))
    unread = Plan.objects.filter(Q(heartbeat_at=None) | Q(heartbeat_at__lt=silent_since()), state=Plan.State.READING)
    for run in startable().filter(stale).order_by("pk"):
        if any(worker.can_take(run.worker_label, run.sandbox) for worker in workers) and not dispatch.send_run(run):
            return
    # The oldest few are enough to keep the workers busy, and a long backlog is not sent over and over.
    readable = {"", *(label for worker in workers for label in worker.labels)} if workers else set()
    oldest = unread.filter(worker_label__in=readable).order_by("pk").values_list("pk", flat=True)[:100]
    for plan in Plan.objects.filter(stale, pk__in=list(oldest)).order_by("pk"):
        if not dispatch.send_plan(plan):
            return


def expire_plans() -> None:
    for overdue in Plan.objects.filter(state=Plan.State.WAITING, expires_at__lte=timezone.now()).only("repository"):
        with transaction.atomic():
            plan = lock_plan(overdue)
            if plan.state == Plan.State.WAITING:
                previewing.expire(SCHEDULER, plan)
    long_ago = timezone.now() - timedelta(hours=settings.PLAN_HOURS)
    for unread in Plan.objects.filter(state=Plan.State.READING, created_at__lte=long_ago).only("repository"):
        with transaction.atomic():
            plan = lock_plan(unread)
            if plan.state == Plan.State.READING:
                plan.error = _UNREAD
                previewing.close(SCHEDULER, plan, Plan.State.FAILED)


def expire_standing_approvals() -> None:
    overdue = StandingApproval.objects.filter(state__in=StandingApproval.OPEN, expires_at__lte=timezone.now())
    for approval in overdue:
        with transaction.atomic():
            lock_repository(approval.repository_id)
            if overdue.filter(pk=approval.pk).exists():
                standing.close(SCHEDULER, approval, StandingApproval.State.EXPIRED)


def prune_old_output() -> None:
    """Only output goes. Results, with their tails and evidence, and audit events are kept for good."""
    if not settings.RETENTION_DAYS:
        return
    old = Run.objects.filter(output_pruned=False, ended_at__lt=timezone.now() - timedelta(days=settings.RETENTION_DAYS))
    while pks := list(old.values_list("pk", flat=True)[:50]):
        with transaction.atomic():
            Chunk.objects.filter(run__in=pks).delete()
            Run.objects.filter(pk__in=pks).update(output_pruned=True)


def forget_dead_workers() -> None:
    Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1)).delete()


def close_restored_work(actor: Actor) -> None:
    """A backup can't know what was run or revoked after it, so nothing that it holds may start a run."""
    for run in Run.objects.filter(state__in=Run.LIVE):
        end_run(actor, run, Run.State.LOST if run.started_at else Run.State.CANCELLED, _RESTORED)
    for approval in StandingApproval.objects.filter(state__in=StandingApproval.OPEN):
        standing.close(actor, approval, StandingApproval.State.REVOKED)
    for plan in Plan.objects.filter(state=Plan.State.WAITING):
        previewing.close(actor, plan, Plan.State.EXPIRED)

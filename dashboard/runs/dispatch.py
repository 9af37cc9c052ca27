"""Tells workers that there is work. The database is the truth: a message is only an id, and may be lost or repeated."""

from django.utils import timezone

from dashboard.celery import run_queue, send, short_queue
from dashboard.runs.models import Plan, Run

READ_PLAN = "countersign.read_plan"
EXECUTE_RUN = "countersign.execute_run"


def send_plan(plan: Plan) -> bool:
    sent = send(READ_PLAN, plan.pk, short_queue(plan.worker_label))
    if sent:
        Plan.objects.filter(pk=plan.pk).update(sent_at=timezone.now())
    return sent


def send_run(run: Run) -> bool:
    sent = send(EXECUTE_RUN, run.pk, run_queue(run.sandbox, run.worker_label))
    if sent:
        Run.objects.filter(pk=run.pk).update(sent_at=timezone.now())
    return sent


def send_next_run(repository_id: int) -> None:
    """Runs of one repository go in order, so only the oldest is worth a message."""
    if run := Run.objects.filter(repository=repository_id, state=Run.State.QUEUED).order_by("pk").first():
        send_run(run)

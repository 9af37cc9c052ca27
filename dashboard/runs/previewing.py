"""What follows a worker's reading of a plan: its first batch, and its effect on the plans before it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from checks.model import plans
from dashboard import stored
from dashboard.accounts.actors import Actor
from dashboard.audit.trail import record
from dashboard.runs import remembering, standing, watching
from dashboard.runs.default_branch import follow_default
from dashboard.runs.locks import lock_plan
from dashboard.runs.models import Plan, PlanFile
from dashboard.runs.models.facts import RunnerFacts
from dashboard.runs.records import WORKER, plan_details
from dashboard.runs.selecting import journey_name
from dashboard.runs.signals import plan_changed, plan_waiting


@dataclass(frozen=True)
class Found:
    branch: str
    commit: str
    head_at: datetime
    content: plans.Plan
    sources: dict[str, list[str]]
    runner: RunnerFacts
    continues_branch: bool = False  # The branch that was asked for has gone, and this one holds its last commit.


@transaction.atomic
def publish(plan: Plan, found: Found) -> None:
    plan = lock_plan(plan)
    if plan.state != Plan.State.READING:
        return
    _store(plan, found)
    batch = plan.batch = remembering.opening_batch(plan, [plan.requested_by_id])
    batch.save()
    plan.save(update_fields=["batch"])
    watching.note_reading(plan)
    plan_changed.send(Plan, plan=plan)
    if plan.again_json:  # It repeats an older commit, so it says nothing about where the branch is now.
        _announce(plan)
        return
    others = plan.line_of_work().filter(again_json="").exclude(pk=plan.pk).exclude(batch=None)
    newest = others.filter(head_at__gt=plan.head_at).order_by("head_at").values_list("batch__digest", flat=True).last()
    if newest not in (None, batch.digest):  # A later head was read first.
        close(WORKER, plan, Plan.State.SUPERSEDED)
        return
    waiting = others.filter(state=Plan.State.WAITING, expires_at__gt=timezone.now())
    for outdated in waiting.exclude(batch__digest=batch.digest).filter(head_at__lte=plan.head_at):
        close(WORKER, outdated, Plan.State.SUPERSEDED)
    if not standing.apply_to(plan) and not waiting.filter(announced=True).exists():
        _announce(plan)


@transaction.atomic
def fail(plan: Plan, error: str, actor: Actor = WORKER) -> None:
    plan = lock_plan(plan)
    if plan.state == Plan.State.READING:
        plan.error = stored.storable(error)
        close(actor, plan, Plan.State.FAILED)


def close(actor: Actor, plan: Plan, state: Plan.State) -> None:
    """End a locked plan that nobody decided."""
    plan.state = state
    plan.save(update_fields=["state", "error"])
    record(actor, f"plan.{state}", repo=plan.repository, **plan_details(plan), error=plan.error)
    plan_changed.send(Plan, plan=plan)


def _store(plan: Plan, found: Found) -> None:
    if plan.branch != found.branch:
        follow_default(plan.repository, plan.branch, found.branch, found.continues_branch)
    plan.branch, plan.commit, plan.head_at, plan.state = found.branch, found.commit, found.head_at, Plan.State.WAITING
    plan.content_json = stored.dump(replace(found.content, files={}))
    plan.journey = journey_name(plan, plan.journey)
    plan.sources_json, plan.runner_json = stored.dump(found.sources), stored.dump(found.runner)
    if plan.from_fork and found.runner.proposed and found.runner.proposed.redirects_fetches:
        plan.submodules = plan.lfs = False  # Or a stranger would choose what our credentials fetch.
    plan.expires_at = timezone.now() + timedelta(hours=settings.PLAN_HOURS)
    plan.save()
    PlanFile.objects.bulk_create(
        PlanFile(plan=plan, path=stored.storable(path), text=stored.storable(text))
        for path, text in found.content.files.items()
    )


def _announce(plan: Plan) -> None:
    if plan.pull_request is None:
        plan.announced = True
        plan.save(update_fields=["announced"])
        plan_waiting.send(Plan, plan=plan)

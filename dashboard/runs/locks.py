"""Changes to a repository's plans happen one at a time. Locks are taken in one order: repository, run, audit trail."""

from dashboard.errors import Conflict
from dashboard.repos.models import Repository
from dashboard.runs.models import Plan


def lock_repository(pk: int) -> Repository:
    repository = Repository.objects.select_for_update(no_key=True).filter(pk=pk).first()
    if repository is None:
        raise Conflict("This repository has been removed.")
    return repository


def lock_plan(plan: Plan) -> Plan:
    """The plan as it is now, and as it stays until the transaction ends."""
    repository = lock_repository(plan.repository_id)
    fresh = Plan.objects.select_related("batch").get(pk=plan.pk)
    fresh.repository = repository
    if fresh.batch:
        fresh.batch.plan = fresh
    return fresh

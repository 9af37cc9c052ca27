"""Finding what a URL names. To someone outside a restricted repository, nothing of it exists."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from dashboard.accounts.actors import actor_of
from dashboard.accounts.models import Role, User
from dashboard.repos.models import Repository, RepositoryQuerySet
from dashboard.runs.models import Plan, Run


def person(request: HttpRequest, role: str = Role.VIEWER) -> User:
    return actor_of(request).require(role)


def visible_repositories(request: HttpRequest) -> RepositoryQuerySet:
    return Repository.objects.visible_to(person(request))


def find_repository(request: HttpRequest, pk: int) -> Repository:
    return get_object_or_404(visible_repositories(request), pk=pk)


def find_plan(request: HttpRequest, pk: int) -> Plan:
    plans = Plan.objects.select_related("repository", "batch", "requested_by")
    plan = get_object_or_404(plans, pk=pk, repository__in=visible_repositories(request))
    if plan.batch:
        plan.batch.plan = plan  # So that the plan's content is fetched and parsed once.
    return plan


def find_run(request: HttpRequest, pk: int) -> Run:
    runs = Run.objects.select_related("repository", "batch__plan__requested_by")
    return get_object_or_404(runs, pk=pk, repository__in=visible_repositories(request))

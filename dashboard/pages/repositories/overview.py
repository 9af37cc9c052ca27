"""A repository's first tab: where it stands now."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.pages.access import find_repository
from dashboard.pages.repositories.history import plans_of, runs_of
from dashboard.runs.models import Plan

_NEEDS_ATTENTION = (Plan.State.READING, Plan.State.WAITING, Plan.State.FAILED)


@require_safe
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    repository = find_repository(request, pk)
    newest = plans_of(repository).first()
    context = {
        "repository": repository,
        "plan": newest if newest and newest.current_state in _NEEDS_ATTENTION else None,
        "runs": list(runs_of(repository)[:10]),
        "owners": list(repository.owners.all()),
    }
    return render(request, "repository/overview.html", context)

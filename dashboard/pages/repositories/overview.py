"""A repository's first tab: where it stands now, and how it got there."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.pages.access import find_repository
from dashboard.pages.repositories.history import plans_of, runs_of
from dashboard.pages.trends.badge import badge_markdown
from dashboard.pages.trends.panel import trend_of
from dashboard.runs.models import Plan

_NEEDS_ATTENTION = (Plan.State.READING, Plan.State.WAITING, Plan.State.FAILED)


@require_safe
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    repository = find_repository(request, pk)
    newest = plans_of(repository).first()
    context = {
        "repository": repository,
        "plan": newest if newest and newest.current_state in _NEEDS_ATTENTION else None,
        "trend": trend_of(request, repository),
        "runs": list(runs_of(repository)[:5]),
        "badge_markdown": badge_markdown(repository),
        "owners": list(repository.owners.all()),
    }
    return render(request, "repository/overview.html", context)

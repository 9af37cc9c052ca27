"""Asking for plans: of one branch, or of every repository."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from checks.reports.wording import counted
from dashboard.accounts.actors import actor_of
from dashboard.accounts.models import Role
from dashboard.pages.access import find_repository, person
from dashboard.pages.errors import refusals_as_messages
from dashboard.runs import planning


@require_POST
def request_plan(request: HttpRequest, pk: int) -> HttpResponse:
    repository = find_repository(request, pk)
    wanted = {name: request.POST[name] for name in ("branch", "kind", "phase") if name in request.POST}
    with refusals_as_messages(request):
        return redirect("plan", planning.request_plan(actor_of(request), repository, **wanted).pk)
    return redirect("repository", pk)


@require_POST
def check_all(request: HttpRequest) -> HttpResponse:
    plans = planning.request_all(actor_of(request))
    messages.success(request, f"Requested {counted(len(plans), 'plan')}. Nothing runs until it is approved.")
    return redirect("inbox" if person(request).has_role(Role.APPROVER) else "home")

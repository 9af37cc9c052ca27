"""A run's page and its buttons. The page comes without output, which its stream brings, so it is quick at any size."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from checks.surface.reports import wording
from dashboard.accounts.actors import actor_of
from dashboard.accounts.models import Role
from dashboard.pages.access import find_run, person
from dashboard.pages.errors import refusals_as_messages
from dashboard.pages.runs.results import ShownResult, shown_results
from dashboard.pages.trends.labels import look_of
from dashboard.runs import ending, planning
from dashboard.runs.gates import judge
from dashboard.runs.models import Run, Worker
from dashboard.runs.variable_changes import changed_variables
from dashboard.trends.reports import REPORTS
from dashboard.trends.status import status_of_run


@require_safe
@never_cache
def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    run, user = find_run(request, pk), person(request)
    rows = shown_results(run)
    requested = user.has_role(Role.MEMBER) and user.pk in run.batch.requester_ids
    status = status_of_run(run)
    context = {
        "run": run,
        "repository": run.repository,
        "plan": run.batch.plan,
        "rows": [row for row in rows if row.is_listed],
        "left_out": [row for row in rows if not row.is_listed],
        "judgement": judge(run),
        "look": look_of(status),
        "coverage": status.coverage,
        "can_cancel": run.is_live and (requested or user.has_role(Role.APPROVER)),
        "reports": REPORTS,
        "changed_variables": changed_variables(run),
    }
    return render(request, "run/run.html", context | (_waiting(run) if run.is_live else _ending(run, rows)))


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    run = find_run(request, pk)
    with refusals_as_messages(request):
        ending.cancel(actor_of(request), run)
    return redirect("run", pk)


@require_POST
def again(request: HttpRequest, pk: int) -> HttpResponse:
    run = find_run(request, pk)
    with refusals_as_messages(request):
        stop_early, hosts = "to_the_end" not in request.POST, request.POST.getlist("allow_host")
        plan = planning.request_again(actor_of(request), run, stop_early, hosts)
        return redirect("plan", plan.pk)
    return redirect("run", pk)


def _waiting(run: Run) -> dict[str, Any]:
    """Why a queued run has not started."""
    if run.state != Run.State.QUEUED:
        return {}
    return {
        "no_worker": not Worker.objects.any_for(run.worker_label, run.sandbox),
        "ahead": run.repository.runs.filter(state__in=Run.LIVE, pk__lt=run.pk).order_by("pk").first(),
    }


def _ending(run: Run, rows: list[ShownResult]) -> dict[str, Any]:
    return {
        "over_cap": wording.dropped_by_cap(run.batch.content),
        "first_failure": next((row for row in rows if row.verdict.failed), None),
        "differing": [row for row in rows if row.differs_from_its_doc and not row.verdict.failed],
        "fixes": sum(bool(row.result.fix) for row in rows),
        "refused_hosts": run.refused_hosts(),
        "stopped_early": any(row.result.skip == "stopped" for row in rows),
    }

"""The home page: every repository that this person can see."""

from django.db.models import OuterRef, Q, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.pages.access import visible_repositories
from dashboard.pages.paging import page_of
from dashboard.runs.models import Plan, Run
from dashboard.stored import storable


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    query = storable(request.GET.get("q", "").strip())
    repositories = visible_repositories(request).filter(Q(name__icontains=query) | Q(url__icontains=query))
    newest = {
        name: Subquery(model.objects.filter(repository=OuterRef("pk")).order_by("-pk").values("pk")[:1])
        for name, model in (("run_id", Run), ("plan_id", Plan))
    }
    page = page_of(request, repositories.annotate(**newest))
    runs = Run.objects.in_bulk([repository.run_id for repository in page])
    plans = Plan.objects.only("state", "expires_at").in_bulk([repository.plan_id for repository in page])
    rows = [(repository, runs.get(repository.run_id), plans.get(repository.plan_id)) for repository in page]
    return render(request, "home.html", {"page": page, "rows": rows, "query": query})

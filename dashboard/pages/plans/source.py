"""A doc or script as the plan read it: with numbered lines, or rendered."""

from functools import lru_cache
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard.pages.access import find_plan
from dashboard.pages.paging import page_of
from dashboard.pages.plans.rendering import rendered
from dashboard.stored import storable

LINES_A_PAGE = 1000


def source_url(plan_id: int, file: str, line: int = 0) -> str:
    return _page_url(plan_id, file, (line - 1) // LINES_A_PAGE + 1) + (f"#L{line}" if line else "")


@lru_cache(maxsize=64)  # The inbox links hundreds of commands to a few docs.
def _page_url(plan_id: int, file: str, page: int) -> str:
    query = urlencode({"file": storable(file), **({"page": page} if page > 1 else {})})
    return f"{reverse('plan-source', args=[plan_id])}?{query}"


@require_safe
def source(request: HttpRequest, pk: int) -> HttpResponse:
    plan = find_plan(request, pk)
    file = get_object_or_404(plan.files.filter(path=storable(request.GET.get("file", "")))[:1])
    is_markdown = file.path.lower().endswith((".md", ".markdown"))
    context = {"plan": plan, "repository": plan.repository, "file": file, "is_markdown": is_markdown}
    if is_markdown and "rendered" in request.GET:
        return render(request, "plan/source.html", context | {"is_rendered": True, "html": rendered(file.text)})
    page = page_of(request, file.text.removesuffix("\n").split("\n"), LINES_A_PAGE)
    commands = {
        command.line + offset
        for command in plan.content.commands
        if storable(command.file) == file.path
        for offset in range(command.text.count("\n") + 1)
    }
    lines = [
        (number, text.removesuffix("\r"), number in commands) for number, text in enumerate(page, page.start_index())
    ]
    return render(request, "plan/source.html", context | {"page": page, "lines": lines})

"""The plans that wait for me. Routine ones can be read here and approved together."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from checks.surface.reports import TRIPWIRE, counted
from dashboard.accounts.actors import actor_of
from dashboard.accounts.models import Role
from dashboard.errors import Invalid, Refused
from dashboard.pages.access import person, visible_repositories
from dashboard.pages.paging import page_of
from dashboard.pages.plans.rows import grouped
from dashboard.runs import alike
from dashboard.runs.inbox import approvable, approve_together, is_routine, ready_to_show, signable
from dashboard.runs.models import Batch, Plan, Run, Worker
from dashboard.stored import storable

_SETS_SHOWN, _NAMES_SHOWN = 20, 5
_PLANS_A_PAGE, _ALIKE_A_PAGE = 10, 50  # The first are shown with all their commands.


@require_safe
def inbox(request: HttpRequest) -> HttpResponse:
    user = person(request, Role.APPROVER)
    # Counted first: a plan that is read between the two queries then shows, or the page asks again.
    reading = Plan.objects.filter(state=Plan.State.READING, repository__in=visible_repositories(request)).count()
    waiting = approvable(user)
    sets = alike.sets_of(waiting)
    together = {pk for plans in sets.values() for pk in plans}
    page = page_of(request, [pk for pk in waiting if pk not in together], size=_PLANS_A_PAGE)
    page.object_list = ready_to_show(list(page))  # The plans of other pages are never read.
    for plan in page:
        plan.batch.plan = plan
    unsigned = signable(user)
    context = {
        "unsigned": unsigned,
        "page": page,
        "inbox_count": len(waiting) + len(unsigned),
        "sets": _outlines(sets) if page.number == 1 else [],
        "routine": [plan for plan in page if is_routine(plan)],
        "others": [plan for plan in page if not is_routine(plan)],
        "reading": reading,
        "no_worker": bool(reading) and not Worker.objects.any_for(),
    }
    return render(request, "inbox.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def same_commands(request: HttpRequest) -> HttpResponse:
    user = person(request, Role.APPROVER)
    if request.method == "POST":
        digests = _digests(request.POST.getlist("plan"))
        _tell(request, list(alike.approve_alike(actor_of(request), digests, "acknowledge" in request.POST).values()))
        return redirect("inbox" if digests else request.get_full_path())
    waiting = approvable(user)
    page = page_of(request, alike.with_digest(waiting, storable(request.GET.get("digest", ""))), size=_ALIKE_A_PAGE)
    variants = alike.variants_of(list(page))
    context: dict[str, object] = {
        "variants": variants,
        "page": page,
        "total": page.paginator.count,
        "inbox_count": len(waiting) + len(signable(user)),
    }
    if variants:
        batch = variants[0].batch
        context |= {"batch": batch, "plan": batch.plan, "groups": grouped(batch, batch.content.ticked, {})}
    return render(request, "alike.html", context | {"tripwire": TRIPWIRE})


@require_POST
def approve(request: HttpRequest) -> HttpResponse:
    _tell(request, list(approve_together(actor_of(request), _digests(request.POST.getlist("plan"))).values()))
    return redirect("inbox")


def _outlines(sets: dict[str, list[int]]) -> list[tuple[Batch, int, list[str]]]:
    """For the largest sets: a batch that stands for it, its size, and the names of its first repositories."""
    shown = list(sets.values())[:_SETS_SHOWN]
    named = Plan.objects.filter(pk__in=[pk for plans in shown for pk in plans[:_NAMES_SHOWN]])
    names = dict(named.values_list("pk", "repository__name"))
    firsts = Plan.objects.filter(pk__in=[plans[0] for plans in shown]).values("batch")
    batches = {batch.plan_id: batch for batch in Batch.objects.filter(pk__in=firsts).select_related("plan__repository")}
    return [
        (batches[plans[0]], len(plans), [names[pk] for pk in plans if pk in names])
        for plans in shown
        if plans[0] in batches  # Its repository may have been removed since.
    ]


def _tell(request: HttpRequest, answers: list[Run | Refused | None]) -> None:
    if not answers:
        messages.warning(request, "Tick the plans that you have read first.")
    if queued := sum(isinstance(answer, Run) for answer in answers):
        messages.success(request, f"Approved and queued {counted(queued, 'run')}.")
    if halfway := answers.count(None):
        messages.success(request, f"Approved {counted(halfway, 'plan')} that a second person must approve too.")
    for answer in answers:
        if isinstance(answer, Refused):
            messages.error(request, str(answer))


def _digests(ticks: list[str]) -> dict[int, str]:
    """Each tick is a plan's id and the digest that was shown beside it."""
    pairs = [tick.partition(" ")[::2] for tick in ticks]
    if not all(pk.isdecimal() and len(pk) < 18 for pk, _ in pairs):
        raise Invalid("That is not a list of plans. Open the inbox again.")
    return {int(pk): digest for pk, digest in pairs}

"""The plans that wait for a person."""

from collections.abc import Mapping

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Cast, Replace
from django.utils import timezone

from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role, User
from dashboard.errors import Invalid, Refused
from dashboard.repos.models import Repository
from dashboard.runs.deciding import approve
from dashboard.runs.models import Decision, Plan, Run


def waiting_for(user: User) -> QuerySet[Plan]:
    """The plans that this person could approve now, oldest first. Each has `approved_fingerprint`, for `is_routine`."""
    if not user.has_role(Role.APPROVER):
        return Plan.objects.none()
    last_approved = Run.objects.filter(
        repository=OuterRef("repository"), kind=OuterRef("kind"), phase=OuterRef("phase"), standing=None
    ).order_by("-pk")
    # SQLite has no JSON containment, so the list [1, 2] is searched as the text ,1,2,
    requesters: Cast | Replace = Cast("batch__requester_ids", TextField())
    for old, new in ((" ", ""), ("[", ","), ("]", ",")):
        requesters = Replace(requesters, Value(old), Value(new), output_field=TextField())
    return (
        Plan.objects.filter(state=Plan.State.WAITING, in_inbox=True, expires_at__gt=timezone.now())
        .filter(repository__in=Repository.objects.visible_to(user))
        .alias(requesters=requesters)
        .exclude(Q(repository__separate_approver=True) & Q(requesters__contains=f",{user.pk},"))
        .exclude(Exists(Decision.objects.filter(batch=OuterRef("batch"), user=user)))
        .annotate(approved_fingerprint=Subquery(last_approved.values("batch__fingerprint")[:1]))
        .select_related("repository", "batch", "requested_by")
        .order_by("pk")
    )


def is_routine(plan: Plan) -> bool:
    """For a plan from `waiting_for`: it has no warning, and nothing in or behind it changed since the last approval."""
    batch = plan.batch
    approved = plan.approved_fingerprint  # type: ignore[attr-defined]
    return batch is not None and not batch.needs_acknowledgement and batch.fingerprint == approved


def approve_together(actor: Actor, digests: Mapping[int, str]) -> dict[int, Run | Refused | None]:
    """Approve routine plans, given as digests by plan id. Each is recorded by itself, and may be refused by itself."""
    actor.require(Role.APPROVER)
    waiting = waiting_for(actor.user).in_bulk(list(digests)) if actor.user else {}
    answers: dict[int, Run | Refused | None] = {}
    for pk, digest in digests.items():
        try:
            if pk not in waiting or not is_routine(waiting[pk]):
                raise Invalid(f"Plan {pk} has changed, has warnings or no longer waits for you. Open it to see.")
            answers[pk] = approve(actor, waiting[pk], digest)
        except Refused as refusal:
            answers[pk] = refusal
    return answers

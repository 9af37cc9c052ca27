"""The plans that wait for a person."""

from collections.abc import Mapping

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role, User
from dashboard.errors import Invalid, Refused
from dashboard.repos.models import Repository
from dashboard.runs.deciding import approve
from dashboard.runs.models import Decision, Plan, Run


def approvable(user: User) -> QuerySet[Plan]:
    """The plans that this person could approve now, oldest first. Every page counts them, so it stays plain."""
    if not user.has_role(Role.APPROVER):
        return Plan.objects.none()
    # SQLite has no JSON containment, so the list [1, 2] is searched as text.
    requested = Q(batch__requester_ids__iregex=rf"[\[ ,]{user.pk}[\],]")
    return (
        Plan.objects.filter(state=Plan.State.WAITING, in_inbox=True, expires_at__gt=timezone.now())
        .filter(repository__in=Repository.objects.visible_to(user))
        .filter(Q(repository__separate_approver=False) | ~requested)
        .exclude(Exists(Decision.objects.filter(batch=OuterRef("batch"), user=user)))
        .order_by("pk")
    )


def waiting_for(user: User) -> QuerySet[Plan]:
    """The same plans, ready to show. Each has `approved_fingerprint`, for `is_routine`."""
    last_approved = Run.objects.filter(
        repository=OuterRef("repository"), kind=OuterRef("kind"), phase=OuterRef("phase"), standing=None
    ).order_by("-pk")
    plans = approvable(user).select_related("repository", "batch", "requested_by")
    return plans.annotate(approved_fingerprint=Subquery(last_approved.values("batch__fingerprint")[:1]))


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

"""What waits for a person."""

from collections.abc import Collection, Mapping

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Concat
from django.utils import timezone

from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role, User
from dashboard.errors import Invalid, Refused
from dashboard.repos.models import Repository
from dashboard.runs import consent
from dashboard.runs.deciding import approve
from dashboard.runs.models import Decision, Plan, Run, StandingApproval

# SQLite has no JSON containment, so the list [1, 2] is searched as text.
_BEFORE_AN_ID, _AFTER_AN_ID = r"[\[ ,]", r"[\],]"


def approvable(user: User) -> list[int]:
    """The ids of the waiting plans that this person can move on, oldest first.

    Every page counts them, so one query settles those that nobody has decided on, and `consent` is asked of the rest.
    """
    if not user.has_role(Role.APPROVER):
        return []
    mine = Decision.objects.filter(batch=OuterRef("batch"), user=user)
    twins = Plan.objects.filter(repository=OuterRef("repository"), state=Plan.State.DECLINED, commit=OuterRef("commit"))
    plans = Plan.objects.filter(
        _is_separate_enough(f"{_BEFORE_AN_ID}{user.pk}{_AFTER_AN_ID}"),
        state=Plan.State.WAITING,
        expires_at__gt=timezone.now(),
        repository__in=Repository.objects.visible_to(user),
    )
    is_decided = dict(plans.annotate(decided=Exists(mine) | Exists(twins)).order_by("pk").values_list("pk", "decided"))
    hindered = _hindered(user, [pk for pk in is_decided if is_decided[pk]])
    return [pk for pk in is_decided if pk not in hindered]


def _hindered(user: User, plan_ids: Collection[int]) -> set[int]:
    if not plan_ids:
        return set()
    plans = Plan.objects.filter(pk__in=plan_ids).select_related("repository", "batch").defer("content_json")
    return {plan.pk for plan in plans if plan.batch and consent.hindrance(user, plan.batch, plan.repository)}


def signable(user: User) -> list[StandingApproval]:
    """The standing approvals that lack a signature which this person can give."""
    if not user.has_role(Role.APPROVER):
        return []
    in_force = StandingApproval.objects.filter(state__in=StandingApproval.OPEN, expires_at__gt=timezone.now())
    counted = in_force.values_list("pk", flat=True).alias(signed=Count("signatures", filter=_signature_counts()))
    ids = list(counted.filter(signed__lt=F("repository__required_approvals")))
    if not ids:
        return []
    unsigned = in_force.filter(pk__in=ids).exclude(signatures__user=user)
    return [
        standing
        for standing in unsigned.select_related("repository", "batch").order_by("pk")
        if consent.standing_state(standing, standing.repository) == StandingApproval.State.PENDING
        and not consent.objection(user, standing.batch, standing.repository)
    ]


def _signature_counts() -> Q:
    """`consent.objection` for a query, so that no page asks it of every standing approval that is signed enough."""
    named = Repository.members.through.objects.filter(repository=OuterRef("repository")).values("user")
    is_admin, is_approver = (Q(signatures__user__role=role) for role in (Role.ADMIN, Role.APPROVER))
    may_see = Q(repository__restricted=False) | Q(signatures__user__in=named)
    may_decide = Q(signatures__user__is_active=True) & (is_admin | (is_approver & may_see))
    signer = Concat(Value(_BEFORE_AN_ID), "signatures__user", Value(_AFTER_AN_ID), output_field=TextField())
    return may_decide & _is_separate_enough(signer)


def _is_separate_enough(id_pattern: str | Concat) -> Q:
    """For a row with a batch and a repository."""
    return Q(repository__separate_approver=False) | ~Q(batch__requester_ids__regex=id_pattern)


def waiting_for(user: User) -> QuerySet[Plan]:
    return ready_to_show(approvable(user))


def ready_to_show(plan_ids: Collection[int]) -> QuerySet[Plan]:
    """Oldest first. Each has `approved_fingerprint`, for `is_routine`, and `has_newer`."""
    newer = Plan.objects.filter(**_same_line(), state=Plan.State.WAITING, head_at__gt=OuterRef("head_at"))
    return (
        Plan.objects.filter(pk__in=plan_ids)
        .select_related("repository", "batch", "requested_by")
        .annotate(
            approved_fingerprint=last_approved_fingerprint(),
            has_newer=Exists(newer.exclude(commit=OuterRef("commit"))),
        )
        .order_by("pk")
    )


def last_approved_fingerprint() -> Subquery:
    """For a query of plans: that of the last batch which a person approved on the plan's line of work."""
    approved = Run.objects.filter(**_same_line(), pull_request=None, standing=None)
    return Subquery(approved.order_by("-pk").values("batch__fingerprint")[:1])


def _same_line() -> dict[str, OuterRef]:
    return {name: OuterRef(name) for name in ("repository", "kind", "phase", "journey", "branch")}


def is_routine(plan: Plan) -> bool:
    """For a plan from `ready_to_show`: it has no warning, and all in and behind it is as last approved."""
    batch = plan.batch
    approved = plan.approved_fingerprint  # type: ignore[attr-defined]
    if batch is None or plan.pull_request is not None or plan.kind == Plan.Kind.CI:
        return False
    return not batch.needs_acknowledgement and batch.fingerprint == approved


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

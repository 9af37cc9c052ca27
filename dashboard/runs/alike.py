"""Plans of several repositories that have one digest, so that an approver reads their commands once."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models import QuerySet

from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role
from dashboard.errors import Invalid, Refused
from dashboard.runs.changes import Change, differences_behind
from dashboard.runs.deciding import approve
from dashboard.runs.inbox import approvable, last_approved_fingerprint, ready_to_show
from dashboard.runs.models import Batch, Plan, Run


@dataclass(frozen=True)
class Variant:
    """Plans whose targets and scripts are the same too."""

    plans: list[Plan]
    batch: Batch  # The first one's.
    differences: tuple[Change, ...]  # From the most common variant.


def sets_of(plan_ids: Collection[int]) -> dict[str, list[int]]:
    """Those waiting plans by digest, the largest set first. Those that are as last approved have a quicker way."""
    plans: dict[str, list[int]] = {}
    repositories: dict[str, set[int]] = {}
    facts = ("pk", "repository", "batch__digest", "batch__warnings", "batch__fingerprint")
    wanted, rows = set(plan_ids), _comparable().values_list(*facts, last_approved_fingerprint())
    for pk, repository, digest, warnings, now, approved in rows:
        if pk in wanted and (warnings or now != approved):
            plans.setdefault(digest, []).append(pk)
            repositories.setdefault(digest, set()).add(repository)
    shared = [digest for digest in plans if len(repositories[digest]) > 1]
    return {digest: plans[digest] for digest in sorted(shared, key=lambda digest: -len(plans[digest]))}


def with_digest(plan_ids: Collection[int], digest: str) -> list[int]:
    """Of those waiting plans, oldest first."""
    found = _comparable().filter(batch__digest=digest).values_list("pk", flat=True)
    return sorted(set(found).intersection(plan_ids))


def variants_of(plan_ids: Collection[int]) -> list[Variant]:
    """The most common first. Only one plan of each is read in full."""
    alike: dict[str, list[Plan]] = {}
    for plan in ready_to_show(plan_ids).defer("content_json", "runner_json", "batch__rows_json"):
        alike.setdefault(plan.batch.fingerprint if plan.batch else "", []).append(plan)
    ordered = sorted(alike.values(), key=len, reverse=True)
    batches = [Batch.objects.select_related("plan__repository").get(pk=plans[0].batch_id or 0) for plans in ordered]
    return [
        Variant(plans, batch, differences_behind(batches[0], batch))
        for plans, batch in zip(ordered, batches, strict=True)
    ]


def approve_alike(actor: Actor, digests: Mapping[int, str], acknowledge: bool) -> dict[int, Run | Refused | None]:
    """Approve plans, given as digests by plan id. Each is recorded by itself, and may be refused by itself."""
    asked = set(approvable(actor.require(Role.APPROVER))).intersection(digests)
    waiting = _comparable().defer("content_json").in_bulk(asked)
    answers: dict[int, Run | Refused | None] = {}
    for pk, digest in digests.items():
        try:
            if pk not in waiting:
                raise Invalid(f"Plan {pk} no longer waits for you, or must be read by itself. Open it to see.")
            answers[pk] = approve(actor, waiting[pk], digest, acknowledge)
        except Refused as refusal:
            answers[pk] = refusal
    return answers


def _comparable() -> QuerySet[Plan]:
    """A pull request's plan and a CI job's have more to say than their commands."""
    plans = Plan.objects.filter(state=Plan.State.WAITING, pull_request=None, batch__ticked__gt=0)
    return plans.exclude(kind=Plan.Kind.CI).order_by("pk")

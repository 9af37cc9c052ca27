from django.http import HttpRequest
from ninja import Query, Status
from pydantic import Field

from dashboard.accounts.actors import actor_of
from dashboard.api.access import APPROVE, Routes, caller, find_plan
from dashboard.api.plans import PlanSummary, summary, without_content
from dashboard.api.shapes import Answer, Body, Id, Page, Paging, page_of
from dashboard.errors import Refused
from dashboard.runs import deciding, inbox
from dashboard.runs.changes import Change, changes_since_approval
from dashboard.runs.models import Run

router = Routes(tags=["Approvals"])


class Note(Body):
    note: str | None = None


class Approval(Note):
    digest: str = Field(
        description="Of the batch that you read. If the plan's current batch has another, nothing is approved."
    )
    acknowledge: bool = Field(default=False, description="Needed when the plan's `needs_acknowledgement` is true.")


class Refusal(Note):
    digest: str | None = Field(
        default=None,
        description="Allowed, so that one body serves both answers. A no stands whichever batch is current.",
    )


class Seen(Body):
    id: Id
    digest: str


class Several(Body):
    plans: list[Seen] = Field(max_length=200)


class Started(Answer):
    run: int | None = Field(description="Null while a second approval is missing.")


class Declined(Answer):
    state: str


class Waiting(PlanSummary):
    routine: bool = Field(
        description="It has no warning, and nothing in or behind it has changed since the last approval."
    )


class Outcome(Started):
    id: int
    refused: str | None


class Outcomes(Answer):
    plans: list[Outcome]


class ChangedCommand(Answer):
    id: str
    cmd: str
    remark: str
    lines: list[str] = Field(
        description="Of the targets and scripts behind it, as `+ FILE:LINE: text` or `- FILE:LINE: text`."
    )


class Changes(Answer):
    since_run: int | None = Field(default=None, description="Null before the first approval.")
    unchanged: bool = False
    changed: list[ChangedCommand] = []
    dropped: list[str] = Field(default=[], description="Commands that were approved then, and are not ticked now.")
    settings: dict[str, list[object]] = Field(default={}, description="Each changed setting, as [then, now].")


@router.get("/inbox", response=Page[Waiting])
def list_the_inbox(request: HttpRequest, paging: Query[Paging]) -> object:
    """The plans that you could approve now, oldest first."""
    waiting = without_content(inbox.waiting_for(caller(request)))
    return page_of(waiting, paging, lambda plan: {**summary(plan), "routine": inbox.is_routine(plan)})


@router.get("/plans/{int:id}/changes", response=Changes)
def see_what_changed(request: HttpRequest, id: int) -> object:
    """How the current batch differs from the last one that a person approved."""
    batch = find_plan(request, id).batch
    if batch is None or (changes := changes_since_approval(batch)) is None:
        return {}
    return {
        "since_run": changes.since.pk,
        "unchanged": changes.unchanged,
        "changed": [_changed(change) for change in changes.changed],
        "dropped": [command.text for command in changes.dropped],
        "settings": changes.settings,
    }


@router.post("/plans/{int:id}/approve", response={201: Started, 202: Started}, auth=APPROVE)
def approve_a_plan(request: HttpRequest, id: int, body: Approval) -> object:
    """For approvers. 201 queues the run, and 202 waits for a second person. 409 if it is decided or has changed."""
    run = deciding.approve(actor_of(request), find_plan(request, id), body.digest, body.acknowledge, body.note or "")
    return Status(201, {"run": run.pk}) if run else Status(202, {"run": None})


@router.post("/plans/{int:id}/decline", response=Declined, auth=APPROVE)
def decline_a_plan(request: HttpRequest, id: int, body: Refusal | None = None) -> object:
    """For approvers. One no is enough."""
    deciding.decline(actor_of(request), find_plan(request, id), (body and body.note) or "")
    return {"state": "declined"}


@router.post("/inbox/approve", response=Outcomes, auth=APPROVE)
def approve_routine_plans(request: HttpRequest, body: Several) -> object:
    """Each is recorded by itself, and may be refused by itself."""
    answers = inbox.approve_together(actor_of(request), {seen.id: seen.digest for seen in body.plans})
    return {"plans": [_outcome(pk, answer) for pk, answer in answers.items()]}


def _outcome(pk: int, answer: Run | Refused | None) -> Outcome:
    if isinstance(answer, Refused):
        return Outcome(id=pk, run=None, refused=str(answer))
    return Outcome(id=pk, run=answer.pk if answer else None, refused=None)


def _changed(change: Change) -> ChangedCommand:
    lines = [f"{sign} {line.file}:{line.line}: {line.text}" for sign, line in change.lines]
    return ChangedCommand(id=change.command.id, cmd=change.command.text, remark=change.remark, lines=lines)

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from ninja import Query, Status
from pydantic import BaseModel, Field

from checks.model.results import Stream
from checks.surface.reports import one_patch
from dashboard.accounts.actors import actor_of
from dashboard.api.access import WRITE, Routes, find_run, repositories
from dashboard.api.documents import BatchDocument, CommandResult, Summary
from dashboard.api.gates import GateVerdict
from dashboard.api.shapes import Answer, Body, Created, Id, Page, Paging, page_of
from dashboard.runs import ending, planning
from dashboard.runs.gates import judge
from dashboard.runs.models import Run
from dashboard.runs.variable_changes import changed_variables
from dashboard.stored import storable
from dashboard.trends import reports
from dashboard.trends.reports import REPORTS
from dashboard.trends.status import status_of_run

router = Routes(tags=["Runs"])
State = Literal["queued", "running", "finished", "cancelled", "lost"]
_OUTPUT_A_PAGE = 2**20  # Characters. A page ends with the chunk that reaches it.
_ENDINGS = {"markdown": "md", "junit": "xml", "sarif": "sarif"}


class Again(Body):
    stop_early: bool = Field(default=True, description="False runs every command, however many fail.")
    allow_host: list[str] = Field(default=[], description="Of the run's `refused_hosts`.")


class Position(BaseModel):
    after: Id = Field(default=0, description="The `next` of the answer before.")


class RunSummary(Answer):
    id: int
    repo_id: int
    plan: int
    state: State
    outcome: str | None = Field(
        description="passed, doc, project, inconclusive or nothing-checked. Null until it ends."
    )
    error: str = Field(description="Why it ended early, when that is no command's doing.")
    status: str = Field(description="As its page words it.")
    checked: str | None = Field(description="checkout, release or nothing. Null until it ends.")
    cancelled_by: str | None
    reported_by: str | None = Field(description="The token of the CI job that ran it. Null if a worker did.")
    journey: str
    pull_request: int | None
    kind: str
    phase: str
    branch: str
    commit: str | None
    summary: Summary
    standing_approval: int | None
    queued_at: datetime
    started_at: datetime | None
    ended_at: datetime | None


class ProvidedTool(Answer):
    name: str
    version: str
    requested: str
    note: str = Field(description="That it is not what was asked for, or not what the last run had.")


class RunDetail(BatchDocument, RunSummary):
    commands: list[CommandResult] = Field(description="Those that have a result so far.")
    provided: list[ProvidedTool] = Field(description="The exact versions that the runner provided.")
    approved_by: list[str]
    changed_variables: list[str] = Field(description="Those of its variables that were saved since the run before.")
    refused_hosts: list[str]
    gates: GateVerdict | None = Field(description="The verdict of a gates run. Null for docs, and until it ends.")


class Printed(Answer):
    command: str = Field(description="The command's id.")
    stream: Stream
    text: str = Field(description="As it was printed, escape sequences included, with secrets masked.")


class Output(Answer):
    items: list[Printed]
    next: int | None = Field(
        description="Pass it as `after` for what follows. Null once the run has ended and all is read."
    )
    pruned: bool = Field(description="Whether the retention setting has removed this run's output.")


@router.get("/runs", response=Page[RunSummary])
def list_runs(
    request: HttpRequest,
    paging: Query[Paging],
    repo: Query[Id | None] = None,
    state: State | None = None,
    branch: str = "",
) -> object:
    """Newest first."""
    wanted = {"repository": repo, "state": state, "branch": storable(branch) or None}
    runs = Run.objects.filter(repository__in=repositories(request)).select_related("batch").defer("batch__rows_json")
    runs = runs.filter(**{name: value for name, value in wanted.items() if value is not None})
    return page_of(runs, paging, _summary, newest_first=True)


@router.get("/runs/{int:id}", response=RunDetail)
def get_a_run(request: HttpRequest, id: int) -> object:
    """The results, with every field of `countersign check --json`."""
    run = find_run(request, id)
    document = reports.document(run)
    # The run's own outcome wins: the results so far would flatter a run that is live or lost.
    return {
        **document,
        **_summary(run),
        "summary": document["summary"],
        "approved_by": run.approved_by,
        "changed_variables": list(changed_variables(run)),
        "refused_hosts": run.refused_hosts(),
        "gates": judge(run),
    }


@router.post("/runs/{int:id}/cancel", response=RunSummary, auth=WRITE)
def cancel_a_run(request: HttpRequest, id: int) -> object:
    """For approvers, and the member who requested it. It stays `running` until its worker has stopped the command."""
    ending.cancel(actor_of(request), find_run(request, id))
    return _summary(find_run(request, id))


@router.post("/runs/{int:id}/again", response={202: Created}, auth=WRITE)
def request_a_run_again(request: HttpRequest, id: int, body: Again | None = None) -> object:
    """For members. Answers with a new plan of the same commit and selection, which needs a new approval."""
    body = body or Again()
    return Status(
        202, planning.request_again(actor_of(request), find_run(request, id), body.stop_early, body.allow_host)
    )


@router.get("/runs/{int:id}/output", response=Output)
def read_output(request: HttpRequest, id: int, position: Query[Position]) -> object:
    """What was printed, in order. To follow a live run, ask again with `after` until `next` is null."""
    run = find_run(request, id)
    rows, items, size, after = run.batch.content.rows, [], 0, position.after
    for chunk in run.chunks.filter(number__gt=after).iterator(chunk_size=20):
        items += [{"command": rows[row].command.id, "stream": name, "text": text} for row, name, text in chunk.output]
        after, size = chunk.number, size + len(chunk.output_json)
        if size >= _OUTPUT_A_PAGE:
            break
    more = run.is_live or size >= _OUTPUT_A_PAGE
    return {"items": items, "next": after if more else None, "pruned": run.output_pruned}


@router.get(
    "/runs/{int:id}/report",
    openapi_extra={"responses": {200: {"content": {REPORTS[ending].content_type: {} for ending in _ENDINGS.values()}}}},
)
def get_a_report(request: HttpRequest, id: int, format: Literal["markdown", "junit", "sarif"] = "markdown") -> object:
    """Of a run that has ended."""
    report = REPORTS[_ENDINGS[format]]
    return HttpResponse(storable(report.of(find_run(request, id))), f"{report.content_type}; charset=utf-8")


@router.get("/runs/{int:id}/fixes", openapi_extra={"responses": {200: {"content": {"text/x-diff": {}}}}})
def get_the_suggested_edits(request: HttpRequest, id: int) -> object:
    """As one patch for `git apply`. It is empty if there is none."""
    return HttpResponse(one_patch(find_run(request, id).results.all()), "text/x-diff; charset=utf-8")


def _summary(run: Run) -> dict[str, Any]:
    copied = ("id", "state", "error", "kind", "phase", "branch", "commit", "queued_at", "started_at", "ended_at")
    return {
        **{name: getattr(run, name) for name in copied},
        "status": str(status_of_run(run)),
        "checked": run.checked or None,
        "cancelled_by": run.cancelled_by or None,
        "reported_by": run.reported_by or None,
        "journey": run.journey,
        "pull_request": run.pull_request,
        "repo_id": run.repository_id,
        "plan": run.batch.plan_id,
        "outcome": run.outcome or None,
        "summary": {"pass": run.passed, "fail": run.failed, "skipped": run.skipped},
        "standing_approval": run.standing_id,
    }

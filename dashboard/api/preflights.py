from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Status
from pydantic import Field

from dashboard.accounts.actors import actor_of
from dashboard.api.access import WRITE, Routes, find, find_repository, repositories
from dashboard.api.shapes import Answer, Body, Created, Page, Paging, page_of
from dashboard.preflights.ending import KEPT_FINDINGS
from dashboard.preflights.models import Preflight
from dashboard.preflights.requesting import request_preflight

router = Routes(tags=["Preflight"])


class PreflightRequest(Body):
    branch: str
    base: str | None = Field(None, description="A branch. By default, the repository's.")


class PreflightSummary(Answer):
    id: int
    repo_id: int
    state: Literal["queued", "checking", "finished", "failed"]
    outcome: Literal["findings", "undecided", "clean", "nothing-checked"] | None = Field(
        description="Null unless it has finished."
    )
    error: str = Field(description="Why it failed.")
    branch: str
    base: str
    commit: str | None
    files: int = Field(description="How many text files the branch changed.")
    finding_count: int
    requested_by: str | None
    created_at: datetime
    ended_at: datetime | None


class PreflightFinding(Answer):
    path: str
    line: int = Field(description="0 for the whole file.")
    lane: str
    message: str
    text: str = Field(description="The line itself, with hidden characters spelled out.")


class UndecidedLane(Answer):
    lane: str = Field(description="`all` for files that were not read.")
    reason: str
    paths: list[str]


class PreflightDetail(PreflightSummary):
    merge_base: str | None
    findings: list[PreflightFinding] = Field(description=f"The first {KEPT_FINDINGS:,}, by file and line.")
    undecided: list[UndecidedLane]


@router.post("/repos/{int:id}/preflights", response={202: Created}, auth=WRITE)
def request_a_preflight(request: HttpRequest, id: int, body: PreflightRequest) -> object:
    """For members. It executes nothing of the repository's. Poll it until it is `finished` or `failed`."""
    return Status(202, request_preflight(actor_of(request), find_repository(request, id), body.branch, body.base or ""))


@router.get("/repos/{int:id}/preflights", response=Page[PreflightSummary])
def list_preflights(request: HttpRequest, id: int, paging: Query[Paging]) -> object:
    """Newest first."""
    preflights = find_repository(request, id).preflights.select_related("requested_by").defer("report_json")
    return page_of(preflights, paging, _summary, newest_first=True)


@router.get("/preflights/{int:id}", response=PreflightDetail)
def get_a_preflight(request: HttpRequest, id: int) -> object:
    """Its findings, and the lanes that could not decide."""
    preflight = find(Preflight.objects.filter(repository__in=repositories(request)), "preflight", pk=id)
    report = preflight.report
    return {
        **_summary(preflight),
        "merge_base": report.base,
        "findings": report.findings,
        "undecided": report.undecided,
    }


def _summary(preflight: Preflight) -> dict[str, Any]:
    copied = ("id", "state", "outcome", "error", "branch", "base", "files", "created_at", "ended_at")
    return {
        **{name: getattr(preflight, name) for name in copied},
        "repo_id": preflight.repository_id,
        "commit": preflight.commit or None,
        "finding_count": preflight.findings,
        "requested_by": preflight.requested_by.username if preflight.requested_by else None,
    }

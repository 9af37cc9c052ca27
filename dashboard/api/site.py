from datetime import datetime

from django.http import HttpRequest
from ninja import Query
from pydantic import Field

from dashboard.accounts.actors import actor_of
from dashboard.accounts.models import Role
from dashboard.api.access import Routes, caller
from dashboard.api.shapes import Answer, Body, Page, Paging, page_of
from dashboard.repos.configuring import change_policy
from dashboard.repos.models import Policy
from dashboard.runs.models import Worker

router = Routes(tags=["Site"])


class NewPolicy(Body):
    allowed_hosts: list[str] = Field(description="The git hosts that may be registered. Empty allows any.")
    allow_unconfined: bool


class SitePolicy(Answer):
    allowed_hosts: list[str]
    allow_unconfined: bool


class LiveWorker(Answer):
    name: str
    labels: list[str]
    sandboxes: list[str]
    slots: int
    seen_at: datetime


@router.get("/policy", response=SitePolicy)
def get_the_policy(request: HttpRequest) -> object:
    """For admins."""
    caller(request, Role.ADMIN)
    return Policy.current()


@router.put("/policy", response=SitePolicy)
def set_the_policy(request: HttpRequest, body: NewPolicy) -> object:
    """For admins."""
    return change_policy(actor_of(request), allowed_hosts=body.allowed_hosts, allow_unconfined=body.allow_unconfined)


@router.get("/workers", response=Page[LiveWorker])
def list_workers(request: HttpRequest, paging: Query[Paging]) -> object:
    """For admins. Those that are sending heartbeats."""
    caller(request, Role.ADMIN)
    return page_of(Worker.objects.live(), paging)

from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.http import HttpRequest
from ninja import Query, Status
from pydantic import Field

from dashboard.accounts import links, own_account, people
from dashboard.accounts.actors import actor_of
from dashboard.accounts.models import Link, Role, User
from dashboard.api.access import Routes, caller, find
from dashboard.api.shapes import Answer, Body, Page, Paging, page_of

router = Routes(tags=["People"])
RoleName = Literal["viewer", "member", "approver", "admin"]


class PersonChange(Body):
    role: RoleName | None = None
    is_active: bool | None = Field(default=None, description="False ends their sessions and tokens.")


class NewEmail(Body):
    email: str


class NewPassword(Body):
    current: str
    new: str


class NewInvitation(Body):
    role: RoleName
    note: str = Field(default="", description="Whom it is for.")


class Person(Answer):
    id: int
    username: str
    email: str
    role: str
    is_active: bool
    date_joined: datetime
    last_login: datetime | None


class Invitation(Answer):
    id: int
    role: str
    note: str
    expires_at: datetime


class OneTimeLink(Answer):
    id: int
    url: str = Field(description="Shown only now. It works once.")
    expires_at: datetime


@router.get("/me", response=Person)
def get_your_account(request: HttpRequest) -> object:
    return caller(request)


@router.patch("/me", response=Person)
def change_your_email(request: HttpRequest, body: NewEmail) -> object:
    own_account.change_email(actor_of(request), body.email)
    return caller(request)


@router.post("/me/password", response={204: None})
def change_your_password(request: HttpRequest, body: NewPassword) -> None:
    own_account.change_password(actor_of(request), body.current, body.new)


@router.get("/people", response=Page[Person])
def list_people(request: HttpRequest, paging: Query[Paging]) -> object:
    """For admins."""
    caller(request, Role.ADMIN)
    return page_of(User.objects.all(), paging)


@router.patch("/people/{int:id}", response=Person)
def change_a_person(request: HttpRequest, id: int, body: PersonChange) -> object:
    """For admins. 409 if it would leave no admin."""
    actor, person = actor_of(request), find_person(request, id)
    with transaction.atomic():
        if body.role:
            person = people.change_role(actor, person, body.role)
        if body.is_active is not None:
            person = (people.reactivate if body.is_active else people.deactivate)(actor, person)
    return person


@router.delete("/people/{int:id}", response={204: None})
def remove_a_person(request: HttpRequest, id: int) -> None:
    """For admins, once the account is deactivated. Its decisions and audit events stay."""
    people.remove_person(actor_of(request), find_person(request, id))


@router.post("/people/{int:id}/reset-link", response={201: OneTimeLink})
def issue_a_reset_link(request: HttpRequest, id: int) -> object:
    """For admins. It lasts a day."""
    return Status(201, _shown(links.issue_reset(actor_of(request), find_person(request, id))))


@router.get("/invitations", response=Page[Invitation])
def list_invitations(request: HttpRequest, paging: Query[Paging]) -> object:
    """For admins. Those that can still be used."""
    caller(request, Role.ADMIN)
    return page_of(links.invitations(), paging)


@router.post("/invitations", response={201: OneTimeLink})
def invite_someone(request: HttpRequest, body: NewInvitation) -> object:
    """For admins. It lasts a week."""
    return Status(201, _shown(links.invite(actor_of(request), body.role, body.note)))


@router.delete("/invitations/{int:id}", response={204: None})
def withdraw_an_invitation(request: HttpRequest, id: int) -> None:
    caller(request, Role.ADMIN)
    link: Link = find(links.invitations(), "invitation", pk=id)
    links.withdraw_invitation(actor_of(request), link)


def find_person(request: HttpRequest, pk: int) -> User:
    caller(request, Role.ADMIN)
    return find(User.objects.all(), "person", pk=pk)


def _shown(issued: links.Issued) -> dict[str, Any]:
    return {"id": issued.link.pk, "url": issued.url, "expires_at": issued.link.expires_at}

"""Credentials and variables. A value can be written, and never read."""

from datetime import datetime
from typing import Literal

from django.http import HttpRequest
from ninja import Query
from pydantic import Field

from dashboard.accounts.actors import actor_of
from dashboard.accounts.models import Role
from dashboard.api.access import Routes, caller, find, find_repository
from dashboard.api.shapes import Answer, Body, Page, Paging, page_of
from dashboard.repos import credentials, rights, variables
from dashboard.repos.models import Credential, Repository
from dashboard.stored import storable

router = Routes(tags=["Secrets"])


class NewValue(Body):
    value: str


class NewCredential(Body):
    secret: str = Field(description="A token for https, or a private key with no passphrase for ssh.")
    username: str = ""


class NewHostCredential(NewCredential):
    host: str
    kind: Literal["token", "key"]


class SavedVariable(Answer):
    name: str
    updated_at: datetime


class SavedCredential(Answer):
    id: int
    host: str = Field(description="Empty for a repository's own.")
    kind: str
    username: str
    updated_at: datetime


@router.get("/repos/{int:id}/variables", response=Page[SavedVariable])
def list_variables(request: HttpRequest, id: int, paging: Query[Paging]) -> object:
    """Their names, which a plan shows too."""
    return page_of(find_repository(request, id).variables.all(), paging)


@router.put("/repos/{int:id}/variables/{name}", response=SavedVariable)
def set_a_variable(request: HttpRequest, id: int, name: str, body: NewValue) -> object:
    """For admins, and owners who are approvers."""
    return variables.set_variable(actor_of(request), find_repository(request, id), name, body.value)


@router.delete("/repos/{int:id}/variables/{name}", response={204: None})
def remove_a_variable(request: HttpRequest, id: int, name: str) -> None:
    variable = find(_managed(request, id).variables.all(), "variable", name=storable(name))
    variables.remove_variable(actor_of(request), variable)


@router.get("/repos/{int:id}/credential", response=SavedCredential)
def describe_a_credential(request: HttpRequest, id: int) -> object:
    return find(_managed(request, id).credentials.all(), "credential")


@router.put("/repos/{int:id}/credential", response=SavedCredential)
def set_a_credential(request: HttpRequest, id: int, body: NewCredential) -> object:
    """For admins, and owners who are approvers. It replaces the one before."""
    repository = find_repository(request, id)
    return credentials.set_repository_credential(actor_of(request), repository, body.secret, body.username)


@router.delete("/repos/{int:id}/credential", response={204: None})
def remove_a_credential(request: HttpRequest, id: int) -> None:
    credentials.remove_credential(actor_of(request), find(_managed(request, id).credentials.all(), "credential"))


@router.get("/host-credentials", response=Page[SavedCredential])
def list_host_credentials(request: HttpRequest, paging: Query[Paging]) -> object:
    """For admins."""
    caller(request, Role.ADMIN)
    return page_of(Credential.objects.filter(repository=None), paging)


@router.post("/host-credentials", response=SavedCredential)
def set_a_host_credential(request: HttpRequest, body: NewHostCredential) -> object:
    """For admins. It serves every repository on that host that has no credential of its own."""
    return credentials.set_host_credential(actor_of(request), body.host, body.kind, body.secret, body.username)


@router.delete("/host-credentials/{int:id}", response={204: None})
def remove_a_host_credential(request: HttpRequest, id: int) -> None:
    caller(request, Role.ADMIN)
    credential = find(Credential.objects.filter(repository=None), "credential", pk=id)
    credentials.remove_credential(actor_of(request), credential)


def _managed(request: HttpRequest, pk: int) -> Repository:
    repository = find_repository(request, pk)
    rights.require_manager(actor_of(request), repository)
    return repository

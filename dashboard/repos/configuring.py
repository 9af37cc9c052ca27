"""Changing a repository's settings, and the site's."""

import posixpath
from collections.abc import Callable, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from checks.surface.reading import DOC_ENDINGS
from checks.text.visible import is_hidden
from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role, User
from dashboard.audit.trail import record
from dashboard.errors import Forbidden, Invalid
from dashboard.repos import rights
from dashboard.repos.addresses import parse_address, parse_branch, parse_host
from dashboard.repos.credentials import KIND_FOR, remove_credential
from dashboard.repos.models import Policy, Repository
from dashboard.repos.registering import vacant_address

OWNER_SETTINGS = ("badge",)
MANAGER_SETTINGS = ("branch", "extra_docs", "submodules", "lfs", "owners")
# These guard consent or choose the machine, so the people whom they bind can't change them.
ADMIN_SETTINGS = ("required_approvals", "separate_approver", "allow_standing", "restricted", "members", "worker_label")
# Once something has run, a new URL would hand its variables and standing approvals to other code.
URL = ("url",)
_PEOPLE = ("owners", "members")
MAX_EXTRA_DOCS = 50


def changeable_settings(user: User, repository: Repository) -> tuple[str, ...]:
    if user.has_role(Role.ADMIN):
        return OWNER_SETTINGS + MANAGER_SETTINGS + ADMIN_SETTINGS + URL
    if rights.can_manage(user, repository):
        return OWNER_SETTINGS + MANAGER_SETTINGS + (() if repository.runs.exists() else URL)
    return OWNER_SETTINGS if user.has_role(Role.MEMBER) and rights.is_owner(user, repository) else ()


@transaction.atomic
def change_settings(actor: Actor, repository: Repository, **wanted: Any) -> Repository:
    """Set the named settings. `owners` and `members` are lists of people, and `extra_docs` a list of paths."""
    user = rights.require(actor, Role.MEMBER, repository)
    repository = Repository.objects.select_for_update(no_key=True).get(pk=repository.pk)
    allowed = changeable_settings(user, repository)
    if not allowed:
        raise Forbidden(f"Only an admin or an owner of {repository} can change its settings.")
    before = _snapshot(repository)
    for name, value in wanted.items():
        if name in _PEOPLE:
            getattr(repository, name).set(value)
        elif name == "url":
            _move(actor, user, repository, value)
        else:
            setattr(repository, name, _CLEANERS[name](value) if name in _CLEANERS else value)
    _validate(repository)
    after = _snapshot(repository)
    changed = [name for name in before if before[name] != after[name]]
    if refused := [name for name in changed if name not in allowed]:
        raise Forbidden(f"You can't change {refused[0].replace('_', ' ')}. Ask an admin.")
    if changed:
        repository.save()
        record(
            actor,
            "repo.changed",
            repo=repository,
            before={name: before[name] for name in changed},
            after={name: after[name] for name in changed},
        )
    return repository


@transaction.atomic
def change_policy(actor: Actor, *, allowed_hosts: Iterable[str], allow_unconfined: bool) -> Policy:
    actor.require(Role.ADMIN)
    hosts = sorted({parse_host(host) for host in allowed_hosts if host.strip()})
    policy, _ = Policy.objects.select_for_update().get_or_create(pk=1)
    before = {"allowed_hosts": policy.allowed_hosts, "allow_unconfined": policy.allow_unconfined}
    after = {"allowed_hosts": hosts, "allow_unconfined": allow_unconfined}
    if before != after:
        policy.allowed_hosts, policy.allow_unconfined = hosts, allow_unconfined
        policy.save()
        record(actor, "policy.changed", before=before, after=after)
    return policy


def _move(actor: Actor, user: User, repository: Repository, url: str) -> None:
    """Its credential was meant for the old host, and is never sent to another."""
    old, new = parse_address(repository.url), parse_address(url)
    if new == old:
        return
    vacant_address(user, url, moving=repository)
    if (new.host, KIND_FOR.get(new.protocol)) != (old.host, KIND_FOR.get(old.protocol)):
        for credential in repository.credentials.all():
            remove_credential(actor, credential)
    repository.url, repository.name = new.url, new.name


def owners_left_out(repository: Repository) -> list[str]:
    """Those who own a restricted repository and can't see it, so they get none of its mail either."""
    if not repository.restricted:
        return []
    owners = repository.owners.filter(is_active=True).exclude(role=Role.ADMIN).exclude(named_repositories=repository)
    return list(owners.values_list("username", flat=True))


def _snapshot(repository: Repository) -> dict[str, Any]:
    values = {name: getattr(repository, name) for name in URL + OWNER_SETTINGS + MANAGER_SETTINGS + ADMIN_SETTINGS}
    return values | {name: sorted(person.get_username() for person in values[name].all()) for name in _PEOPLE}


def _validate(repository: Repository) -> None:
    try:
        repository.clean_fields()
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise Invalid(f"{name.replace('_', ' ').capitalize()}: {messages[0]}") from None


def _doc_paths(paths: Iterable[str]) -> list[str]:
    docs = list(dict.fromkeys(posixpath.normpath(path.strip()) for path in paths if path.strip()))
    if len(docs) > MAX_EXTRA_DOCS:
        raise Invalid(f"A repository can list at most {MAX_EXTRA_DOCS} more docs.")
    for doc in docs:
        if doc.startswith(("/", "../")) or any(map(is_hidden, doc)):
            raise Invalid(f"{doc!r} is not a path in the repository. Give it from the root, like docs/install.md.")
        if not doc.lower().endswith(DOC_ENDINGS):
            raise Invalid(f"{doc!r} is not a doc that Countersign reads: Markdown, reStructuredText or AsciiDoc.")
    return docs


_CLEANERS: dict[str, Callable[[Any], Any]] = {"branch": parse_branch, "extra_docs": _doc_paths}

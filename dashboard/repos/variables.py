"""Named secrets for a repository's runs. A value is never shown again, nor written to the audit trail."""

import re
from collections.abc import Iterable

from django.db import transaction

from checks.errors import CountersignError
from dashboard.accounts.actors import Actor
from dashboard.audit.trail import record
from dashboard.errors import Invalid
from dashboard.repos import rights
from dashboard.repos.encryption import decrypt, encrypt
from dashboard.repos.models import Repository, Variable
from dashboard.stored import storable

MAX_VALUE_BYTES = 32_768
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,99}")
# These make the shell or the loader run something that no approver was shown.
_RESERVED = re.compile(r"PATH|HOME|SHELL|ENV|IFS|PS4|SHELLOPTS|PROMPT_COMMAND|BASH.*|LD_.*|COUNTERSIGN_.*")


@transaction.atomic
def set_variable(actor: Actor, repository: Repository, name: str, value: str) -> Variable:
    rights.require_manager(actor, repository)
    name = name.strip()
    if not _NAME.fullmatch(name):
        raise Invalid("A variable's name is up to 100 letters, digits and underscores, and doesn't start with a digit.")
    if _RESERVED.fullmatch(name):
        raise Invalid(f"{name} changes how the shell itself runs commands, so it can't be set here.")
    if not value or storable(value) != value or len(value.encode()) > MAX_VALUE_BYTES:
        raise Invalid(f"Give {name} a value: text of up to 32 KB.")
    variable, created = repository.variables.update_or_create(name=name, defaults={"encrypted": encrypt(value)})
    record(actor, "variable.set", repo=repository, name=name, replaced=not created)
    return variable


@transaction.atomic
def remove_variable(actor: Actor, variable: Variable) -> None:
    rights.require_manager(actor, variable.repository)
    record(actor, "variable.removed", repo=variable.repository, name=variable.name)
    variable.delete()


def variable_names(repository: Repository) -> tuple[str, ...]:
    return tuple(sorted(repository.variables.values_list("name", flat=True)))


def variable_values(repository: Repository, names: Iterable[str]) -> dict[str, str]:
    """For the worker alone."""
    saved = dict(repository.variables.values_list("name", "encrypted"))
    for name in names:
        if name not in saved:
            raise CountersignError(f"The variable {name} was removed after this batch was approved. Request a new run.")
    return {name: decrypt(saved[name], f"The variable {name}") for name in names}

"""Importing an organisation. An admin ticks repositories, and the scheduler registers them and makes their webhooks."""

import time
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone

from checks.model.journeys import BEST
from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role
from dashboard.audit.trail import record
from dashboard.errors import Conflict, Invalid, Refused
from dashboard.integrations.groups.managing import move
from dashboard.integrations.hosts.api import Unavailable
from dashboard.integrations.hosts.kinds import host_of
from dashboard.integrations.hosts.outbox import start_senders
from dashboard.integrations.hosts.protocol import Listed
from dashboard.integrations.models import Connection, Import
from dashboard.integrations.webhooks.configuring import create_webhook, webhook_of
from dashboard.repos.addresses import parse_address
from dashboard.repos.models import Group, Repository
from dashboard.repos.registering import register, registered_as
from dashboard.runs.models import Plan
from dashboard.runs.planning import request_watched
from dashboard.runs.records import SCHEDULER
from dashboard.runs.watching import start_with

Step = Import.Step
# First plans are asked for only while fewer than this are being read, so that a pull request never queues behind 500.
READING_AT_ONCE = 2
_COUNTED_FOR = timedelta(minutes=2)  # A plan that takes longer waits on a slow host, and keeps no slot.


def repositories_of(actor: Actor, connection: Connection, organisation: str) -> list[Listed]:
    actor.require(Role.ADMIN)
    name = organisation.strip().removeprefix(connection.url).strip("/")
    if not name.strip(".") or len(name) > 255 or not name.isprintable():
        raise Invalid("Name an organisation, a group or a person on that host.")
    return sorted(host_of(connection).repositories(name), key=lambda listed: listed.path.lower())


def request_import(
    actor: Actor,
    connection: Connection,
    organisation: str,
    paths: Collection[str],
    *,
    plan: bool = True,
    group: Group | None = None,
) -> int:
    """Returns how many were queued. One that was imported before has its webhook made again."""
    listed = {found.path: found for found in repositories_of(actor, connection, organisation)}
    if not paths:
        raise Invalid("Tick at least one repository.")
    if unknown := set(paths) - set(listed):
        raise Invalid(f"{organisation} has no repository {min(unknown)[:200]!r} that this connection can see.")
    chosen = [listed[path] for path in sorted(set(paths))]
    terms = {"requested_by": actor.user, "wants_plan": plan, "group": group}
    with transaction.atomic():
        Import.objects.bulk_create(
            (Import(connection=connection, path=one.path, url=one.url, branch=one.branch, **terms) for one in chosen),
            update_conflicts=True,
            unique_fields=["connection", "path"],
            update_fields=["url", "step", "error", "attempts", "next_at", *terms],
        )
        record(actor, "host.imported", url=connection.url, organisation=organisation, repositories=len(chosen))
    return len(chosen)


def progress_of(connection: Connection) -> dict[str, int]:
    """How many are at each step."""
    counts = connection.imports.order_by().values_list("step").annotate(Count("pk"))
    return dict.fromkeys(Step.values, 0) | dict(counts)


def continue_imports() -> None:
    """The scheduler's duty."""
    start_senders(unhooked, "connection", set_up)
    request_first_plans()


def unhooked() -> QuerySet[Import]:
    return Import.objects.filter(step=Step.WEBHOOK).select_related("connection", "requested_by", "repository")


def set_up(imported: Import) -> None:
    row, host = Import.objects.filter(pk=imported.pk), host_of(imported.connection)
    try:
        with transaction.atomic():
            admin = Actor(imported.requested_by, "scheduler")
            repository = imported.repository or _registered(admin, imported)
            webhook = webhook_of(repository) or create_webhook(admin, repository)[0]
            if imported.group:
                move(admin, repository, imported.group)
            row.update(repository=repository, group=None)
        host.set_webhook(imported.path, webhook.url, webhook.secret)
    except Unavailable:
        raise
    except Refused as refusal:
        row.update(step=Step.FAILED, error=str(refusal))
    else:
        row.update(step=Step.PLAN if imported.wants_plan and not repository.plans.exists() else Step.DONE)
    time.sleep(host.seconds_between_webhooks)


def request_first_plans() -> None:
    reading = Plan.objects.filter(state=Plan.State.READING, worker_label="")
    for imported in Import.objects.filter(step=Step.PLAN).select_related("repository")[:READING_AT_ONCE]:
        if reading.filter(created_at__gt=timezone.now() - _COUNTED_FOR).count() >= READING_AT_ONCE:
            return
        with transaction.atomic():
            if Import.objects.filter(pk=imported.pk, step=Step.PLAN).update(step=Step.DONE) and imported.repository:
                request_watched(SCHEDULER, imported.repository)


def _registered(admin: Actor, imported: Import) -> Repository:
    """One that was registered by hand keeps its settings and its history."""
    admin.require(Role.ADMIN)
    address = parse_address(imported.url)
    if address.protocol not in ("https", "http"):
        raise Invalid("The host gives no https address for it.")
    known = next(iter(registered_as(address)), None)
    if known and Import.objects.filter(repository=known).exists():
        raise Conflict("It was imported through another connection. Disconnect that one first.")
    if known:
        return known
    repository = register(admin, imported.url, imported.branch)
    start_with(admin, repository, BEST)
    repository.owners.clear()  # Or whoever imports 500 would be mailed about each.
    return repository

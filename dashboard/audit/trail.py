"""Appending to the trail."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Protocol

from django.db import connection, transaction

from dashboard.audit.entries import GENESIS, VERSION, canonical, hash_of
from dashboard.audit.models import CommandText, Event, columns, command_text

_LOCK = 0x41756469  # Any number that no other advisory lock of ours uses.


class Acting(Protocol):
    def for_the_record(self) -> Mapping[str, Any]: ...


class Named(Protocol):
    @property
    def pk(self) -> int: ...

    @property
    def name(self) -> str: ...


def record(actor: Acting, action: str, *, repo: Named | None = None, **details: Any) -> Event:
    """Append an event in the caller's transaction, so that a change and its record stand or fall together.

    The lock is held until that transaction ends. Lock rows before recording, or call `lock` first of all:
    two transactions that take the same two locks in opposite orders deadlock.
    """
    with transaction.atomic(savepoint=False):
        now = lock()
        number, previous = Event.objects.order_by("-number").values_list("number", "hash").first() or (0, GENESIS)
        text = canonical(
            {
                "version": VERSION,
                "number": number + 1,
                "previous": previous,
                "at": now.astimezone(UTC).isoformat(timespec="microseconds"),
                "action": action,
                "actor": dict(actor.for_the_record()),
                "repo": {"id": repo.pk, "name": repo.name} if repo else None,
                "details": json.loads(json.dumps(details)),  # As it will read back: keys are text, and sort as text.
            }
        )
        # The columns come from the bytes, as they will when the event is verified.
        event = Event(canonical=text, hash=hash_of(text))
        for column, value in columns(event.body).items():
            setattr(event, column, value)
        if event.commands_key and not CommandText.objects.filter(key=event.commands_key).exists():
            CommandText.objects.create(key=event.commands_key, text=command_text(event.body))
        event.save(force_insert=True)
        return event


def lock() -> datetime:
    """Wait to be the trail's only writer until this transaction ends. Returns the time, by the database's clock."""
    if connection.vendor != "postgresql":
        return datetime.now(UTC)  # SQLite's transactions are immediate: each is already the only writer.
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp() FROM pg_advisory_xact_lock(%s)", [_LOCK])
        now: datetime = cursor.fetchone()[0]
        return now

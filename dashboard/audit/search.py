"""Finding events. Each filter has an index in order of time, so a page is found without sorting the trail."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from dashboard.audit.models import CommandText, Event
from dashboard.stored import storable

_AT_A_TIME = 500
_FEW_TEXTS = 20


@dataclass(frozen=True)
class Filters:
    person: str = ""  # A user name, exactly.
    repo: int | None = None
    action: str = ""
    since: datetime | None = None
    before: datetime | None = None
    command: str = ""  # Part of a command's text, in any case.


@dataclass(frozen=True)
class Page:
    events: list[Event]
    older: int | None  # What to pass as `after` for the next page.


def about_only(repositories: QuerySet[Model]) -> QuerySet[Event]:
    """The events of those repositories, and those of none."""
    return Event.objects.filter(Q(repo_id=None) | Exists(repositories.filter(pk=OuterRef("repo_id"))))


def matching(events: QuerySet[Event], filters: Filters) -> QuerySet[Event]:
    wanted = {
        "person": storable(filters.person),
        "repo_id": filters.repo,
        "action": storable(filters.action),
        "at__gte": filters.since,
        "at__lt": filters.before,
    }
    events = events.filter(**{lookup: value for lookup, value in wanted.items() if value not in ("", None)})
    return events.filter(_naming(filters.command)) if filters.command else events


def newest_first(events: QuerySet[Event], after: int | None, size: int) -> Page:
    """The page that follows event `after`. Nothing is counted or skipped, which would read the whole trail."""
    if after is not None:
        at = Event.objects.filter(number=after).values_list("at", flat=True).first()
        events = events.filter(at__lte=at).exclude(at=at, number__gte=after) if at else events.none()
    # Sorting numbers alone keeps the events' text out of any sort that the database has to do.
    numbers = list(events.order_by("-at", "-number").values_list("number", flat=True)[: size + 1])
    found = Event.objects.in_bulk(numbers[:size])
    return Page([found[number] for number in numbers[:size]], numbers[size - 1] if len(numbers) > size else None)


def in_order(events: QuerySet[Event]) -> Iterator[list[Event]]:
    """All that match now, a few at a time. No cursor stays open between them, however slowly they are consumed."""
    numbers = array("q", events.order_by("number").values_list("number", flat=True).iterator())
    for start in range(0, len(numbers), _AT_A_TIME):
        yield list(Event.objects.filter(number__in=numbers[start : start + _AT_A_TIME]).order_by("number"))


def _naming(command: str) -> Q:
    """A rare command is looked up by its keys. For a common one it is quicker to walk back from the newest event."""
    texts = CommandText.objects.filter(text__contains=storable(command).casefold())
    keys = list(texts.values_list("key", flat=True)[: _FEW_TEXTS + 1])
    if len(keys) <= _FEW_TEXTS:
        return Q(commands_key__in=keys)
    return ~Q(commands_key="") & Q(Exists(texts.filter(key=OuterRef("commands_key"))))

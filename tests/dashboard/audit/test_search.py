from datetime import timedelta
from types import SimpleNamespace

import pytest

from dashboard.accounts.actors import OPERATOR
from dashboard.audit import trail
from dashboard.audit.models import Event
from dashboard.audit.search import Filters, in_order, matching, newest_first
from dashboard.audit.trail import record
from dashboard.repos import registering
from dashboard.repos.models import Repository
from dashboard.repos.trail import events_visible_to
from tests.dashboard.audit.events import WIDGET, fill
from tests.support.dashboard import person

pytestmark = pytest.mark.django_db


def found(events=None, **filters):
    events = Event.objects.all() if events is None else events
    return [event.number for event in newest_first(matching(events, Filters(**filters)), None, 100).events]


def test_each_filter_narrows_and_they_combine():
    record(person("approver"), "plan.approved", repo=WIDGET, commands=[{"cmd": "make Test"}])
    second = record(person("member"), "batch.changed", repo=WIDGET, excluded=[{"cmd": "npm run ÉTÉ 100%"}])
    record(person("approver"), "plan.declined", repo=SimpleNamespace(pk=8, name="gadget"), note="make test")
    assert found(person="approver") == [3, 1]
    assert found(repo=7) == [2, 1]
    assert found(action="batch.changed") == [2]
    assert found(command="make test") == [1]
    assert found(command="été") == found(command="%") == [2]
    assert found(since=second.at) == [3, 2]
    assert found(before=second.at) == [1]
    assert found(person="approver", repo=7, command="MAKE") == [1]
    assert found(command="\0") == found(person="\0") == found(command="_") == []


def test_a_command_in_many_different_batches_is_found_in_all_of_them():
    fill(30)
    record(OPERATOR, "plan.approved", commands=[{"cmd": "pytest"}])
    assert found(command="make step") == list(range(30, 0, -1))


def test_pages_miss_and_repeat_nothing_when_times_are_equal_or_the_clock_went_back(monkeypatch):
    now = trail.lock()
    for seconds in (0, 0, 0, -5, 1, 1, 1):
        monkeypatch.setattr(trail, "lock", lambda seconds=seconds: now + timedelta(seconds=seconds))
        fill(1)
    pages, after = [], None
    while not pages or after:
        page = newest_first(Event.objects.all(), after, 2)
        pages.append([event.number for event in page.events])
        after = page.older
    assert pages == [[7, 6], [5, 3], [2, 1], [4]]


def test_reading_in_order_gives_the_trail_as_it_stood_at_the_start(monkeypatch):
    monkeypatch.setattr("dashboard.audit.search._AT_A_TIME", 2)
    fill(5)
    numbers = []
    for events in in_order(Event.objects.all()):
        numbers += [event.number for event in events]
        fill(1)
    assert numbers == [1, 2, 3, 4, 5]


def test_a_restricted_repositorys_events_show_only_to_its_people_even_after_it_is_removed():
    admin, named, outsider = person("admin"), person("viewer", "named").user, person("approver").user
    secret = Repository.objects.create(name="secret", url="/secret", restricted=True)
    secret.members.add(named)
    record(admin, "plan.approved", repo=secret, commands=[{"cmd": "make secret"}])
    record(admin, "plan.approved", repo=Repository.objects.create(name="open", url="/open"))
    record(admin, "session.started")
    assert found(events_visible_to(named)) == [3, 2, 1]
    assert found(events_visible_to(outsider)) == [3, 2]
    assert found(events_visible_to(outsider), repo=secret.pk) == found(events_visible_to(outsider), command="e") == []
    registering.remove(admin, secret)
    assert found(events_visible_to(outsider)) == [3, 2]
    assert found(events_visible_to(admin.user)) == [4, 3, 2, 1]

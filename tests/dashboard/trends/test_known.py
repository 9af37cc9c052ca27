from datetime import timedelta

import pytest
from django.utils import timezone

from dashboard.audit.models import Event
from dashboard.audit.sentences import sentence
from dashboard.errors import Conflict, Forbidden, Invalid
from dashboard.trends.known import mark_known, unmark_known
from tests.support.dashboard import person


@pytest.fixture
def failure(widget):
    widget.run({"make test": "project", "make lint": "pass"})
    return widget.streak("make test")


def test_a_known_failure_is_failing_again_once_its_mark_expires(widget, failure, monkeypatch):
    mark_known(person("approver"), failure, "Waits for upstream", 7)
    widget.run({"make test": "project", "make lint": "pass"})
    assert (widget.track().health, widget.streak("make test").state) == ("known", "known")
    later = timezone.now() + timedelta(days=7, seconds=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert (widget.track().health, widget.streak("make test").state) == ("failing", "failing")


def test_a_mark_covers_neither_another_command_nor_a_later_failure(widget, failure):
    mark_known(person("approver"), failure, "Waits for upstream", 7)
    widget.run({"make test": "project", "make lint": "doc"})
    assert widget.track().health == "failing"
    widget.run({"make test": "pass", "make lint": "pass"})
    widget.run({"make test": "project", "make lint": "pass"})
    assert widget.track().health == "failing"


def test_marking_and_unmarking_are_audited(widget, failure):
    mark_known(person("approver"), failure, " Waits for upstream ", 7)
    unmark_known(person("approver"), failure)
    marked, unmarked = Event.objects.filter(action__startswith="failure.").order_by("number")
    assert sentence(marked.body).startswith("approver marked a failure in widget (main) as known until 2")
    assert marked.body["details"]["note"] == "Waits for upstream"
    assert unmarked.commands_under("commands")[0]["cmd"] == "make test"
    assert widget.track().health == "failing"
    with pytest.raises(Conflict):
        unmark_known(person("approver"), failure)


def test_a_member_can_mark_only_as_an_owner(widget, failure):
    with pytest.raises(Forbidden):
        mark_known(person("member"), failure, "Mine", 1)
    widget.repository.owners.add(person("member").user, person("viewer").user)
    assert mark_known(person("member"), failure, "Mine", 1).is_known
    with pytest.raises(Forbidden):
        unmark_known(person("viewer"), failure)


@pytest.mark.parametrize(("note", "days"), [(" ", 7), ("x" * 2001, 7), ("Why", 0), ("Why", 91), ("Why", 10**30)])
def test_a_mark_needs_a_note_and_a_near_expiry(failure, note, days):
    with pytest.raises(Invalid):
        mark_known(person("approver"), failure, note, days)


def test_a_failure_that_was_fixed_meanwhile_cannot_be_marked(widget, failure):
    widget.run({"make test": "pass"})
    with pytest.raises(Conflict):
        mark_known(person("approver"), failure, "Too late", 7)

from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from dashboard.audit.entries import hash_of
from dashboard.audit.models import CommandText, Event, Verification, columns
from dashboard.audit.verifying import last_verification, make_checkpoint, verify_daily, verify_trail
from dashboard.errors import Conflict, Invalid
from tests.dashboard.audit.events import fill, rehashed
from tests.support.trail import unprotected

pytestmark = pytest.mark.django_db


def change(number, /, **values):
    with unprotected():
        Event.objects.filter(number=number).update(**values)


def remove(**lookup):
    with unprotected():
        Event.objects.filter(**lookup).delete()


def rewrite(bodies):
    remove()
    for entry in rehashed(bodies):
        Event.objects.create(canonical=entry.text, hash=entry.hash, **columns(Event(canonical=entry.text).body))


def problem(*checkpoints):
    return verify_trail("test", checkpoints).problem


def test_an_untouched_trail_verifies_and_the_finding_is_kept():
    events = fill()
    assert problem(make_checkpoint()) == ""
    kept = last_verification()
    assert (kept.events, kept.head, kept.checkpoints, kept.by) == (5, events[-1].hash, 1, "test")


@pytest.mark.parametrize("number", [1, 3, 5])
def test_an_edit_is_named(number):
    change(number, canonical=fill()[number - 1].canonical.replace("note", "nope"))
    assert problem().startswith(f"Event {number} has been edited")


def test_an_edit_that_was_hashed_again_breaks_the_next_link():
    text = fill()[2].canonical.replace("note 3", "fine")
    change(3, canonical=text, hash=hash_of(text))
    assert problem().startswith("Event 4 doesn't follow from what is before it: it or event 3 has been edited")


@pytest.mark.parametrize("text", ["", "[]", "{}", "not json"])
def test_an_event_replaced_by_something_else_is_named(text):
    fill()
    change(2, canonical=text, hash=hash_of(text))
    assert problem().startswith("Event 2 has been replaced")
    assert Event.objects.get(number=2).readable["details"] == {"stored": text}


@pytest.mark.parametrize(
    "values", [{"person": "other"}, {"action": "a.b"}, {"repo_id": None}, {"at": timezone.now()}, {"commands_key": ""}]
)
def test_hiding_an_event_from_a_filter_is_an_edit(values):
    fill()
    change(2, **values)
    assert problem().startswith(f"Event 2 has been edited: its {next(iter(values))} column")


def test_hiding_a_command_from_search_is_detected():
    fill()
    with unprotected():
        CommandText.objects.filter(text="make step4").update(text="make nothing")
    assert problem().startswith("Event 4 has been hidden from search")


@pytest.mark.parametrize("number", [1, 3])
def test_a_removal_is_named(number):
    fill()
    remove(number=number)
    assert problem().startswith(f"Event {number} is missing")


def test_a_reordering_is_named():
    fill()
    change(2, number=99)
    change(3, number=2)
    change(99, number=3)
    assert problem().startswith("Event 2 ")


def test_a_cut_tail_shows_against_a_checkpoint():
    fill()
    checkpoint = make_checkpoint()
    remove(number__gt=3)
    assert problem() == ""
    assert problem(checkpoint).startswith("Event 4 is missing: the trail has been cut")


def test_a_cut_tail_shows_against_the_last_verification_until_it_is_put_back():
    last = fill()[-1]
    assert problem() == ""
    remove(number=5)
    assert problem().startswith("Event 5 is missing")
    assert problem().startswith("Event 5 is missing")
    last.save(force_insert=True)
    assert problem() == ""


def test_a_recomputed_chain_shows_against_checkpoints_which_narrow_it_down():
    events = fill(2)
    early = make_checkpoint()
    events += fill(3)
    late = make_checkpoint()
    events[3].body["details"]["note"] = "rewritten"
    rewrite([event.body for event in events])
    assert problem(early) == ""
    Verification.objects.all().delete()
    assert problem(late, early).endswith("it, or an earlier one from event 3 on, has been rewritten.")


def test_a_checkpoint_still_holds_after_more_events():
    fill()
    checkpoint = make_checkpoint()
    fill()
    assert problem(checkpoint) == ""


def test_a_checkpoint_edited_to_fit_a_cut_is_refused():
    events = fill()
    with pytest.raises(Invalid, match="signature doesn't match"):
        problem(replace(make_checkpoint(), number=3, hash=events[2].hash))


def test_a_checkpoint_signed_with_another_key_is_refused(monkeypatch):
    fill()
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("COUNTERSIGN_AUDIT_KEY", "another key " * 4)
        foreign = make_checkpoint()
    with pytest.raises(Invalid, match="was signed with the key"):
        problem(foreign)


def test_an_empty_trail_has_nothing_to_sign():
    with pytest.raises(Conflict, match="empty"):
        make_checkpoint()


def test_the_scheduler_verifies_once_a_day():
    fill()
    verify_daily()
    verify_daily()
    assert Verification.objects.count() == 1
    Verification.objects.update(at=timezone.now() - timedelta(hours=25))
    verify_daily()
    assert Verification.objects.count() == 2

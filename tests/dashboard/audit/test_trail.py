import hashlib
import json

import pytest
from django.core.management import call_command
from django.core.management.base import CommandError
from django.core.management.commands import flush
from django.db import DatabaseError, connection, transaction

from dashboard.accounts import people
from dashboard.accounts.actors import OPERATOR
from dashboard.audit.models import Event
from dashboard.audit.trail import record
from dashboard.audit.verifying import verify_trail
from dashboard.repos import registering
from tests.dashboard.audit.events import fill, last_event
from tests.support.dashboard import person
from tests.support.together import together

pytestmark = pytest.mark.django_db


def test_each_event_holds_its_number_its_version_and_the_hash_before_it():
    first, second = fill(2)
    assert (first.body["number"], first.body["version"], first.body["previous"]) == (1, 1, "0" * 64)
    assert (second.body["number"], second.body["previous"]) == (2, first.hash)
    assert Event.objects.get(number=2).hash == hashlib.sha256(second.canonical.encode("ascii")).hexdigest()


def test_an_event_says_who_acted_from_where_and_through_what():
    actor = person("approver")
    assert record(actor, "plan.approved").body["actor"] == {
        "id": actor.user.pk,
        "name": "approver",
        "role": "approver",
        "via": "web",
        "address": "127.0.0.1",
        "token": None,
    }


def test_a_change_that_is_rolled_back_leaves_no_event_and_no_gap():
    fill(1)
    with transaction.atomic():
        record(OPERATOR, "repo.removed")
        transaction.set_rollback(True)
    assert record(OPERATOR, "repo.registered").number == 2


def test_any_text_is_kept_exactly():
    text = "nul\0 stray\udcff \u202e é 😀\r\n"
    record(OPERATOR, "plan.approved", commands=[{"cmd": text}], by_row={10: "a", 9: "b"})
    assert last_event("plan.approved")["details"]["commands"] == [{"cmd": text}]
    assert verify_trail("test").problem == ""


def test_events_outlive_their_repository_and_their_person():
    approver = person("approver")
    registering.remove(person("admin"), registering.register(approver, "https://git.example/team/widget"))
    people.remove_person(OPERATOR, people.deactivate(OPERATOR, approver.user))
    event = last_event("repo.registered")
    assert (event["actor"]["name"], event["repo"]["name"]) == ("approver", "widget")
    assert verify_trail("test").problem == ""


@pytest.mark.parametrize(
    ("vendor", "statement"),
    [
        ("", "UPDATE audit_event SET person = 'x' WHERE number = 1"),
        ("", "DELETE FROM audit_event WHERE number = 2"),
        ("", "DELETE FROM audit_event"),
        ("", "UPDATE audit_commandtext SET text = ''"),
        ("", "DELETE FROM audit_commandtext"),
        ("sqlite", "INSERT OR REPLACE INTO audit_event SELECT * FROM audit_event WHERE number = 1"),
        ("postgresql", "TRUNCATE audit_event"),
        ("postgresql", "SET LOCAL session_replication_role = replica; DELETE FROM audit_event"),
        (
            "postgresql",
            "INSERT INTO audit_event SELECT * FROM audit_event ON CONFLICT (number) DO UPDATE SET person = 'x'",
        ),
    ],
)
def test_the_database_itself_refuses_to_change_the_trail(vendor, statement):
    if vendor not in ("", connection.vendor):
        pytest.skip(f"for {vendor}")
    fill(2)
    with pytest.raises(DatabaseError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)
    assert verify_trail("test").events == 2


@pytest.mark.django_db(transaction=True)
def test_the_flush_command_that_production_has_cannot_empty_the_trail():
    fill(2)
    with pytest.raises(CommandError):
        call_command(flush.Command(), interactive=False)
    assert Event.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_concurrent_writers_make_one_gapless_chain():
    def write():
        for step in range(15):
            with transaction.atomic():
                record(OPERATOR, "plan.approved", commands=[{"cmd": f"make {step}"}])
                transaction.set_rollback(step % 5 == 0)

    together(*[write] * 6)
    found = verify_trail("test")
    assert (found.problem, found.events) == ("", 6 * 12)
    times = [json.loads(text)["at"] for text in Event.objects.order_by("number").values_list("canonical", flat=True)]
    assert times == sorted(times)

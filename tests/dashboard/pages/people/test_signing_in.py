from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.utils import timezone

from dashboard.accounts import links, people, throttling
from dashboard.accounts.actors import OPERATOR
from dashboard.audit.models import Event
from tests.dashboard.audit.events import exported, last_event
from tests.support.site import PASSWORD


@pytest.fixture(autouse=True)
def member(db):
    return people.add_person(OPERATOR, "member", "member", PASSWORD)


def attempt(client, name="member", password=PASSWORD, path="/sign-in/", address="192.0.2.1", **headers):
    return client.post(path, {"username": name, "password": password}, REMOTE_ADDR=address, **headers)


def fail(client, times, **how):
    return [attempt(client, password="wrong", **how).status_code for _ in range(times)]


def test_signing_in_and_out_is_recorded_with_the_address(client):
    assert attempt(client, " Member ", path="/sign-in/?next=/audit/%3Faction%3Dx").url == "/audit/?action=x"
    actor = last_event("session.started")["actor"]
    assert (actor["name"], actor["address"], actor["via"]) == ("member", "192.0.2.1", "web")
    client.post("/sign-out/")
    assert last_event("session.ended")["actor"]["name"] == "member"
    assert client.get("/account/").url == "/sign-in/?next=/account/"


@pytest.mark.parametrize("wanted", ["https://other.example/", "//other.example", "/\\other.example", "audit", "/%0Ax"])
def test_signing_in_leads_only_to_our_own_pages(client, wanted):
    assert attempt(client, path=f"/sign-in/?next={wanted}").url == "/"


def test_a_refusal_does_not_say_which_part_was_wrong(client):
    people.deactivate(OPERATOR, people.add_person(OPERATOR, "former", "viewer", PASSWORD))
    answers = [attempt(client, password="wrong"), attempt(client, "nobody"), attempt(client, "former")]
    assert len({(answer.status_code, *answer.context["form"].non_field_errors()) for answer in answers}) == 1
    assert answers[0].status_code == 400


def test_a_failure_is_recorded_but_never_what_may_be_a_password(client):
    fail(client, 1)
    assert last_event("session.failed")["details"] == {"user": "member"}
    attempt(client, name="my-real-password", password="member")
    assert last_event("session.failed")["details"] == {"user": ""}
    assert "my-real-password" not in exported()


def test_five_failures_shut_out_that_name_from_that_address_for_a_while(client):
    assert fail(client, 3) + fail(client, 2, name="MEMBER") == [400, 400, 400, 400, 429]
    events = Event.objects.count()
    assert last_event("session.throttled")["number"] == events
    refused = attempt(client)
    assert (refused.status_code, Event.objects.count()) == (429, events)
    assert "Try again in 15 minutes" in refused.text
    assert attempt(client, address="192.0.2.2").status_code == 302
    assert attempt(client).status_code == 429
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert attempt(client).status_code == 302


def test_headers_that_the_client_chooses_do_not_buy_more_tries(client):
    for number in range(5):
        fail(client, 1, HTTP_X_FORWARDED_FOR=f"192.0.2.{100 + number}", HTTP_USER_AGENT=f"agent {number}")
    assert attempt(client, HTTP_X_FORWARDED_FOR="192.0.2.200").status_code == 429
    assert last_event("session.throttled")["actor"]["address"] == "192.0.2.1"


def test_trying_many_names_from_one_address_is_throttled_too(client, monkeypatch):
    monkeypatch.setattr(throttling, "FAILURES_FROM_AN_ADDRESS", 3)
    assert [attempt(client, f"name{number}").status_code for number in range(3)] == [400, 400, 429]
    assert attempt(client).status_code == 429


def test_a_success_starts_the_count_again(client):
    fail(client, 4)
    attempt(client)
    assert fail(client, 4) == [400] * 4


def test_a_reset_link_lifts_the_lock_out(client, member):
    fail(client, 5)
    client.post(links.issue_reset(OPERATOR, member).url, {"password": PASSWORD, "again": PASSWORD})
    assert attempt(client).status_code == 302


@pytest.mark.parametrize("odd", [{"name": "a\0b"}, {"name": "é" * 999}, {"address": "unknown"}, {"address": ""}])
def test_odd_input_is_only_refused(client, odd):
    assert fail(client, 2, **odd) == [400, 400]

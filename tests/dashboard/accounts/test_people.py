import pytest

from dashboard.accounts import links, people, tokens
from dashboard.accounts.actors import OPERATOR, Actor
from dashboard.accounts.models import Role, User
from dashboard.errors import Conflict, Forbidden, Invalid
from tests.dashboard.audit.events import last_event
from tests.support.dashboard import person

pytestmark = pytest.mark.django_db


def test_each_role_includes_those_below_it_and_a_deactivated_person_has_none():
    held = {role: [each for each in Role.values if User(role=role).has_role(each)] for role in ("viewer", "approver")}
    assert held == {"viewer": ["viewer"], "approver": ["viewer", "member", "approver"]}
    assert not User(role="admin", is_active=False).has_role("viewer")


@pytest.mark.parametrize("via", ["web", "api", "cli", "scheduler", "webhook", "worker"])
def test_nobody_has_no_role_whatever_the_entrance(via):
    with pytest.raises(Forbidden):
        Actor(None, via).require(Role.VIEWER)


@pytest.mark.parametrize("name", ["", "two words", "-dash", "a" * 151, "\u0430dmin", "nul\0", "a\u200bb", "a\nb"])
def test_a_name_that_could_mislead_is_refused(name):
    with pytest.raises(Invalid, match="A user name is"):
        people.add_person(OPERATOR, name, "viewer")


def test_names_differ_by_more_than_case():
    people.add_person(OPERATOR, "Lead", "viewer")
    with pytest.raises(Conflict, match="taken"):
        people.add_person(OPERATOR, "lead", "admin")
    assert people.find_person("LEAD").role == "viewer"


def test_a_role_change_is_recorded_with_before_and_after():
    people.change_role(person("admin"), person("viewer").user, "approver")
    details = last_event("user.role_changed")["details"]
    assert (details["user"], details["before"], details["after"]) == (
        "viewer",
        {"role": "viewer"},
        {"role": "approver"},
    )


def test_only_admins_manage_people():
    approver, viewer = person("approver"), person("viewer").user
    for attempt in (
        lambda: people.add_person(approver, "new", "viewer"),
        lambda: people.change_role(approver, approver.user, "admin"),
        lambda: people.deactivate(approver, viewer),
        lambda: people.reactivate(approver, viewer),
        lambda: people.remove_person(approver, viewer),
        lambda: links.invite(approver, "viewer"),
        lambda: links.issue_reset(approver, viewer),
    ):
        with pytest.raises(Forbidden):
            attempt()


def test_the_last_active_admin_stays():
    admin = person("admin")
    people.deactivate(admin, person("admin", "former").user)
    for actor in (admin, OPERATOR):
        with pytest.raises(Conflict, match="only admin"):
            people.change_role(actor, admin.user, "approver")
        with pytest.raises(Conflict, match="only admin"):
            people.deactivate(actor, admin.user)
        with pytest.raises(Conflict, match="Deactivate"):
            people.remove_person(actor, admin.user)


def test_an_admin_can_step_down_once_there_is_another_and_their_invitations_go():
    admin, _ = person("admin"), person("admin", "other")
    links.invite(admin, "admin")
    assert people.change_role(admin, admin.user, "viewer").role == "viewer"
    assert not links.invitations()


def test_deactivating_ends_sessions_tokens_and_links_and_reactivating_restores_none(client):
    member = person("member")
    client.force_login(member.user)
    _, secret = tokens.create_token(member, member.user)
    reset = links.issue_reset(OPERATOR, member.user).url
    assert client.get("/account/").status_code == 200
    people.reactivate(OPERATOR, people.deactivate(OPERATOR, member.user))
    assert client.get("/account/").status_code == 302
    assert tokens.token_for(secret) is None
    assert client.get(reset).status_code == 404

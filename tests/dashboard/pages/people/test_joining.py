import pytest
from django.test import Client
from django.utils import timezone

from dashboard.accounts import links, people
from dashboard.accounts.actors import OPERATOR
from dashboard.accounts.first_admin import first_admin_link
from dashboard.accounts.models import Link, User
from tests.dashboard.audit.events import exported, last_event
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db


def fill_in(url, **changes):
    browser = Client()
    return browser, browser.post(url, {"username": "new", "password": PASSWORD, "again": PASSWORD} | changes)


def test_the_first_admin_link_works_once(client):
    link = first_admin_link()
    assert "no admin yet" in client.get("/sign-in/").text
    assert client.get(link).status_code == 200
    browser, _ = fill_in(link, email="new@example.com")
    assert browser.get("/people/").status_code == 200
    assert first_admin_link() is None
    assert fill_in(link, username="second")[1].status_code == 404
    assert list(User.objects.values_list("username", "role", "email")) == [("new", "admin", "new@example.com")]


def test_the_first_admin_link_cannot_be_guessed_and_differs_between_sites(settings):
    link = first_admin_link()
    settings.SECRET_KEY = "the key of another site, which is long enough"
    assert fill_in(link)[1].status_code == 404
    assert not User.objects.exists()


def test_an_invitation_gives_its_role_once_and_is_not_stored(client, sign_in):
    sign_in("admin")
    url = client.post("/people/", {"role": "approver", "note": "for the reviewer"}).context["issued"].url
    assert url.split("/")[-2] not in str(list(Link.objects.values())) + exported() + client.get("/people/").text
    assert "approver role" in Client().get(url).text
    browser, _ = fill_in(url, role="admin")
    assert browser.get("/account/").context["user"].role == "approver"
    assert last_event("user.joined")["details"]["invited_by"] == "admin"
    assert fill_in(url, username="second")[1].status_code == 404


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"username": "Taken"}, "is taken"),
        ({"username": "two words"}, "A user name is"),
        ({"again": "something else"}, "differ"),
        ({"password": "password", "again": "password"}, "too common"),
        ({"email": "nowhere"}, "valid email"),
    ],
)
def test_a_mistake_on_the_form_does_not_spend_the_invitation(mistake, message):
    people.add_person(OPERATOR, "taken", "viewer")
    url = links.invite(OPERATOR, "member").url
    _, refused = fill_in(url, **mistake)
    assert (refused.status_code, message in refused.text) == (400, True)
    assert fill_in(url)[1].status_code == 302


def test_an_invitation_that_is_withdrawn_or_expired_admits_nobody(client, sign_in):
    sign_in("admin")
    withdrawn, expired = links.invite(OPERATOR, "member"), links.invite(OPERATOR, "member")
    client.post(f"/people/invitations/{withdrawn.link.pk}/withdraw/")
    Link.objects.filter(pk=expired.link.pk).update(expires_at=timezone.now())
    assert [fill_in(issued.url)[1].status_code for issued in (withdrawn, expired)] == [404, 404]


def test_a_reset_link_works_once_ends_other_sessions_and_replaces_an_earlier_one(client, sign_in):
    member = sign_in("member")
    earlier, url = (links.issue_reset(OPERATOR, member).url for _ in range(2))
    assert fill_in(earlier)[1].status_code == fill_in(url.replace("/reset/", "/join/"))[1].status_code == 404
    browser, _ = fill_in(url, password="quite another phrase", again="quite another phrase")
    assert User.objects.get().check_password("quite another phrase")
    assert (browser.get("/account/").status_code, client.get("/account/").status_code) == (200, 302)
    assert fill_in(url)[1].status_code == 404

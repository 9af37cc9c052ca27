import pytest
from django.test import Client
from django.urls import reverse

from dashboard.accounts import links, tokens
from dashboard.accounts.actors import OPERATOR
from dashboard.accounts.models import Role
from dashboard.audit.models import Event
from dashboard.pages.people.urls import urlpatterns
from tests.support.dashboard import person

# The method, the least role (None: no sign-in), what the URL names, and the answer to someone who may.
ROUTES = {
    "sign-in": ("POST", None, None, 400),
    "sign-out": ("POST", None, None, 302),
    "oidc-start": ("GET", None, None, 404),
    "openid_connect_callback": ("GET", None, None, 404),
    "first-admin": ("GET", None, "secret", 404),
    "join": ("GET", None, "secret", 404),
    "reset": ("GET", None, "secret", 404),
    "account": ("GET", "viewer", None, 200),
    "account-email": ("POST", "viewer", None, 302),
    "account-password": ("POST", "viewer", None, 400),
    "account-connect": ("POST", "viewer", None, 404),
    "tokens": ("GET", "viewer", None, 200),
    "token-revoke": ("POST", "viewer", "token", 302),
    "people": ("GET", "admin", None, 200),
    "invitation-withdraw": ("POST", "admin", "invitation", 302),
    "person": ("GET", "admin", "person", 200),
    "person-role": ("POST", "admin", "person", 302),
    "person-reset": ("POST", "admin", "person", 200),
    "person-reactivate": ("POST", "admin", "person", 302),
    "person-deactivate": ("POST", "admin", "person", 302),
    "person-remove": ("POST", "admin", "person", 302),
    "audit": ("GET", "viewer", None, 200),
    "audit-event": ("GET", "viewer", "event", 200),
    "audit-jsonl": ("GET", "viewer", None, 200),
    "audit-csv": ("GET", "viewer", None, 200),
    "audit-checkpoint": ("GET", "viewer", None, 200),
    "audit-verify": ("POST", "admin", None, 302),
}


def walk(role, **options):
    user = person(role or "viewer").user
    named = {
        "secret": "unknown",
        "token": tokens.create_token(OPERATOR, user)[0].pk,
        "invitation": links.invite(OPERATOR, "member").link.pk,
        "person": person("member", "subject").user.pk,
        "event": 1,
    }
    client = Client(**options)
    for name, (method, least, argument, status) in ROUTES.items():
        if role:
            client.force_login(user)
        url = reverse(name, args=[named[argument]] if argument else [])
        yield name, method, least, status, client.generic(method, url)


def test_every_route_is_known():
    assert {pattern.name for pattern in urlpatterns} == set(ROUTES)


@pytest.mark.parametrize("role", [None, *Role.values])
def test_each_route_admits_its_role_and_no_lower_one(db, role):
    for name, _, least, status, response in walk(role):
        if least and not role:
            assert response.url.startswith("/sign-in/?next="), name
        else:
            assert response.status_code == (status if not least or role in Role.at_least(least) else 403), name


def test_no_form_is_accepted_without_its_csrf_token(db):
    answers = {
        response.status_code for _, how, _, _, response in walk("admin", enforce_csrf_checks=True) if how != "GET"
    }
    assert answers == {403}
    assert Event.objects.count() == 2


def test_another_persons_token_is_not_there_to_revoke(client, sign_in):
    sign_in("approver")
    token, secret = tokens.create_token(OPERATOR, person("member").user)
    assert client.post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    assert tokens.token_for(secret)

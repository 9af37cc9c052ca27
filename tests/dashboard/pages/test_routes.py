from unittest.mock import MagicMock
from urllib.parse import urlsplit

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from dashboard.audit.models import Event
from dashboard.repos.models import Repository
from tests.dashboard.pages.routes import NAME, ROLES, ROUTES, WALKED_ELSEWHERE, make_world


@pytest.fixture
def world(db, make_repo):
    return make_world(make_repo)


def patterns(resolver, prefix=""):
    for entry in resolver.url_patterns:
        if not isinstance(entry, URLResolver):
            yield prefix + str(entry.pattern)
        elif getattr(entry.urlconf_name, "__name__", "") not in WALKED_ELSEWHERE:
            yield from patterns(entry, prefix + str(entry.pattern))


class AnyThing(dict):
    def __missing__(self, name):
        return MagicMock(pk=1)


def use(client, route, world):
    """The answer, and how many audit events the request wrote. The database is then put back."""
    path = route.path.format(**vars(world))
    form = getattr(world, route.post) if isinstance(route.post, str) else route.post
    with transaction.atomic():
        before = Event.objects.count()
        response = client.get(path) if form is None else client.post(path, form)
        written = Event.objects.count() - before
        transaction.set_rollback(True)
    return response, written


def test_every_route_has_a_row_in_the_table():
    known = {resolve(urlsplit(route.path.format_map(AnyThing())).path).route for route in ROUTES}
    assert set(patterns(get_resolver())) - known == set()


def test_each_route_admits_exactly_the_roles_that_its_row_names(world, signed_in):
    for role in ROLES:
        client = signed_in(role)
        for route in ROUTES:
            response, written = use(client, route, world)
            if route.role and ROLES.index(role) < ROLES.index(route.role):
                assert (response.status_code, written) == (403, 0), (role, route)
            else:
                assert response.status_code == (route.status or (200 if route.post is None else 302)), (role, route)


def test_without_a_sign_in_every_private_route_leads_to_the_sign_in_page(world):
    client = Client()
    for route in ROUTES:
        response, written = use(client, route, world)
        to_sign_in = response.get("Location", "").startswith("/sign-in/")
        assert (to_sign_in, written) == (True, 0) if route.role else not to_sign_in, route


def test_a_restricted_repository_exists_only_for_its_named_people(world, signed_in):
    Repository.objects.update(restricted=True)
    outsider, insider = signed_in("approver", "outsider"), signed_in("approver", "insider")
    world.repository.members.add(insider.session["_auth_user_id"])
    for route in ROUTES:
        response, written = use(outsider, route, world)
        assert NAME not in response.text, route
        if route.names_the_repository and route.role:
            assert (response.status_code, written) == (404, 0), route
            assert use(insider, route, world)[0].status_code != 404 or route.status == 404, route


def test_no_button_works_by_a_link_or_from_another_site(world, signed_in):
    client = Client(enforce_csrf_checks=True)
    client.cookies = signed_in("admin").cookies
    before = Event.objects.count()
    for route in (route for route in ROUTES if route.post is not None and route.role):
        assert use(client, route, world)[0].status_code == 403, route
        assert client.get(route.path.format(**vars(world))).status_code in (200, 405), route
    assert Event.objects.count() == before


def test_no_form_fails_on_nonsense(world, signed_in):
    client = signed_in("admin")
    for route in (route for route in ROUTES if route.role):
        form = getattr(world, route.post) if isinstance(route.post, str) else route.post
        names = [*(form or ()), "q", "page", "branch", "file", "first", "last", "after", "plan", "note", "kind"]
        for nonsense in ("²\0", "9" * 5000):
            path, data = urlsplit(route.path.format(**vars(world))).path, dict.fromkeys(names, nonsense)
            with transaction.atomic():
                response = client.get(path, data) if form is None else client.post(path, data)
                transaction.set_rollback(True)
            assert response.status_code < 500, (route, nonsense)

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from dashboard.repos.models import Repository


def add_repositories(count):
    start = Repository.objects.count()
    return [Repository.objects.create(name=f"r{n}", url=f"/r{n}").pk for n in range(start, start + count)]


def test_paging_misses_nothing_when_an_item_goes_between_pages(caller):
    viewer, ids = caller("viewer"), add_repositories(5)
    first = viewer.get("/repos?limit=2")
    Repository.objects.filter(pk=ids[0]).delete()
    rest = viewer.get(f"/repos?limit=3&after={first['next']}")
    assert ([item["id"] for item in first["items"] + rest["items"]], rest["next"]) == (ids, None)


def test_a_list_takes_the_same_number_of_queries_however_long_it_is(caller):
    member = caller("member")
    counts = []
    for more in (1, 5):
        add_repositories(more)
        member("POST", "/plans", expect=202)
        with CaptureQueriesContext(connection) as queries:
            assert all(member.get(path)["items"] for path in ("/repos", "/plans", "/audit"))
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "detail"),
    [
        ("POST", "/repos", b"{", 400, "The body is not JSON"),
        ("POST", "/repos", b"\xff", 400, "The body is not JSON"),
        ("POST", "/repos", b"[" * 100_000, 400, "The body is not JSON"),
        ("POST", "/repos", [], 400, "must be a JSON object"),
        ("POST", "/repos", None, 422, "body: Field required"),
        ("POST", "/repos", {}, 422, "url: Field required"),
        ("POST", "/repos", {"url": 1}, 422, "url: Input should be a valid string"),
        ("POST", "/repos", {"url": "a\0"}, 400, "holds a NUL"),
        ("POST", "/repos", {"url": "not a URL"}, 400, "holds no spaces"),
        ("POST", "/repos", {"url": "x" * 3_000_000}, 413, "over the limit"),
        ("POST", "/plans/1/batches", {"exclud": []}, 422, "exclud: there is no such field"),
        ("POST", "/plans/1/approve", {"digest": "x", "acknowledge": "no"}, 422, "acknowledge: Input should be"),
        ("GET", "/repos?limit=0", None, 422, "limit: Input should be greater"),
        ("GET", "/audit?since=0001-01-01T00:00%2B05:00", None, 400, "years 1 to 9999"),
        ("GET", f"/runs/{10**30}", None, 404, "no such run"),
        ("GET", "/repos/", None, 404, "no such route"),
        ("PUT", "/repos", None, 405, "takes GET, POST"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_an_error_is_json_that_names_the_cause(caller, method, path, body, status, detail):
    assert detail in caller("admin")(method, path, body, status)["detail"]


def test_a_body_may_start_with_a_byte_order_mark(caller):
    assert caller("viewer")("PATCH", "/me", b'\xef\xbb\xbf{"email": "a@example.com"}\r\n')["email"] == "a@example.com"


def test_settings_name_people_by_user_name_and_change_whole_or_not_at_all(caller):
    admin, viewer, (pk,) = caller("admin"), caller("viewer"), add_repositories(1)
    admin("PATCH", f"/repos/{pk}", {"restricted": True, "members": ["nobody"]}, 400)
    admin("PATCH", f"/repos/{pk}", {"members": ["viewer"], "required_approvals": 3}, 400)
    assert {"restricted": False, "members": []}.items() <= admin.get(f"/repos/{pk}").items()
    admin("PATCH", f"/repos/{pk}", {"restricted": True, "members": ["Viewer"]})
    assert viewer.get(f"/repos/{pk}")["members"] == ["viewer"]


def test_a_token_follows_its_owners_role_and_can_revoke_itself(caller):
    admin, approver = caller("admin"), caller("approver")
    admin("PATCH", f"/people/{approver.user.pk}", {"role": "viewer"})
    approver("POST", "/repos", {"url": "https://git.example/a/b"}, 403)
    approver("DELETE", f"/tokens/{admin.token.pk}", expect=404)
    approver("DELETE", f"/tokens/{approver.token.pk}", expect=204)
    approver("GET", "/me", expect=401)


def test_the_reference_needs_a_sign_in_and_nothing_inline_or_from_elsewhere(caller, client):
    assert client.get("/api/v1/docs").status_code == 302
    client.force_login(caller("viewer").user)
    page = client.get("/api/v1/docs").text
    assert all(path in page for path in client.get("/api/v1/openapi.json").json()["paths"])
    assert "max_commands" in page
    assert not re.search(r"""(src|href)="(https?:)?//|<style|style=|<script(?![^>]* src=)""", page)

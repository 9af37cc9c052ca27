"""Connecting hosts and importing from them, against the stand-ins."""

from datetime import timedelta

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.test import Client
from django.utils import timezone

from dashboard.audit.models import Event
from dashboard.errors import Conflict, Invalid
from dashboard.integrations.hosts import connections, importing
from dashboard.integrations.hosts.github import api_address
from dashboard.integrations.hosts.kinds import host_of
from dashboard.integrations.hosts.outbox import send_all
from dashboard.integrations.models import Connection, Import
from dashboard.integrations.webhooks import configuring
from dashboard.repos.git_access import git_access
from dashboard.repos.models import Repository
from dashboard.runs.models import Plan
from tests.support.hosts.github import APP_ID, GitHub
from tests.support.hosts.stand_in import ACCOUNT, TOKEN, Refusal


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr("dashboard.integrations.hosts.github.GitHub.seconds_between_webhooks", 0)


def set_up_all(connection):
    send_all(importing.unhooked, "connection", importing.set_up, connection.pk)
    return {found.path: (found.step, found.error) for found in Import.objects.all()}


def test_a_token_is_tried_first_and_is_kept_nowhere_in_the_clear(admin, host):
    with pytest.raises(Invalid, match="refused the token"):
        connections.connect(admin, host.KIND, host.url, "mistyped")
    connection = connections.connect(admin, host.KIND, f" {host.url}{host.PREFIX}/ ", f"{TOKEN}\r\n")
    assert (connection.url, connection.account) == (host.url, ACCOUNT)
    assert host_of(connection).organisations() == ["team", ACCOUNT]
    assert TOKEN not in str([*Connection.objects.values(), *Event.objects.values()])
    with pytest.raises(Conflict, match="already connected"):
        connections.connect(admin, host.KIND, host.url, TOKEN)


@pytest.mark.parametrize(
    ("url", "secret", "cause"),
    [
        ("", "token", "address at which you browse"),
        ("git@git.invalid:team", "token", "address at which you browse"),
        ("https://me:secret@git.invalid", "token", "address at which you browse"),
        ("http://git.invalid", "token", "plain http"),
        ("https://git.invalid", "two\nlines", "one word"),
        ("https://git.invalid", "“token”", "nothing else"),
    ],
)
def test_a_mistake_is_named_before_anything_is_sent(admin, url, secret, cause):
    with pytest.raises(Invalid, match=cause):
        connections.connect(admin, "gitea", url, secret)


def test_githubs_api_is_found_from_the_address_that_people_browse():
    browsed = ("https://github.com", "https://acme.ghe.com", "https://git.example")
    expected = ["https://api.github.com", "https://api.acme.ghe.com", "https://git.example/api/v3"]
    assert list(map(api_address, browsed)) == expected


def test_an_import_makes_webhooks_once_and_keeps_what_was_registered(admin, host, connection):
    host.paths = [f"team/tool-{number:03}" for number in range(230)] + [f"{ACCOUNT}/notes"]
    known = Repository.objects.create(name="mine", url="git@127.0.0.1:team/tool-229", required_approvals=2)
    assert len(importing.repositories_of(admin, connection, f"{host.url}/team/")) == 230
    assert [found.path for found in importing.repositories_of(admin, connection, ACCOUNT)] == [f"{ACCOUNT}/notes"]
    with pytest.raises(Invalid, match="no repository 'other/thing'"):
        importing.request_import(admin, connection, "team", ["other/thing"])

    ticked = ["team/tool-000", "team/tool-001", "team/tool-229"]
    importing.request_import(admin, connection, "team", ticked)
    host.loses_answer_to = "keep_hook"
    assert "answered 502" in str(set_up_all(connection))
    connections.try_now(admin, connection)
    assert set_up_all(connection) == dict.fromkeys(ticked, ("plan", ""))
    assert (Repository.objects.count(), len(host.hooks)) == (3, 3)
    assert Import.objects.get(path="team/tool-229").repository == known

    _, secret = configuring.rotate_secret(admin, known)
    set_up_all(connection)
    assert [host.secret_of(hook) for hook in host.hooks if hook["path"] == "team/tool-229"] == [secret]


def test_first_plans_are_asked_for_a_few_at_a_time(admin, host, connection):
    host.paths = [f"team/tool-{number}" for number in range(5)]
    importing.request_import(admin, connection, "team", host.paths)
    set_up_all(connection)
    for expected in (2, 4, 5):
        importing.request_first_plans()
        importing.request_first_plans()
        assert Plan.objects.count() == expected
        Plan.objects.update(state="waiting")
    assert importing.progress_of(connection)["done"] == 5


def test_plans_that_wait_on_a_hung_host_hold_up_no_import(admin, host, connection):
    host.paths = [f"team/tool-{number}" for number in range(3)]
    importing.request_import(admin, connection, "team", host.paths)
    set_up_all(connection)
    importing.request_first_plans()
    Plan.objects.update(created_at=timezone.now() - timedelta(minutes=5))
    importing.request_first_plans()
    assert Plan.objects.filter(state="reading").count() == 3


def test_the_pages_import_what_is_ticked_and_show_why_one_failed(admin, host, connection):
    host.paths += ["team/widget-old"]
    client, page = Client(), f"/settings/hosts/{connection.pk}/"
    client.force_login(admin.user)
    form = client.get(f"{page}import/?organisation=team").text
    assert ('"team/widget" checked' in form, '"team/widget-old" checked' in form) == (True, False)
    assert "Check " in client.get(f"{page}import/?organisation=nobody").text
    client.post(f"{page}import/?organisation=team", {"paths": ["team/widget"]})
    assert "0 of 1 set up" in client.get(page).text

    host.trouble = Refusal(403, "Must have <b>admin</b> rights")
    set_up_all(connection)
    assert "Must have &lt;b&gt;admin&lt;/b&gt; rights" in client.get(page).text
    host.trouble = None
    client.post(f"{page}retry/")
    assert set_up_all(connection) == {"team/widget": ("done", "")}


def test_a_github_app_signs_for_itself_and_fetches_with_its_installations_token(admin):
    key = rsa.generate_private_key(65537, 2048)
    form = serialization.PrivateFormat.TraditionalOpenSSL
    pasted = key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption()).decode()
    with GitHub() as host:
        host.app_key = key.public_key()
        with pytest.raises(Invalid, match="not a GitHub App's private key"):
            connections.connect(admin, "github", host.url, pasted[:200], APP_ID)
        connection = connections.connect(admin, "github", host.url, pasted.replace("\n", "\r\n"), APP_ID)
        assert connection.account == "docs-checker[bot]"
        with pytest.raises(Invalid, match="not installed for others"):
            importing.repositories_of(admin, connection, "others")
        importing.request_import(admin, connection, "team", ["team/widget"])
        set_up_all(connection)
        stranger = Repository.objects.create(name="other", url=f"{host.url}/team/other.git")
        with git_access(Import.objects.get().repository) as imported, git_access(stranger) as registered:
            assert (TOKEN in imported.values(), TOKEN in registered.values()) == (True, False)
        assert sum(request.path.endswith("access_tokens") for request in host.requests) == 1

import json
from dataclasses import asdict

import pytest
from click.testing import CliRunner

from dashboard.accounts.models import User
from dashboard.accounts.tokens import token_for
from dashboard.audit.checkpoints import sign
from dashboard.audit.models import Event
from dashboard.cli import main
from tests.dashboard.audit.events import fill
from tests.support.cli import countersign
from tests.support.site import PASSWORD
from tests.support.trail import unprotected


@pytest.fixture
def run(db, monkeypatch):
    """In this process, where Django has started already."""
    for name in ("user", "token", "audit"):
        monkeypatch.setattr(f"dashboard.cli.{name}.start_django", lambda: None)
    return lambda *args, stdin=None: CliRunner().invoke(main, list(map(str, args)), input=stdin, catch_exceptions=False)


def test_the_commands_work_on_an_empty_data_folder_and_an_export_verifies_with_none(tmp_path):
    server = {"COUNTERSIGN_HOME": str(tmp_path / "server"), "COUNTERSIGN_DATABASE_URL": ""}
    added = countersign("user", "add", "lead", "--role", "admin", "--password-stdin", stdin=PASSWORD, env=server)
    assert (added.returncode, added.stderr) == (0, "")
    export = countersign("audit", "export", env=server).stdout
    elsewhere = {"COUNTERSIGN_HOME": str(tmp_path / "elsewhere"), "COUNTERSIGN_DATABASE_URL": "not even a URL"}
    verified = countersign("audit", "verify", "-", stdin=export, env=elsewhere)
    assert (verified.returncode, verified.stderr) == (0, "")
    assert json.loads(export)["hash"] in verified.stdout
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize("sent", ["{}", "{}\n", "{}\r\n", "\ufeff{}\r\nmore\r\n"])
def test_a_password_is_the_first_line_however_it_was_saved(run, sent):
    run("user", "add", "lead", "--role", "approver", "--password-stdin", stdin=sent.format(f" é{PASSWORD} ").encode())
    assert User.objects.get(role="approver").check_password(f" é{PASSWORD} ")


def test_without_a_password_the_person_gets_a_link_to_choose_one(run, client):
    link = run("user", "add", "lead", "--role", "viewer").stdout.split()[-1]
    assert not User.objects.get().has_usable_password()
    assert client.post(link, {"password": PASSWORD, "again": PASSWORD}).status_code == 302
    assert client.get(run("user", "reset", "lead").stdout.strip()).status_code == 200


def test_a_weak_password_gets_a_warning(run):
    assert "too short" in run("user", "add", "lead", "--role", "viewer", "--password-stdin", stdin="abc").stderr


@pytest.mark.parametrize(
    ("args", "stdin", "message"),
    [
        ("user add lead --role viewer", None, "is taken"),
        ("user add new --role owner", None, "not one of"),
        ("user add new --role viewer --password-stdin", "\n", "holds no password"),
        ("user add new --role viewer --password-stdin", b"\xff", "not UTF-8"),
        ("user add new --role viewer --email nowhere", None, "not an email"),
        ("user role lead viewer", None, "only admin"),
        ("user deactivate lead", None, "only admin"),
        ("token create nobody", None, "Nobody is called"),
        ("token create lead --scope root", None, "A scope is"),
        ("token revoke 999999999999999999999", None, "No token has"),
        ("audit verify no-such-file", None, "No such file"),
        ("audit verify --checkpoint -", "{}", "is not a checkpoint"),
        ("audit verify --public-key abc", None, "64 hexadecimal"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(run, args, stdin, message):
    User.objects.create(username="lead", role="admin")
    result = run(*args.split(), stdin=stdin)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert not Event.objects.exists()


def test_token_create_prints_the_token_alone(run):
    run("user", "add", "lead", "--role", "admin")
    (secret,) = run("token", "create", "lead", "--scope", "write", "--scope", "approve").stdout.splitlines()
    assert token_for(secret).scopes == ["read", "write", "approve"]
    run("token", "revoke", run("token", "list", "lead").stdout.split()[0])
    assert token_for(secret) is None


def test_verify_exits_1_and_names_the_event_in_an_altered_database(run):
    fill()
    assert run("audit", "verify").exit_code == 0
    with unprotected():
        Event.objects.filter(number=3).delete()
    result = run("audit", "verify")
    assert (result.exit_code, result.stdout[:18]) == (1, "Event 3 is missing")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.rstrip(),
        lambda text: text + b"\n\n",
    ],
)
def test_an_export_and_its_checkpoints_verify_however_they_were_saved(run, tmp_path, saved, monkeypatch):
    kept = b"".join(fill(2) and run("audit", "checkpoint").stdout_bytes for _ in range(2))
    (tmp_path / "kept").write_bytes(saved(kept))
    (tmp_path / "export").write_bytes(saved(run("audit", "export").stdout_bytes))
    key = run("audit", "key").stdout
    monkeypatch.setenv("COUNTERSIGN_AUDIT_KEY", "the auditor has no private key of ours")
    result = run("audit", "verify", tmp_path / "export", "--checkpoint", tmp_path / "kept", "--public-key", key)
    assert result.exit_code == 0
    assert "Up to event 4, it is also what was signed" in result.stdout


def test_the_empty_file_that_a_failed_export_leaves_does_not_verify(run):
    assert (run("audit", "verify").exit_code, run("audit", "verify", "-", stdin="").exit_code) == (0, 1)


def test_a_stray_byte_in_an_export_is_an_edit(run):
    fill()
    result = run("audit", "verify", "-", stdin=run("audit", "export").stdout_bytes.replace(b"note 4", b"note \xff"))
    assert (result.exit_code, result.stdout[:23]) == (1, "Event 4 has been edited")


def test_a_cut_export_with_a_checkpoint_made_to_fit_fails_against_the_real_key(run, tmp_path, monkeypatch):
    events, key = fill(), run("audit", "key").stdout
    (tmp_path / "cut").write_text("".join(event.entry.line for event in events[:3]))
    monkeypatch.setenv("COUNTERSIGN_AUDIT_KEY", "a key that someone else made for the purpose")
    forged = json.dumps(asdict(sign(3, events[2].hash)), indent=2)
    verify = ("audit", "verify", tmp_path / "cut", "--checkpoint", "-")
    assert "Pass --public-key" in run(*verify, stdin=forged).stdout
    assert run(*verify, "--public-key", key, stdin=forged).exit_code == 1

import pytest

from checks.errors import CountersignError
from dashboard.backups import back_up, restore
from tests.support.cli import countersign
from tests.support.dashboard import person
from tests.support.site import Site

KEYS = {f"COUNTERSIGN_{name}_KEY": name * 12 for name in ("SECRET", "ENCRYPTION", "AUDIT")}


def site_in(folder, token=None, **env):
    folder.mkdir()
    site = Site(folder, **KEYS, **env)
    site.token = token
    return site


def test_a_site_moves_to_postgresql_and_a_restored_queue_runs_nothing_again(tmp_path, postgres_url, declaring):
    with site_in(tmp_path / "first") as first:
        first.add_user()
        serve = first.start()
        repo = first.register(declaring("echo kept"))
        done = first.approve(first.plan(repo))
        finished = first.wait_for(f"/runs/{done}", "finished")
        waiting = first.plan(repo)
        removed = first.register(declaring("echo removed"))
        first.api(f"/repos/{removed}", method="DELETE")
        serve.terminate()
        serve.wait()
        first.start("web")
        queued = first.approve(waiting)
        trail = first.run("audit", "export")

    with site_in(tmp_path / "moved", first.token, COUNTERSIGN_DATABASE_URL=postgres_url) as moved:
        moved.run("restore", first.home / "countersign.sqlite3", "--move")
        moved.run("backup", tmp_path / "backup")
        moved.start()
        assert moved.api(f"/runs/{done}") == finished
        moved.wait_for(f"/runs/{queued}", "finished")
        assert moved.plan(repo)["id"] > waiting["id"]
        assert moved.run("audit", "export").startswith(trail)
        moved.run("audit", "verify")
        again = countersign("restore", tmp_path / "backup", env=moved.env)
        assert (again.returncode, "already in use" in again.stderr) == (2, True)

    with site_in(tmp_path / "restored", first.token) as restored:
        restored.run("restore", tmp_path / "backup")
        restored.start("web")
        assert restored.api(f"/runs/{done}") == finished
        assert restored.api(f"/runs/{queued}")["state"] == "cancelled"
        assert restored.register(declaring("echo new")) > removed  # Or it would show the removed one's events.
        assert restored.run("audit", "export").startswith(trail)
        restored.run("audit", "verify")


@pytest.mark.django_db(transaction=True)
def test_a_backup_holds_no_session_that_would_sign_its_reader_in(tmp_path, client):
    client.force_login(person("admin").user)
    back_up(tmp_path / "backup")
    content = (tmp_path / "backup").read_bytes()
    assert b"admin" in content
    assert client.session.session_key.encode() not in content


@pytest.mark.django_db
@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_another_file_is_refused(tmp_path, content):

    (tmp_path / "other").write_bytes(content)
    with pytest.raises(CountersignError, match=r"not a (Countersign backup|database)"):
        restore(tmp_path / "other", move=False)

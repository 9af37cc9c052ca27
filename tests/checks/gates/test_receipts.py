import os

import pytest

from tests.checks.gates.manifests import manifest, statuses
from tests.support.repositories import Repository
from tests.support.waiting import wait_until

RAN, REUSED = {"lint": "pass"}, {"lint": "reused"}


@pytest.fixture
def repo(make_repo, program):
    """With a receipt."""
    program("counts", 'echo >> "$NOTES/runs"')
    repo = make_repo(manifest({"lint": "counts"}) | {"a.txt": "one", ".gitignore": "cache\n.venv"})
    assert statuses(repo) == RAN
    return repo


def test_a_receipt_is_reused_until_asked_otherwise(repo, tmp_path, monkeypatch):
    repo.write({"cache": "ignored", "a.txt": "one"})
    repo.commit()
    monkeypatch.setenv("UNRELATED", "1")
    assert statuses(repo, "run", "--phase", "ci") == REUSED
    assert (tmp_path / "runs").read_text() == "\n"
    assert statuses(repo, "run", "--phase", "ci", "--fresh") == RAN


def test_each_kind_of_change_needs_a_new_run(repo, program, monkeypatch):
    changes = {
        "content": lambda: repo.write({"a.txt": "two"}),
        "mode": lambda: (repo.root / "a.txt").chmod(0o755),
        "index": lambda: repo.git("add", "a.txt"),
        "untracked": lambda: repo.write({"new": "1"}),
        "untracked content": lambda: repo.write({"new": "2"}),
        "link": lambda: (repo.root / "link").symlink_to("nowhere"),
        "deletion": lambda: repo.write({"a.txt": None}),
        "nested checkout": lambda: Repository.create(repo.root / "nested"),
        "its content": lambda: repo.write({"nested/a": "1"}),
        "argv": lambda: repo.write(manifest({"lint": "counts again"})),
        "tool": lambda: program("counts", "exit 0"),
        "packages": lambda: repo.write({".venv/lib/python3/site-packages/plugin-2.dist-info/METADATA": ""}),
        "environment": lambda: monkeypatch.setenv("PYTHONPATH", "elsewhere"),
    }
    for name, change in changes.items():
        change()
        assert statuses(repo) == RAN, name
    assert statuses(repo) == REUSED


def test_an_edit_that_keeps_size_and_time_is_seen(repo, home):
    file = repo.root / "a.txt"
    before = file.stat()
    wait_until(
        lambda: statuses(repo) and str(before.st_ino) in "".join(p.read_text() for p in home.rglob("digests.json"))
    )
    file.write_text("two")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert statuses(repo) == RAN


@pytest.mark.parametrize("damage", [lambda old: old[:-9], lambda old: old.replace(b"lint", b"tint"), lambda _: b"\xff"])
def test_a_damaged_receipt_is_ignored(repo, home, damage):
    for file in home.rglob("*.json"):
        file.write_bytes(damage(file.read_bytes()))
    assert statuses(repo) == RAN


def test_a_failure_leaves_no_receipt_and_ends_an_older_one(make_repo, tmp_path):
    repo = make_repo(manifest({"lint": f"mkdir {tmp_path}/once"}))
    assert statuses(repo) == RAN
    assert statuses(repo, "run", "--phase", "ci", "--fresh") == statuses(repo) == {"lint": "fail"}

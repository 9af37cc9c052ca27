from tests.checks.gates.manifests import document, gates
from tests.support.repositories import Repository

CURRENT = ("--checkout-choice", "current")


def ready(repo, intent, *more):
    return gates(repo, "worktree", "--intent", intent, *more)


def test_a_dirty_primary_checkout_needs_a_choice_and_a_linked_one_does_not(make_repo, tmp_path):
    repo, linked = make_repo(), Repository(tmp_path / "linked")
    assert ready(repo, "write").verdict == "PASS"
    repo.git("worktree", "add", "-q", str(linked.root))
    repo.write({"a": ""})
    linked.write({"a": ""})
    assert [ready(repo, intent).exit_code for intent in ("read", "write", "publish")] == [0, 3, 3]
    assert document(repo, "worktree", "--intent", "write")["choice_needed"]
    assert ready(repo, "write", *CURRENT).exit_code == ready(linked, "write").exit_code == 0


def test_included_files_must_exist_untracked_and_private(make_repo):
    repo = make_repo({".worktreeinclude": "# Local\r\n\r\n/.env*\r\n"})
    assert ".worktreeinclude:3: /.env* is missing" in ready(repo, "write").stdout
    repo.write({".env": ""})
    (repo.root / ".env").chmod(0o644)
    assert "git doesn't ignore it" in ready(repo, "write", *CURRENT).stdout
    repo.commit({".gitignore": ".env"})
    assert "other users" in ready(repo, "write").stdout
    (repo.root / ".env").chmod(0o600)
    assert ready(repo, "write").verdict == "PASS"
    repo.git("add", "-f", ".env")
    assert (ready(repo, "write").exit_code, "is tracked" in ready(repo, "write").stdout) == (4, True)


def test_publishing_needs_a_named_branch_that_is_not_behind(make_repo):
    repo = make_repo()
    repo.git("branch", "--track", "work", "main")
    repo.commit()
    assert ready(repo, "publish").verdict == "PASS"
    repo.git("switch", "-q", "work")
    assert "work is behind its upstream main by 1" in ready(repo, "publish").stdout
    repo.git("merge", "-q", "main")
    assert ready(repo, "publish").verdict == "PASS"
    repo.git("switch", "-q", "--detach")
    assert (ready(repo, "publish").exit_code, ready(repo, "write").exit_code) == (4, 0)

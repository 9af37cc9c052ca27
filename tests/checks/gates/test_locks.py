import signal

import pytest

from tests.checks.gates.manifests import PASSES, gates, manifest, run, start
from tests.support.repositories import Repository
from tests.support.waiting import wait_until

HOLDS = 'touch "$NOTES/started"; until [ -e "$NOTES/go" ]; do sleep 0.02; done'
DOCTOR = "npx --yes react-doctor@latest"


def phases(commit, push):
    return manifest({**commit, **push}, phases={"commit": list(commit), "push": list(push), "ci": list(push)})


def test_ordinary_runs_share_the_worktree_and_react_doctor_waits_for_them(make_repo, program, tmp_path):
    program("holds", HOLDS)
    program("npx", 'touch "$NOTES/doctor"')
    repo = make_repo(phases({"lint": "holds"}, {"tests": PASSES, "react-doctor": DOCTOR}))
    with start(repo, "commit") as first:
        try:
            wait_until((tmp_path / "started").exists)
            result = run(repo, "--timeout", 3)
        finally:
            (tmp_path / "go").touch()
    assert [line.split()[1] for line in result.stdout.splitlines()[:2]] == ["pass", "skipped"]
    assert (first.returncode, (tmp_path / "doctor").exists(), "lock" in result.stdout) == (0, False, True)
    assert run(repo).exit_code == 0


def test_react_doctor_keeps_other_runs_out_but_not_those_of_a_linked_worktree(
    make_repo, program, tmp_path, monkeypatch
):
    program("npx", HOLDS)
    repo = make_repo(phases({"lint": PASSES}, {"react-doctor": DOCTOR}))
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    with start(repo) as first:
        try:
            wait_until((tmp_path / "started").exists)
            monkeypatch.setenv("COUNTERSIGN_HOME", str(tmp_path / "another-home"))
            assert "waiting for another run's lock" in gates(repo, "run", "--phase", "commit", "--timeout", 0.2).stdout
            assert gates(Repository(tmp_path / "linked"), "run", "--phase", "commit").exit_code == 0
        finally:
            (tmp_path / "go").touch()
    assert first.returncode == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_after_an_interrupted_react_doctor_runs_refuse_until_the_tree_is_as_it_was(
    make_repo, program, tmp_path, number
):
    program("npx", f"echo rewritten > a.jsx; {HOLDS}")
    repo = make_repo(phases({"lint": PASSES}, {"react-doctor": DOCTOR}) | {"a.jsx": "mine"})
    with start(repo) as process:
        wait_until((tmp_path / "started").exists)
        process.send_signal(number)
        process.communicate()
    refused = gates(repo, "run", "--phase", "commit")
    assert (refused.exit_code, "the tree is not as it was (a.jsx)" in refused.stdout) == (4, True)
    assert (repo.root / "a.jsx").read_text() == "rewritten\n"
    repo.write({"a.jsx": "mine"})
    assert gates(repo, "run", "--phase", "commit").exit_code == 0
    repo.write({"a.jsx": "a later edit"})
    assert gates(repo, "run", "--phase", "commit").exit_code == 0

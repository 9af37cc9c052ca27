import json
import os
import pty
import signal
import subprocess

import pytest

from tests.checks.gates.manifests import PASSES, gates, manifest, run, start, statuses
from tests.support.cli import COUNTERSIGN
from tests.support.processes import long_sleep, running
from tests.support.waiting import wait_until

WAIT = 'until [ -e "$NOTES/$1" ]; do sleep 0.02; done'


def test_lines_come_in_manifest_order_and_the_verdict_last(make_repo, program, home):
    program("waits", WAIT)
    program("gitleaks", 'touch "$NOTES/second"')
    result = run(make_repo(manifest({"lint": "waits second", "secrets": "gitleaks dir . --redact"})))
    assert [line.split()[:2] for line in result.stdout.splitlines()] == [
        ["lint", "pass"],
        ["secrets", "pass"],
        ["PASS"],
    ]
    entry = json.loads((home / "gates.log").read_text())
    assert (entry["verdict"], entry["phase"], entry["families"][0]["argv"]) == ("PASS", "push", ["waits", "second"])


def test_a_missing_gate_is_a_concern_that_strict_fails(make_repo):
    repo = make_repo(manifest({"lint": PASSES}))
    result = run(repo)
    assert (result.exit_code, result.verdict, "missing gate secrets" in result.stdout) == (0, "CONCERNS", True)
    assert (run(repo, "--strict").exit_code, run(repo, "--strict").verdict) == (4, "CONCERNS")


def test_a_finding_a_crash_and_a_missing_tool_each_fail_without_stopping_the_rest(make_repo, program):
    program("crashes", r"printf 'look\033[2Jout\342\200\256\n'; kill -KILL $$")
    repo = make_repo(manifest({"lint": "false", "tests": "crashes", "format": "no-such-tool", "design": PASSES}))
    assert statuses(repo) == {"lint": "fail", "tests": "fail", "format": "fail", "design": "pass"}
    result = run(repo)
    assert "no-such-tool could not start" in result.stdout
    assert "\x1b" not in result.output
    assert "<U+202E>" in result.stderr


def test_four_run_at_once_and_no_more(make_repo, program, tmp_path):
    count = '"$(ls "$NOTES" | grep -c ^{})"'.format
    program(
        "meets",
        f'touch "$NOTES/in$1"; [ $1 -lt 4 ] || [ {count("out")} -gt 0 ] || exit 1\n'
        f'until [ {count("in")} -ge 4 ]; do sleep 0.02; done; touch "$NOTES/out$1"',
    )
    repo = make_repo(manifest({f"tests:{n}": f"meets {n}" for n in range(5)}))
    assert run(repo, "--timeout", 60).exit_code == 0


@pytest.mark.parametrize("writes", ["echo more >> a.txt", "touch new", "chmod +x a.txt", "git rm -q --cached a.txt"])
def test_a_gate_that_writes_fails_and_the_tree_is_not_repaired(make_repo, program, writes):
    program("writes", writes)
    repo = make_repo(manifest({"lint": "writes"}) | {"a.txt": "a\n"})
    result = run(repo)
    assert (result.exit_code, "the tree changed" in result.stdout) == (4, True)
    assert repo.git("status", "--porcelain")


def test_a_run_adds_nothing_to_the_checkout_and_ignored_files_may_change(make_repo):
    repo = make_repo(manifest({"lint": "touch cache"}) | {".gitignore": "cache"})
    before = {path: path.stat().st_mtime_ns for path in repo.root.rglob("*")}
    assert run(repo).exit_code == 0
    assert {path: path.stat().st_mtime_ns for path in repo.root.rglob("*") if path.name != "cache"} == before


def test_a_test_gate_that_ran_no_test_fails(make_repo, program):
    program("runner", 'echo "$1"')
    repo = make_repo(manifest({"tests": "runner '3 skipped in 0.1s'", "python-tests": "runner '1 passed in 0.1s'"}))
    assert statuses(repo) == {"tests": "fail", "python-tests": "pass"}


def test_a_leftover_process_fails_and_is_killed(make_repo, program):
    sleep = long_sleep()
    program("leaves", f"setsid {sleep} >/dev/null 2>&1 &")
    assert "left a process running" in run(make_repo(manifest({"lint": "leaves"}))).stdout
    assert not running(sleep)


def test_the_deadline_is_the_whole_runs_and_what_never_started_fails_too(make_repo, program):
    sleep = long_sleep()
    program("hangs", f"setsid {sleep} & {sleep}")
    repo = make_repo(manifest({f"tests:{n}": "hangs" for n in range(5)}))
    result = run(repo, "--timeout", 1)
    assert (result.exit_code, result.stdout.count("timed out")) == (4, 5)
    assert "tests:4  skipped" in result.stdout
    assert not running(sleep)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_an_interrupt(make_repo, program, number):
    sleep = long_sleep()
    program("hangs", f"setsid {sleep} & {sleep}")
    with start(make_repo(manifest({"lint": "hangs"}))) as process:
        wait_until(lambda: running(sleep) == 2)
        process.send_signal(number)
        output = process.communicate()[0]
    assert number == signal.SIGKILL or (process.returncode, output.splitlines()[-1]) == (4, "FAIL")
    wait_until(lambda: not running(sleep))


def test_nothing_outlives_a_closed_terminal(make_repo, program, home):
    sleep = long_sleep()
    program("hangs", f"trap '' HUP; setsid {sleep} & {sleep}")
    ours, theirs = pty.openpty()
    argv = ["env", "--default-signal=HUP", "setsid", "--ctty", COUNTERSIGN, "gates", "run", "--phase", "ci"]
    root = make_repo(manifest({"lint": "hangs"})).root
    with subprocess.Popen(argv, cwd=root, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        wait_until(lambda: running(sleep) == 2)
        os.close(ours)
    assert not running(sleep)
    assert json.loads((home / "gates.log").read_text())["verdict"] == "FAIL"


def test_from_a_hook_a_staged_gate_sees_the_commits_index_and_others_see_no_git_variables(make_repo, program):
    program("sees", "git diff --cached --name-only | grep -qx a.txt")
    program("blind", '[ -z "$GIT_INDEX_FILE$GIT_DIR" ]')
    repo = make_repo(manifest({"staged": "sees", "tests": "blind"}, commit=["staged", "tests"]) | {"a.txt": "a"})
    repo.write({".git/hooks/pre-commit": f"#!/bin/sh\n{COUNTERSIGN} gates run --phase commit\n", "a.txt": "b"})
    repo.git("commit", "-am", "Through the hook")
    assert gates(repo, "run", "--phase", "commit").exit_code == 4


def test_a_data_folder_in_the_checkout_is_an_error(make_repo, monkeypatch):
    repo = make_repo(manifest({"lint": PASSES}))
    monkeypatch.setenv("COUNTERSIGN_HOME", str(repo.root / "data"))
    assert (run(repo).exit_code, "is in the checkout" in run(repo).stderr) == (2, True)

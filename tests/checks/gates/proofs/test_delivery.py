import json
import time

import pytest

from tests.checks.gates.github_server import serving
from tests.checks.gates.manifests import document, gates
from tests.support.repositories import Repository

TOKEN, SHA, PATH = "made-up-token", "a" * 40, "/repos/team/widget/actions/runs/7"
DONE = {"status": "completed", "conclusion": "success"}
RUN = {
    "id": 7,
    "repository": {"full_name": "Team/widget"},
    "head_sha": SHA,
    "head_branch": "main",
    "event": "push",
    "name": "Release",
    "workflow_id": 3,
    "path": ".github/workflows/release.yml",
    "run_attempt": 2,
    "check_suite_id": 9,
    "referenced_workflows": [{"path": "team/ci/a.yml@v1", "sha": "b" * 40}],
    **DONE,
}
OPTIONS = {
    "repository": "team/widget",
    "run-id": 7,
    "sha": SHA,
    "ref": "refs/heads/main",
    "event": "push",
    "workflow": "Release",
    "workflow-id": 3,
    "workflow-path": ".github/workflows/release.yml",
    "attempt": 2,
    "check-suite-id": 9,
    "reusable-workflow": "team/ci/a.yml@v1",
    "require-job": "a",
    "require-step": "e::Upload",
}


def job(name, step=DONE, **more):
    return {"name": name, "run_id": 7, "run_attempt": 2, "steps": [{"name": "Upload", **step}], **DONE, **more}


@pytest.fixture
def prove(github, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)

    def call(run=(), last=None, **changed):
        github.resources[PATH] = RUN | dict(run)
        github.resources[f"{PATH}/attempts/2/jobs"] = [*map(job, "abcd"), last or job("e")]
        options = OPTIONS | {name.replace("_", "-"): value for name, value in changed.items()}
        result = gates(
            Repository(tmp_path), "delivery", *(f"--{name}={value}" for name, value in options.items() if value)
        )
        assert TOKEN not in result.output
        return result

    return call


def test_a_matching_run_passes_with_every_page_read(prove, github):
    assert prove().stdout == "PASS\n"
    assert [header for _, header in github.requests] == [f"Bearer {TOKEN}"] * 4
    assert prove(reusable_workflow=f"team/ci/a.yml@{'b' * 40}").verdict == "PASS"
    assert prove(event=None).stdout == "not compared, because not given: --event.\nCONCERNS\n"


@pytest.mark.parametrize("field", RUN)
def test_every_field_of_the_run_must_match(prove, field):
    assert prove({field: "other"}).exit_code == 4


@pytest.mark.parametrize(
    ("last", "said"),
    [
        (job("other"), "the job e is missing"),
        (job("e", conclusion="skipped"), "the job e did not succeed: skipped"),
        (job("e", conclusion="cancelled"), "cancelled"),
        (job("e", steps=[]), "the step e::Upload is missing"),
        (job("e", DONE | {"conclusion": "skipped"}), "the step e::Upload did not succeed: skipped"),
        (job("e", run_attempt=1), "another run or attempt"),
    ],
)
def test_what_is_required_must_have_succeeded(prove, last, said):
    result = prove(last=last)
    assert (result.exit_code, said in result.stdout) == (4, True)


def test_a_green_run_with_nothing_required_or_an_unnamed_reusable_workflow_fails(prove):
    assert "nothing is required" in prove(require_job=None, require_step=None).stdout
    assert prove(reusable_workflow=None).exit_code == 4


def test_a_short_rate_limit_a_server_error_and_a_move_are_ridden_out(prove, github):
    github.troubles += [(429, {"Retry-After": 0}, {}), (502, {}, b"Bad Gateway"), (301, {"Location": PATH}, {})]
    assert prove().verdict == "PASS"


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 9000}, {}), "rate limit lasts"),
        ((401, {}, {"message": f"Bad credentials: {TOKEN}"}), "401 (Bad credentials: ***)"),
        ((404, {}, {"message": "Not Found"}), "404 (Not Found)"),
        ((200, {}, b"<html>"), "not JSON"),
        ((200, {}, []), "the run is missing"),
    ],
)
def test_an_error_from_the_api_fails_with_its_reason(prove, github, reply, said):
    github.troubles.append(reply)
    result = prove()
    assert (result.exit_code, said in result.stdout) == (4, True)


def test_the_token_does_not_follow_a_redirect_to_another_server(prove, github):
    with serving() as other:
        github.troubles.append((302, {"Location": other.url + PATH}, {}))
        assert (prove().exit_code, other.requests) == (4, [])


def test_saved_replies_need_no_server_and_default_to_this_checkout(make_repo, tmp_path):
    repo = make_repo(origin="git@example.com:team/widget.git")
    (tmp_path / "run").write_text(
        json.dumps(RUN | {"head_sha": repo.git("rev-parse", "HEAD"), "referenced_workflows": []})
    )
    options = ("delivery", "--run-json", tmp_path / "run", "--jobs-json", tmp_path / "jobs", "--require-job", "a")
    pages = [{"total_count": 2, "jobs": [job(name)]} for name in "ab"]
    (tmp_path / "jobs").write_text(json.dumps(pages))
    assert (document(repo, *options)["compared"], gates(repo, *options).exit_code) == (["repository", "sha"], 0)
    (tmp_path / "jobs").write_text(json.dumps(pages[0]))
    assert "Give every page" in gates(repo, *options).stdout

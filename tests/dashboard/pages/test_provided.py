import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection
from playwright.sync_api import expect

from checks.model.provisions import Provided
from checks.model.results import Started
from dashboard.audit.models import Event
from dashboard.pages.runs.transcripts import Transcript
from dashboard.pages.runs.updates import update_since
from dashboard.runs.models import Plan
from dashboard.runs.planning import PullRequest
from dashboard.runs.selecting import choose_batch
from dashboard.runs.worker.claiming import claim
from dashboard.runs.worker.presence import this_worker
from dashboard.runs.worker.recorder import Recorder
from tests.support.dashboard import approved, executed, output_of, person, planned, registered
from tests.support.providing import serving_mirror
from tests.support.repositories import readme
from tests.support.waiting import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def in_a_thread(run):
    try:
        return executed(run)
    finally:
        connection.close()


def test_the_run_page_shows_the_fetch_and_the_trail_keeps_the_version(make_repo, visit, tmp_path, monkeypatch):
    repository = registered(make_repo({"README.md": readme("jq --version")}))
    run = approved(planned(repository, journey="README.md"))
    with ThreadPoolExecutor() as pool, serving_mirror() as mirror:
        monkeypatch.setenv("COUNTERSIGN_CACHE_DIR", str(tmp_path))
        monkeypatch.setenv("COUNTERSIGN_CONDA_CHANNEL", mirror.url)
        mirror.add_conda("jq", "1.6")
        mirror.may_answer.clear()
        page = visit(person("approver"), f"/runs/{run.pk}/")
        running = pool.submit(in_a_thread, run)
        expect(page.locator("#summary")).to_contain_text("Fetching jq")
        mirror.may_answer.set()
        expect(page.locator("#provided")).to_contain_text("jq 1.6")
        assert running.result().outcome == "passed"
    ended = json.loads(Event.objects.get(action="run.ended").canonical)
    assert ended["details"]["provided"] == [{"name": "jq", "version": "1.6"}]


def test_only_the_default_branch_adds_to_the_downloads_and_a_fork_sees_none(make_repo):
    source = make_repo({"README.md": readme("sh fetch.sh")})
    script = "mkdir -p ~/.npm/_cacache; cd ~/.npm/_cacache; echo *; touch {}\n"
    repository = registered(source)

    def seen_by(name, **request):
        commit = source.commit({"fetch.sh": script.format(name)})
        if request:
            source.git("update-ref", "refs/pull/1/head", commit)
            request = {"branch": "main", "pull": PullRequest(1, "main", commit, **request)}
        plan = planned(repository, journey="README.md", **request)
        choose_batch(person("member"), plan, replace(plan.batch.options, network=True))
        return output_of(executed(approved(Plan.objects.get(pk=plan.pk)))).strip()

    assert seen_by("first") == "*"
    assert seen_by("planted", from_fork=False) == "first"
    assert seen_by("forked", from_fork=True) == "*"
    assert seen_by("second") == "first"


def test_what_was_provided_reaches_an_open_page_though_a_step_starts_at_the_same_moment(make_repo):
    queued = approved(planned(registered(make_repo({"README.md": readme("echo one")}))))
    run = claim(queued.pk, this_worker())
    drawn_at, recorder = run.last_chunk, Recorder(run)
    recorder(Provided("jq", "1.6"))
    recorder(Started(run.batch.content.ticked[0].command))
    with recorder.recording():
        wait_until(lambda: run.results.filter(status="running").exists(), "the step to be saved")
    assert b"event: state" in update_since(run, Transcript(run.pk), drawn_at).events

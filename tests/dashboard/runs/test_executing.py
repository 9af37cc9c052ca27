import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from dashboard.accounts.models import User
from dashboard.audit.models import Event
from dashboard.errors import Forbidden
from dashboard.repos import registering
from dashboard.repos.mirrors import Mirror
from dashboard.repos.models import Variable
from dashboard.repos.variables import set_variable
from dashboard.runs import ending, tasks
from dashboard.runs.models import Chunk, Plan, Run
from dashboard.runs.planning import request_plan
from dashboard.runs.pruning import prune_old_output
from dashboard.runs.queueing import queue_run
from dashboard.runs.worker.claiming import claim
from dashboard.runs.worker.presence import Presence, this_worker
from tests.support.dashboard import approved, database_away_once, executed, output_of, person, planned, read, registered
from tests.support.repositories import readme
from tests.support.waiting import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


def statuses(run):
    return [(result.status, result.skip) for result in run.results.all()]


def in_a_thread(run):
    try:
        return executed(run)
    finally:
        connection.close()


def test_the_approved_commit_runs_once_in_order_though_the_branch_has_moved(source, plan):
    run = approved(plan)
    source.commit({"Makefile": "test:\n\t@echo changed\n"})
    executed(run)
    run = executed(run)
    assert (run.state, run.outcome, run.passed, run.total) == ("finished", "passed", 2, 3)
    assert statuses(run) == [("pass", ""), ("skipped", "denylisted"), ("pass", "")]
    assert output_of(run) == "one\ntwo\n"
    assert [chunk.number for chunk in run.chunks.all()] == list(range(1, run.last_chunk + 1))


def test_a_worker_with_no_mirror_fetches_the_commit(source, plan, monkeypatch, tmp_path):
    source.commit({"Makefile": "test:\n\t@echo changed\n"})
    monkeypatch.setenv("COUNTERSIGN_HOME", str(tmp_path))
    assert output_of(executed(approved(plan))) == "one\ntwo\n"


@pytest.mark.parametrize("table", ["repos_variable", "runs_result", "repos_policy"])
def test_a_restart_of_the_database_before_the_first_command_costs_no_approval(repository, table):
    set_variable(person("admin"), repository, "API_KEY", "decoy-secret")
    run, failed = approved(planned(repository)), []
    shutil.rmtree(Mirror(repository).path)  # So that it fetches.

    def after_the_claim(sql):
        if f'FROM "{table}"' in sql and not connection.in_atomic_block:
            failed.append(sql)
        return failed

    with database_away_once(after_the_claim, queries=1):
        run = executed(run)
    assert (run.error, output_of(run), bool(failed)) == ("", "one\ntwo\n", True)


def test_a_reading_that_loses_the_database_is_offered_again_and_uses_up_no_try(repository, monkeypatch):
    plan = request_plan(person("member"), repository)
    monkeypatch.setattr(connection, "is_usable", lambda: False)
    with database_away_once(lambda sql: sql.startswith('INSERT INTO "runs_batch"'), queries=1):
        plan = read(plan)
    assert (plan.state, plan.attempts, plan.heartbeat_at) == ("reading", 0, None)
    assert read(plan).state == "waiting"


def test_a_run_that_nobody_approved_does_not_start(plan):
    run = executed(queue_run(plan.batch))
    assert (run.state, run.started_at, output_of(run)) == ("cancelled", None, "")


def test_a_run_whose_stored_command_was_altered_does_not_start(plan):
    run = approved(plan)
    Plan.objects.update(content_json=plan.content_json.replace("echo one", "echo other"))
    assert (executed(run).state, output_of(run)) == ("cancelled", "")


@pytest.mark.parametrize("change", [{"role": "member"}, {"is_active": False}])
def test_a_run_whose_approver_has_lost_the_right_does_not_start(plan, change):
    run = approved(plan)
    User.objects.filter(username="approver").update(**change)
    run = executed(run)
    assert (run.state, output_of(run)) == ("cancelled", "")
    assert "lost the right" in run.error


def test_a_worker_claims_only_a_sandbox_that_it_has_and_a_label_that_it_carries(source):
    run = approved(planned(registered(source)))
    assert claim(run.pk, Presence(sandboxes=())) is None
    Run.objects.update(worker_label="gpu")
    assert claim(run.pk, Presence()) is None
    assert claim(run.pk, Presence(labels=("gpu",))) == run


def test_runs_of_one_repository_start_in_order_and_one_at_a_time(repository, plan):
    first, second = approved(plan), approved(planned(repository))
    assert claim(second.pk, this_worker()) is None
    assert claim(first.pk, this_worker()) == first
    assert claim(second.pk, this_worker()) is None


def test_a_variable_reaches_the_command_and_is_masked(make_repo):
    repository = registered(make_repo({"README.md": readme('echo "${#API_KEY} $API_KEY"; printf "a\\0b"')}))
    set_variable(person("admin"), repository, "API_KEY", "decoy-secret")
    run = executed(approved(planned(repository)))
    assert output_of(run).startswith("12 ")
    assert "decoy-secret" not in output_of(run) + run.results.get().tail + Variable.objects.get().encrypted


def test_a_fault_of_the_runner_is_inconclusive_and_says_why(repository):
    set_variable(person("admin"), repository, "API_KEY", "decoy-secret")
    run = approved(planned(repository))
    Variable.objects.all().delete()
    run = executed(run)
    assert (run.state, run.outcome, run.passed) == ("finished", "inconclusive", 0)
    assert "API_KEY was removed" in run.error


def test_changed_output_is_noted_against_the_last_run(source, repository, plan):
    executed(approved(plan))
    source.commit({"Makefile": "test:\n\t@echo changed\n"})
    notes = [[note["name"] for note in row.notes] for row in executed(approved(planned(repository))).results.all()]
    assert notes == [[], [], ["output-changed"]]


def test_a_failure_names_the_commits_since_its_last_pass(source, repository, plan):
    executed(approved(plan))
    commit = source.commit({"Makefile": "test:\n\t@false\n"}, "Break the test")
    failure = executed(approved(planned(repository))).results.get(status="fail")
    assert f"({commit[:7]} Break the test)" in {note["name"]: note["text"] for note in failure.notes}["what-changed"]


def test_cancelling_stops_the_command_and_keeps_the_results_so_far(make_repo):
    run = approved(planned(registered(make_repo({"README.md": readme("true", "echo begun; sleep 100", "echo never")}))))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(in_a_thread, run)
        wait_until(lambda: "begun" in output_of(run))
        ending.cancel(person("member"), run)
        run = running.result()
    assert (run.state, run.outcome) == ("cancelled", "inconclusive")
    assert statuses(run) == [("pass", ""), ("interrupted", "cancelled"), ("skipped", "cancelled")]
    ended = Event.objects.get(action="run.ended").body["details"]
    assert [command["status"] for command in ended["commands"]] == ["pass", "interrupted"]
    assert (run.results.get(position=1).tail, ended["cancelled_by"]) == ("begun", "member")


def test_removing_the_repository_stops_its_run(make_repo):
    run = approved(planned(registered(make_repo({"README.md": readme("echo begun; sleep 1000")}))))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(in_a_thread, run)
        wait_until(lambda: "begun" in output_of(run))
        registering.remove(person("admin"), run.repository)
        assert isinstance(running.exception(timeout=60), Run.DoesNotExist)


@pytest.mark.parametrize("claimed", [False, True])
def test_cancelling_needs_no_live_worker(plan, claimed):
    run = approved(plan)
    if claimed:
        claim(run.pk, this_worker())
        Run.objects.update(heartbeat_at=timezone.now() - timedelta(seconds=10))
    with pytest.raises(Forbidden):
        ending.cancel(person("member", "another-member"), run)
    ending.cancel(person("member"), run)
    assert (executed(run).state, output_of(run)) == ("cancelled", "")


def test_old_output_is_pruned_and_results_are_kept(repository, plan):
    old, recent = executed(approved(plan)), executed(approved(planned(repository)))
    Run.objects.filter(pk=old.pk).update(ended_at=timezone.now() - timedelta(days=91))
    prune_old_output()
    assert set(Chunk.objects.values_list("run", flat=True)) == {recent.pk}
    assert [result.tail for result in old.results.all()] == ["one", "", "two"]


def test_a_message_that_meets_an_outage_leaves_its_run_queued_and_no_traceback(plan, caplog):
    run = approved(plan)
    with database_away_once(lambda sql: sql.startswith("UPDATE"), 1):
        tasks.execute_run(run.pk)
    assert Run.objects.get().state == "queued"
    assert "The database is not answering" in caplog.text

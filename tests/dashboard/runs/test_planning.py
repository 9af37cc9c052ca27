from datetime import timedelta

import pytest
from django.utils import timezone

from checks.model.batches import Options
from dashboard.audit.models import Event
from dashboard.errors import Conflict, Forbidden, Invalid
from dashboard.repos.configuring import change_settings
from dashboard.repos.models import Repository
from dashboard.runs import ending, planning, selecting, upkeep
from dashboard.runs.changes import changes_since_approval
from dashboard.runs.models import Plan
from tests.support.dashboard import approved, person, planned, read, registered
from tests.support.repositories import readme

pytestmark = pytest.mark.django_db


def ticked(batch):
    return [row.command.text for row in batch.content.ticked]


def state_of(plan):
    return Plan.objects.get(pk=plan.pk).current_state


def test_a_plan_holds_the_commit_its_commands_and_the_files_it_shows(source, plan):
    assert (plan.state, plan.branch, plan.commit) == ("waiting", "main", source.git("rev-parse", "HEAD"))
    assert ticked(plan.batch) == ["echo one", "make test"]
    assert {file.path for file in plan.files.all()} == {"README.md", "Makefile"}
    assert Repository.objects.get().branch == "main"


def test_a_viewer_cannot_request_a_plan(repository):
    with pytest.raises(Forbidden):
        planning.request_plan(person("viewer"), repository)


def test_a_double_click_requests_one_plan(repository):
    assert planning.request_plan(person("member"), repository) == planning.request_plan(person("member"), repository)


def test_a_missing_branch_fails_the_plan_and_names_the_nearest(repository):
    plan = planned(repository, branch="mian")
    assert plan.state == "failed"
    assert "no branch 'mian'" in plan.error
    assert "main" in plan.error


def test_a_nul_in_a_doc_is_stored(make_repo):
    plan = planned(registered(make_repo({"README.md": readme("echo a\0b") + "\0"})))
    assert plan.state == "waiting"


def test_a_plan_with_other_commands_supersedes_the_one_before(source, repository, plan):
    source.commit({"README.md": readme("echo other")})
    assert state_of(planned(repository)) == "waiting"
    with pytest.raises(Conflict, match="newer plan"):
        approved(plan)


def test_a_push_that_keeps_the_digest_leaves_the_older_plan_approvable_at_its_own_commit(source, repository, plan):
    source.commit({"notes.txt": "prose"})
    assert planned(repository).commit != plan.commit
    assert approved(plan).commit == plan.commit


def test_a_plan_on_another_branch_supersedes_nothing(source, repository, plan):
    source.git("switch", "-qc", "topic")
    source.commit({"README.md": readme("echo other")})
    assert ticked(planned(repository, branch="topic").batch) == ["echo other"]
    assert state_of(plan) == "waiting"


def test_a_plan_expires_on_time_and_the_scheduler_records_it(plan):
    Plan.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    with pytest.raises(Conflict, match="expired"):
        approved(plan)
    upkeep.expire_plans()
    assert Event.objects.filter(action="plan.expired").count() == 1


def test_the_selection_is_remembered_by_command_and_not_by_line(source, repository, plan):
    selecting.choose_batch(person("member"), plan, Options(exclude=("README.md:6",), timeout=7))
    source.commit({"README.md": readme("echo first", "echo one", "make test")})
    batch = planned(repository).batch
    assert ticked(batch) == ["echo first", "make test"]
    assert batch.settings.timeout == 7


def test_an_exclusion_is_on_the_record(plan):
    selecting.choose_batch(person("member"), plan, Options(exclude=("README.md:6",)))
    details = Event.objects.get(action="batch.changed").body["details"]
    assert [command["cmd"] for command in details["excluded"]] == ["echo one"]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("", ["echo a", "echo r"]),
        ("agents", ["echo a"]),
        ("readme", ["echo r"]),
        ("all", ["echo a", "echo r", "echo c"]),
    ],
)
def test_the_source_narrows_the_rows(make_repo, name, texts):
    docs = {"AGENTS.md": readme("echo a"), "README.md": readme("echo r"), "CONTRIBUTING.md": readme("echo c")}
    batch = selecting.choose_batch(person("member"), planned(registered(make_repo(docs))), Options(), name)
    assert [row.command.text for row in batch.content.rows] == texts


@pytest.mark.parametrize(
    "options", [Options(timeout=0), Options(max_commands=10**9), Options(in_place=True), Options(exclude=("x:1",))]
)
def test_bad_options_are_refused(plan, options):
    with pytest.raises(Invalid):
        selecting.choose_batch(person("member"), plan, options)


def test_a_stale_selection_undoes_nobodys_change(plan):
    selecting.choose_batch(person("approver"), plan, Options(timeout=9))
    with pytest.raises(Conflict):
        selecting.choose_batch(person("member"), plan, Options(timeout=8), seen=plan.batch.digest)


def test_running_again_plans_the_same_commit_and_needs_a_new_approval(source, plan):
    run = approved(plan)
    ending.cancel(person("approver"), run)
    run.refresh_from_db()
    source.commit({"README.md": readme("echo other")})
    again = read(planning.request_again(person("member"), run, stop_early=False))
    assert (again.state, again.commit, again.batch.settings.stop_after) == ("waiting", plan.commit, 0)
    assert ticked(again.batch) == ticked(plan.batch)
    assert not again.batch.decisions.exists()


def test_changes_since_the_last_approval_reach_behind_a_target(source, repository, plan):
    assert changes_since_approval(plan.batch) is None
    approved(plan)
    source.commit({"Makefile": "test:\n\t@echo three\n"})
    changes = changes_since_approval(planned(repository).batch)
    (change,) = changes.changed
    assert not changes.unchanged
    assert [(sign, line.text.split()[-1]) for sign, line in change.lines] == [("-", "two"), ("+", "three")]


def test_an_extra_doc_may_be_in_any_format_that_is_read(make_repo):
    guide = "= Guide\n\n== Testing\n\n[source,sh]\n----\nmake check\n----\n"
    repository = registered(make_repo({"README.md": "# Widget\n", "guide.adoc": guide}))
    change_settings(person("admin"), repository, extra_docs=["guide.adoc"])
    assert [command.text for command in planned(repository).content.commands] == ["make check"]

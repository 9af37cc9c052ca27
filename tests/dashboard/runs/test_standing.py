from datetime import timedelta

import pytest
from django.utils import timezone

from dashboard.audit.models import Event
from dashboard.errors import Forbidden
from dashboard.repos.models import Repository
from dashboard.repos.variables import set_variable
from dashboard.runs import consent, standing
from dashboard.runs.models import Run, StandingApproval
from dashboard.runs.records import SCHEDULER
from tests.support.dashboard import person, planned, registered
from tests.support.repositories import readme

pytestmark = pytest.mark.django_db


@pytest.fixture
def repository(source):
    return registered(source, allow_standing=True)


def granted(plan, **terms):
    return standing.grant(person("approver"), plan, plan.batch.digest, **terms)


def test_an_unattended_plan_runs_nothing_by_itself(repository):
    assert planned(repository, SCHEDULER).state == "waiting"
    assert not Run.objects.exists()


def test_it_runs_a_later_commit_with_the_same_digest_and_is_cited(source, repository, plan):
    approval = granted(plan)
    assert not Run.objects.exists()
    commit = source.commit({"notes.txt": "prose"})
    planned(repository, SCHEDULER)
    run = Run.objects.get()
    assert (run.standing, run.commit, consent.withdrawn(run)) == (approval, commit, "")
    assert Event.objects.get(action="standing.used").body["details"]["approvers"] == ["approver"]


def test_a_persons_request_still_gets_a_preview(repository, plan):
    granted(plan)
    assert planned(repository).state == "waiting"


def test_it_needs_an_admin_to_allow_it(plan):
    Repository.objects.update(allow_standing=False)
    with pytest.raises(Forbidden):
        granted(plan)
    assert not StandingApproval.objects.exists()


def test_it_lapses_for_good_when_the_digest_changes(source, repository, plan):
    granted(plan)
    source.commit({"README.md": readme("echo other")})
    planned(repository, SCHEDULER)
    source.git("revert", "--no-edit", "HEAD")
    planned(repository, SCHEDULER)
    assert StandingApproval.objects.get().state == "lapsed"
    assert not Run.objects.exists()


def test_it_binds_one_branch(source, repository, plan):
    granted(plan)
    source.git("branch", "topic")
    assert planned(repository, SCHEDULER, branch="topic").state == "waiting"


def test_it_expires(repository, plan):
    granted(plan)
    StandingApproval.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert planned(repository, SCHEDULER).state == "waiting"


def test_revoking_it_stops_a_run_that_is_already_queued(repository, plan):
    approval = granted(plan)
    planned(repository, SCHEDULER)
    standing.revoke(person("approver"), approval)
    assert "no longer holds" in consent.withdrawn(Run.objects.get())


def test_it_needs_the_usual_number_of_approvers(repository, plan):
    Repository.objects.update(required_approvals=2)
    approval = granted(plan)
    assert planned(repository, SCHEDULER).state == "waiting"
    standing.sign(person("admin"), approval)
    assert planned(repository, SCHEDULER).state == "approved"


def test_it_gets_only_the_ticked_variables(repository):
    for name in ("TICKED", "WITHHELD"):
        set_variable(person("admin"), repository, name, "a secret value")
    granted(planned(repository), variables=["TICKED"])
    set_variable(person("admin"), repository, "ADDED_LATER", "a secret value")
    planned(repository, SCHEDULER)
    assert Run.objects.get().batch.settings.variables == ("TICKED",)

import pytest

from dashboard.repos.models import Repository
from dashboard.runs import planning, standing
from dashboard.runs.models import Run, StandingApproval
from dashboard.trends.models import Track
from tests.support.dashboard import approved, executed, person, planned, read, registered

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_renamed_branch_keeps_its_trend_and_its_other_requests_but_no_standing_approval(source):
    plan = planned(registered(source, allow_standing=True))
    standing.grant(person("approver"), plan, plan.batch.digest)
    run = executed(approved(plan))
    source.git("branch", "-m", "trunk")
    source.commit({"later": ""})
    requests = [planning.request_plan(person(role), plan.repository) for role in ("member", "admin")]

    assert [(one.state, one.branch) for one in map(read, requests)] == [("waiting", "trunk")] * 2
    track = Track.find(Repository.objects.get())
    assert (track.branch, track.run, list(track.ended_runs())) == ("trunk", run, [run])
    assert StandingApproval.objects.get().state == "lapsed"


def test_a_default_branch_with_another_history_starts_a_new_trend(source, plan):
    executed(approved(plan))
    source.git("branch", "-m", "trunk")
    source.git("commit", "--amend", "-m", "Start again")

    assert planned(plan.repository).branch == "trunk"
    assert (Run.objects.get().branch, Track.objects.get().branch) == ("main", "main")

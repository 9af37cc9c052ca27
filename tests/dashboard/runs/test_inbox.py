from datetime import timedelta

import pytest
from django.utils import timezone

from checks.model.batches import Options
from dashboard.accounts.models import User
from dashboard.errors import Conflict
from dashboard.repos.models import Repository
from dashboard.runs import consent, deciding, inbox, planning, selecting, standing
from dashboard.runs.changes import changes_since_approval
from dashboard.runs.models import Plan
from dashboard.runs.records import SCHEDULER
from tests.support.dashboard import approved, person, planned, read, registered
from tests.support.repositories import readme

pytestmark = pytest.mark.django_db


def inbox_of(actor):
    return list(inbox.waiting_for(actor.user))


def ticked(plan):
    return [row.command.text for row in Plan.objects.get(pk=plan.pk).batch.content.ticked]


def test_a_second_request_and_check_all_take_no_plan_out_of_an_inbox(source):
    repository, ana = registered(source, required_approvals=2, separate_approver=True), person("approver", "ana")
    first = planned(repository)
    approved(first, person("approver", "ben"))
    second = planned(repository)
    read(planning.request_all(ana)[0])
    assert inbox_of(ana) == [first, second]


def test_a_no_covers_its_commit_and_digest_until_that_person_says_yes(source):
    repository, ana, ben = registered(source, allow_standing=True), person("approver", "ana"), person("approver", "ben")
    first, twin = planned(repository), planned(repository)
    standing.grant(ben, first, first.batch.digest)
    deciding.decline(ana, first, "Not this commit")
    twin.refresh_from_db()
    assert (twin.state, twin.batch.decisions.get().note) == ("declined", "Not this commit")

    later = planned(repository, SCHEDULER)
    assert (later.state, inbox_of(ben), inbox_of(ana)) == ("waiting", [], [later])
    with pytest.raises(Conflict, match="declined at this commit by ana"):
        approved(later, ben)
    assert approved(later, ana).state == "queued"


def test_a_tick_on_a_declined_plan_is_taken_back_and_bars_nobody(source):
    repository, ana = registered(source, separate_approver=True), person("approver", "ana")
    plan = planned(repository)
    selecting.choose_batch(ana, plan, Options(exclude=("README.md:6",)))
    deciding.decline(ana, plan)
    later = planned(repository)
    assert (ticked(later), inbox_of(ana)) == (["echo one", "make test"], [later])


def test_a_plan_whose_approvals_became_enough_can_be_started_by_who_gave_them(source):
    plan = planned(registered(source, required_approvals=2))
    approved(plan)
    assert inbox_of(person("approver")) == []
    Repository.objects.update(required_approvals=1)
    assert inbox_of(person("approver")) == [plan]
    assert approved(plan).state == "queued"


@pytest.mark.parametrize("change", ["deactivated", "two", "restricted", "separate"])
def test_a_standing_approval_that_can_run_nothing_waits_for_a_signature(source, change):
    repository, signer, ben = registered(source, allow_standing=True), person("approver"), person("approver", "ben")
    plan = read(planning.request_plan(signer, repository))
    given = standing.grant(signer, plan, plan.batch.digest)
    assert inbox.signable(ben.user) == []
    if change == "two":
        Repository.objects.update(required_approvals=2)
    elif change == "restricted":
        Repository.objects.update(restricted=True)
        repository.members.set([ben.user])
    elif change == "separate":
        Repository.objects.update(separate_approver=True)
    else:
        User.objects.filter(username="approver").update(is_active=False)
    assert (consent.standing_state(given, Repository.objects.get()), inbox.signable(ben.user)) == ("pending", [given])
    assert consent.standing_state(standing.sign(ben, given), Repository.objects.get()) == "active"


def test_standing_approvals_that_are_signed_enough_cost_a_page_one_query(source, django_assert_num_queries):
    signer, ben = person("approver"), person("approver", "ben")
    plan = planned(registered(source, allow_standing=True, separate_approver=True))
    standing.grant(signer, plan, plan.batch.digest)
    Repository.objects.update(restricted=True)
    plan.repository.members.set([signer.user, ben.user])
    with django_assert_num_queries(1):
        assert inbox.signable(ben.user) == []


def test_an_unticked_row_stays_so_through_another_source_and_an_edit(make_repo):
    source = make_repo({"README.md": readme("echo one", "make deploy"), "AGENTS.md": readme("echo agents")})
    plan, member = planned(registered(source)), person("member")
    batch = selecting.choose_batch(member, plan, Options(exclude=("README.md:10",)))
    for docs in ("agents", ""):
        options = selecting.options_for_ticks(batch, {row.command.id for row in batch.content.ticked}, batch.options)
        batch = selecting.choose_batch(member, plan, options, docs)
    assert ticked(plan) == ["echo agents", "echo one"]
    for text in ("make  deploy", "make  deploys"):
        source.commit({"README.md": readme("echo one", text)})
        assert ticked(planned(plan.repository)) == ["echo agents", "echo one"]


def test_changes_are_since_the_same_branchs_approval_and_list_an_edit_once(source, repository, plan):
    on_main = approved(plan)
    source.git("switch", "-qc", "next")
    source.commit({"README.md": readme("echo other")})
    approved(planned(repository, branch="next"))
    source.git("switch", "-q", "main")
    source.commit({"README.md": readme("echo one!", "make test")})
    changes = changes_since_approval(planned(repository).batch)
    assert (changes.since, changes.dropped) == (on_main, ())
    assert [change.command.text for change in changes.changed] == ["echo one!"]


def test_a_schedule_is_announced_again_once_its_announced_plan_has_expired(repository):
    first, second = planned(repository, SCHEDULER), planned(repository, SCHEDULER)
    Plan.objects.filter(pk=first.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    assert [first.announced, second.announced, planned(repository, SCHEDULER).announced] == [True, False, True]


def test_checks_follow_a_default_branch_that_is_renamed_but_not_a_mistyped_one(source, repository, plan):
    source.git("branch", "-m", "trunk")
    assert (planned(repository).branch, Repository.objects.get().branch) == ("trunk", "trunk")
    Repository.objects.update(branch="trnuk")
    assert planned(repository).state == "failed"

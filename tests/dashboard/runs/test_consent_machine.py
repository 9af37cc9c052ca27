"""Random stories of requests, ticks, decisions and changes of role or rule, against one rule of consent."""

import random
from dataclasses import replace

import pytest
from django.db import transaction

from checks.model.batches import Options
from dashboard.accounts.models import User
from dashboard.errors import Refused
from dashboard.repos.models import Repository
from dashboard.runs import deciding, inbox, planning, previewing, selecting
from dashboard.runs.models import Decision, Plan, Run
from tests.support.dashboard import approved, person

pytestmark = pytest.mark.django_db
NAMES = ("ana", "ben", "cy")


class Story:
    def __init__(self, seed, first):
        self.random, self.repository, self.commit = random.Random(seed), first.repository, first.commit
        self.found = previewing.Found(first.branch, first.commit, first.head_at, first.content, {}, first.runner)
        for name in NAMES:
            person("approver", name)

    def someone(self):
        return person("approver", self.random.choice(NAMES))

    def waiting(self):
        return list(Plan.objects.filter(state="waiting").order_by("pk"))

    def request(self):
        plan = planning.request_plan(self.someone(), self.repository)
        previewing.publish(plan, replace(self.found, commit=self.commit, head_at=plan.head_at))

    def push(self):
        self.commit = f"{self.random.getrandbits(160):040x}"
        self.request()

    def tick(self):
        options = Options(exclude=self.random.choice([(), ("README.md:6",)]))
        selecting.choose_batch(self.someone(), self.random.choice(self.waiting()), options)

    def approve(self):
        approved(self.random.choice(self.waiting()), self.someone())

    def decline(self):
        deciding.decline(self.someone(), self.random.choice(self.waiting()))

    def change_a_role(self):
        User.objects.filter(username=self.random.choice(NAMES)).update(role=self.random.choice(["member", "approver"]))

    def change_the_rule(self):
        rule = {"required_approvals": self.random.choice([1, 2, 2]), "separate_approver": self.random.random() < 0.3}
        Repository.objects.update(**rule)

    def step(self):
        steps = [self.request, self.push, self.change_a_role, self.change_the_rule]
        if self.waiting():
            steps += [self.tick, self.decline, self.approve, self.approve, self.approve]
        try:
            self.random.choice(steps)()
        except Refused:
            return


def moves_on(plan, actor):
    """Whether this person's yes is taken, found by trying it and taking it back."""
    with transaction.atomic():
        try:
            approved(plan, actor)
        except Refused:
            return False
        transaction.set_rollback(True)
        return True


def standing_noes(run):
    said = Decision.objects.filter(batch__plan__commit=run.commit, digest=run.batch.digest, user__role="approver")
    last_words = dict(said.order_by("pk").values_list("name", "approved"))
    return [name for name, yes in last_words.items() if not yes]


@pytest.mark.parametrize("seed", range(4))
def test_an_inbox_holds_just_what_its_owner_can_move_on_and_nothing_runs_over_a_no(plan, seed):
    story = Story(seed, plan)
    for _ in range(30):
        earlier = list(Run.objects.values_list("pk", flat=True))
        story.step()
        for run in Run.objects.exclude(pk__in=earlier):
            assert standing_noes(run) == []
            assert run.batch.decisions.filter(user__role="approver").count() >= run.repository.required_approvals
        actor = story.someone()
        assert list(inbox.waiting_for(actor.user)) == [one for one in story.waiting() if moves_on(one, actor)]

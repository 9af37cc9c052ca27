from datetime import timedelta

import pytest
from django.utils import timezone

from dashboard.repos.configuring import change_settings
from dashboard.runs import upkeep
from dashboard.runs.models import Plan
from dashboard.runs.planning import request_plan
from tests.support.dashboard import person, planned, registered

pytestmark = pytest.mark.django_db


def test_correcting_a_label_that_no_worker_carries_lets_the_next_request_through(source):
    repository = registered(source, worker_label="mistyped")
    assert planned(repository).state == "reading"
    change_settings(person("admin"), repository, worker_label="")
    assert planned(repository).state == "waiting"


def test_a_plan_that_no_worker_reads_fails_in_the_end(repository, settings):
    old, recent = (request_plan(person(role), repository) for role in ("member", "admin"))
    Plan.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(hours=settings.PLAN_HOURS))
    upkeep.expire_plans()
    assert dict(Plan.objects.values_list("pk", "state")) == {old.pk: "failed", recent.pk: "reading"}
    assert "No worker read" in Plan.objects.get(pk=old.pk).error

from dataclasses import replace

import pytest

from dashboard.repos.models import Group
from dashboard.runs import selecting
from tests.support.dashboard import person, planned, registered
from tests.support.repositories import readme

pytestmark = pytest.mark.django_db
SETTINGS = 'default = "all"\n[journeys.all]\nfollow = ["README.md"]\n'


def change(plan, **options):
    selecting.choose_batch(person("member"), plan, replace(plan.batch.options, **options))


def test_a_remembered_timeout_yields_to_a_later_edit_of_the_settings_file_but_to_its_group_only_if_untouched(make_repo):
    source = make_repo({"README.md": readme("echo one"), ".countersign.toml": SETTINGS})
    group = Group.objects.create(name="team", timeout=100)
    repository = registered(source, group=group)
    change(planned(repository), stop_after=1)

    Group.objects.update(timeout=200)
    plan = planned(repository)
    assert (plan.batch.settings.timeout, plan.batch.settings.stop_after) == (200, 1)

    change(plan, timeout=600)
    Group.objects.update(timeout=250)
    assert planned(repository).batch.settings.timeout == 600

    source.commit({".countersign.toml": SETTINGS + "timeout = 900\n"})
    plan = planned(repository)
    assert plan.batch.settings.timeout == 900

    change(plan, timeout=50)
    assert planned(repository).batch.settings.timeout == 50

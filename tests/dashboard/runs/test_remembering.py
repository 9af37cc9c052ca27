from dataclasses import replace

import pytest

from dashboard.runs import selecting
from tests.support.dashboard import person, planned, registered
from tests.support.repositories import readme

pytestmark = pytest.mark.django_db
SETTINGS = 'default = "all"\n[journeys.all]\nfollow = ["README.md"]\n'


def change(plan, **options):
    selecting.choose_batch(person("member"), plan, replace(plan.batch.options, **options))


def test_of_a_remembered_timeout_and_an_edit_of_the_settings_file_the_later_wins(make_repo):
    source = make_repo({"README.md": readme("echo one"), ".countersign.toml": SETTINGS})
    repository = registered(source)
    change(planned(repository), timeout=600, stop_after=1)
    assert planned(repository).batch.settings.timeout == 600

    source.commit({".countersign.toml": SETTINGS + "timeout = 900\n"})
    plan = planned(repository)
    assert (plan.batch.settings.timeout, plan.batch.settings.stop_after) == (900, 1)

    change(plan, timeout=50)
    assert planned(repository).batch.settings.timeout == 50

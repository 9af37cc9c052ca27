import subprocess
import tomllib

import pytest

from checks.config import providing
from dashboard.integrations.schedules import add_schedule, fire_due_schedules
from dashboard.repos.models import Repository
from dashboard.runs import planning, standing, watching
from dashboard.runs.models import Plan
from dashboard.runs.records import SCHEDULER
from tests.dashboard.pages.scenes import preview_form
from tests.support.dashboard import approved, executed, person, planned, read, registered
from tests.support.repositories import readme
from tests.support.runs import need_sandbox

pytestmark = pytest.mark.django_db
CONTRIBUTING = """# Contributing

## Running the tests

Before you send a change, run *all* of them:

```sh
make test
```

## Releasing

```sh
git push --tags
```
"""
TUTORIAL = """# First steps

Save this as `hello.sh`:

```sh
echo "Hello, reader"
```

Then run it:

```console
$ sh hello.sh
Goodbye, everyone
```

Now check it:

```sh
./scripts/chek
```
"""
FILES = {
    "README.md": readme("echo one"),
    "CONTRIBUTING.md": CONTRIBUTING,
    "Makefile": "test:\n\t@echo tested\n",
    "guide/first.md": TUTORIAL,
    "scripts/check": "#!/bin/sh\n",
}


@pytest.fixture(autouse=True)
def own_tools(monkeypatch):
    monkeypatch.setenv(providing.ALLOWED, "none")


@pytest.fixture
def source(make_repo):
    return make_repo(FILES)


def newest():
    return read(Plan.objects.latest("pk"))


def test_registering_in_the_browser_opens_the_best_journey_and_a_person_can_switch(source, signed_in):
    client = signed_in("admin")
    client.post("/repos/new/", {"url": str(source.root)})
    plan = newest()
    page = client.get(f"/plans/{plan.pk}/").text
    assert (plan.journey, plan.batch.digest[:3], plan.repository.journeys) == ("contribute", "v2:", ["contribute"])
    assert page.index("Before you send a change, run all of them:") < page.index("Left out") < page.index("git push")
    assert "Approve and run 1 step" in page
    assert tomllib.loads(client.get(f"/plans/{plan.pk}/countersign.toml").text)["default"] == "contribute"

    client.post(f"/plans/{plan.pk}/journey/", {"journey": "declared"})
    assert Repository.objects.get().journeys == ["contribute"]  # Looking changes nothing that is watched.
    client.post(f"/plans/{plan.pk}/approve/", preview_form(newest()))
    assert (Repository.objects.get().journeys, Repository.objects.get().runs.get().journey) == (
        ["declared"],
        "declared",
    )


def test_a_stored_repository_keeps_its_selection_and_each_watched_journey_has_its_own_line(source, signed_in):
    repository, client, admin = registered(source, allow_standing=True, badge=True), signed_in("admin"), person("admin")
    first = planned(repository)
    assert (first.journey, first.batch.digest[:3]) == ("declared", "v1:")
    assert 'aria-label="Watch contribute"' in client.get(f"/repos/{repository.pk}/").text

    second = read(watching.watch(admin, repository, "best"))
    standing.grant(admin, second, second.batch.digest)
    pushed = [read(plan) for plan in planning.request_watched(SCHEDULER, repository)]
    assert [(plan.journey, plan.state) for plan in pushed] == [("declared", "waiting"), ("contribute", "approved")]
    assert Plan.objects.get(pk=first.pk).state == "waiting"

    badge = f"/repos/{repository.pk}/badge.svg?journey="
    assert "contribute: never checked" in client.get(f"{badge}contribute").text
    assert client.get(f"{badge}anything").status_code == 404

    schedule = add_schedule(admin, repository, "@daily", journey="contribute")
    repository.schedules.update(next_at=first.created_at)
    fire_due_schedules()
    schedule.refresh_from_db()
    assert schedule.last_plan.journey == "contribute"


def test_a_glob_is_remembered_only_once_it_could_be_read(source, signed_in):
    repository, client = registered(source), signed_in("member")
    for glob, state, kept in (("nowhere/*.md", "failed", []), ("guide/*.md", "waiting", ["guide/*.md"])):
        client.post(f"/repos/{repository.pk}/plans/new/", {"doc_globs": f"\ufeff{glob} \r\n\r\n"})
        plan = newest()
        assert (plan.state, Repository.objects.get().doc_globs) == (state, kept)
        assert glob in client.get(f"/plans/{plan.pk}/").text
    assert "guide/first.md" in [offer.name for offer in planned(repository).runner.journeys]


@pytest.mark.django_db(transaction=True)
def test_a_tutorials_run_reads_like_the_doc_and_its_edits_apply(source, signed_in):
    need_sandbox()
    plan, client = planned(registered(source), journey="guide/first.md"), signed_in("viewer")
    assert "echo &quot;Hello, reader&quot;" in client.get(f"/plans/{plan.pk}/").text
    run = executed(approved(plan))
    page = client.get(f"/runs/{run.pk}/").text
    parts = (
        "A reader gets stuck at step 2,",
        "Save this as",
        "Saves <code>hello.sh",
        "Then run it:",
        "- Goodbye, everyone",
        "The doc shows",
        "+./scripts/check",
        "Rule ",
    )
    places = [page.index(part) for part in parts]
    assert places == sorted(places)
    assert "without stopping early" not in page

    patch = client.get(f"/runs/{run.pk}/fixes.patch").content
    subprocess.run(["git", "apply"], input=patch, cwd=source.root, check=True)
    assert (source.root / "guide/first.md").read_text() == TUTORIAL.replace("chek", "check")


def test_a_refused_host_is_allowed_by_a_new_approval_and_then_remembered(source, signed_in):
    repository, client = registered(source), signed_in("approver")
    run = approved(planned(repository, journey="contribute"))
    advice = "If it is needed, allow it (`--allow-host files.example.com`) and approve again."
    run.results.filter(status="pending").update(
        status="fail", blame="environment", next_step=advice, refused_hosts=["files.example.com"]
    )
    client.post(f"/runs/{run.pk}/cancel/")
    page = client.get(f"/runs/{run.pk}/").text
    assert "allow it and approve again" in page
    assert 'name="allow_host" value="files.example.com"' in page

    assert "Only a host that" in client.post(f"/runs/{run.pk}/again/", {"allow_host": "else.example"}, follow=True).text
    client.post(f"/runs/{run.pk}/again/", {"allow_host": "files.example.com"})
    again = newest()
    assert (again.state, again.batch.settings.hosts) == ("waiting", ("files.example.com",))
    approved(again)
    assert planned(repository).batch.settings.hosts == ("files.example.com",)

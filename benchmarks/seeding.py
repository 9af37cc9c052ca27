"""A large site for benchmarks.pages. One real plan is read and approved, and the database copies its rows."""

import hashlib
import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from benchmarks.audit import bodies
from benchmarks.repositories import committed
from dashboard.accounts.actors import Actor
from dashboard.accounts.models import User
from dashboard.audit.entries import GENESIS, canonical, hash_of
from dashboard.audit.models import CommandText, Event, columns, command_text, key_of
from dashboard.integrations.models import Connection, Import, PullRequest
from dashboard.integrations.pulls.statuses import checks_of
from dashboard.repos.encryption import encrypt
from dashboard.repos.models import Group, Repository
from dashboard.runs.deciding import approve
from dashboard.runs.models import Batch, Chunk, Command, Decision, Plan, Result, Run, StandingApproval
from dashboard.runs.models.consent import StandingSignature
from dashboard.runs.planning import request_plan
from dashboard.runs.worker import reading
from dashboard.runs.worker.presence import this_worker
from dashboard.trends.models import Track
from dashboard.trends.tracking import STRIP, follow

BUSY = 1  # The repository that has a tenth of all runs.
JOURNEY = "onboarding"
TARGETS = ("deps", "build", "lint", "types", "test", *(f"check-{number}" for number in range(20)))
_PEOPLE, _GROUPS = 200, 20
_FOLLOWED = 2  # How many of each repository's last runs go through the real bookkeeping.
_STORY = "id bigint, repository bigint, failing integer, pull integer, branch text, sha text, at timestamptz"


class Story(NamedTuple):
    """A plan, its batch and its run, which share an id."""

    id: int
    repository: int
    failing: int | None  # The position of the command that fails.
    pull: int | None
    branch: str
    sha: str
    at: object


def seed(folder: Path, repositories: int, runs: int) -> None:
    """There is an audit event for each run. A fifth are pull requests', and every repository has a waiting plan."""
    stories = list(_stories(repositories, runs))
    with transaction.atomic():
        if connection.vendor == "postgresql":
            _execute("SET LOCAL session_replication_role = replica")  # Checking each foreign key triples the time.
        _events(runs)
        _first_run(folder)
        _fleet(repositories)
        _execute(f"CREATE TEMPORARY TABLE story ({_STORY})")
        _insert("story", Story._fields, stories)
        _plans(runs)
        _runs()
        for statement in connection.ops.sequence_reset_sql(no_style(), [Plan, Batch, Run, Command, Repository]):
            _execute(statement)
    if connection.vendor == "postgresql":  # As its autovacuum would. Nothing analyses a SQLite database.
        _execute("VACUUM ANALYZE")
    with transaction.atomic():
        _trends([story for story in stories if story.pull is None])
        _statuses()
        _standing_approvals()
    if connection.vendor == "postgresql":
        _execute("VACUUM ANALYZE trends_track, trends_streak")


def _stories(repositories: int, runs: int) -> Iterator[Story]:
    chance, now, step = random.Random(0), timezone.now(), timedelta(days=90) / runs
    for pk in range(2, runs + 1):
        repository = BUSY if pk % 10 == 0 else chance.randint(1, repositories)
        pull, branch = (pk, f"feature-{pk}") if chance.random() < 0.2 else (None, "main")
        at = connection.ops.adapt_datetimefield_value(now - step * (runs - pk))
        sha = hashlib.sha256(b"%d" % pk).hexdigest()[:40]
        yield Story(pk, repository, chance.choice([4, 5, *[None] * 8]), pull, branch, sha, at)


def _first_run(folder: Path) -> None:
    """Its rows, and its plan's, have the id 1. No command runs."""
    commands = "".join(f"make {target}\n" for target in TARGETS)
    files = {
        "README.md": f"# Widget\n\n## Testing\n\n```sh\n{commands}```\n",
        "Makefile": "".join(f"{target}:\n\techo {target}\n" for target in TARGETS),
        ".countersign.toml": f'default = "{JOURNEY}"\n[journeys.{JOURNEY}]\nfollow = ["README.md"]\n',
    }
    # A folder that was kept may have the source of an earlier seeding.
    source = committed(Path(tempfile.mkdtemp(dir=folder), "source"), files).root
    repository = Repository.objects.create(name="repo1", url=str(source), badge=True, allow_standing=True)
    User.objects.bulk_create(User(username=f"person{number}", role="approver") for number in range(_PEOPLE))
    actor = Actor(User.objects.get(username="person0"), "cli")
    reading.read(request_plan(actor, repository).pk, this_worker())
    approve(actor, Plan.objects.get(), Batch.objects.get().digest, acknowledge=True)
    now, steps = timezone.now(), len(TARGETS)
    Plan.objects.update(expires_at=now + timedelta(days=3650))  # So that a folder can be used again.
    assert Result.objects.update(status="pass", exit=0, tail="a line of output\n" * 3) == steps
    Run.objects.update(state="finished", outcome="passed", checked="checkout", passed=steps, duration_ms=45_000)
    Run.objects.update(started_at=now, ended_at=now, last_chunk=1)
    Chunk.objects.all().delete()
    Chunk.objects.create(run_id=1, number=1, state="finished", output_json='[[0, "stdout", "deps\\n"]]')


def _fleet(repositories: int) -> None:
    groups = Group.objects.bulk_create(Group(name=f"team{number}") for number in range(_GROUPS))
    Repository.objects.bulk_create(
        Repository(pk, f"repo{pk}", f"https://git.invalid/repo{pk}", "main", restricted=pk % 10 == 0)
        for pk in range(2, repositories + 1)
    )
    for group in groups:
        Repository.objects.filter(pk__in=range(group.pk, repositories + 1, _GROUPS)).update(group=group)
    Repository.objects.update(default_journey=JOURNEY)
    host = Connection.objects.create(kind="gitlab", url="https://git.invalid", account="ci", encrypted=encrypt("none"))
    Import.objects.bulk_create(
        Import(connection=host, path=f"team/{one.name}", url=one.url, repository=one, step="done")
        for one in Repository.objects.all()
    )


def _plans(runs: int) -> None:
    line = {"repository": "repository", "commit": "sha", "branch": "story.branch", "pull_request": "pull"}
    base = "CASE WHEN pull IS NULL THEN '' ELSE 'main' END"
    _copy(Plan, "story", id="story.id", batch="story.id", base_branch=base, **line)
    _copy(Batch, "story", id="story.id", plan="story.id")
    _copy(Decision, "story", "WHERE first.batch_id = 1", batch="story.id")
    waiting, fleet = f"{runs} + repo.id", "repos_repository AS repo"
    _copy(Plan, fleet, id=waiting, batch=waiting, repository="repo.id", state="'waiting'")
    # Half of them have the same commands, which the inbox puts together.
    digest = "CASE WHEN repo.id % 2 = 1 THEN first.digest ELSE 'v2:' || repo.id END"
    _copy(Batch, fleet, id=waiting, plan=waiting, digest=digest)
    _execute(f"INSERT INTO runs_planfile (plan_id, path, text) SELECT {runs + BUSY}, path, text FROM runs_planfile")

    template = PullRequest.objects.create(repository_id=BUSY, number=1, title="Tidy up", base_branch="main")
    pull = {"repository": "repository", "number": "pull", "commit": "sha", "branch": "story.branch"}
    _copy(PullRequest, "story", "WHERE pull IS NOT NULL", is_open=f"story.id > {runs * 0.98}", **pull)
    template.delete()


def _runs() -> None:
    steps = len(TARGETS)
    line = {"repository": "repository", "commit": "sha", "branch": "story.branch", "pull_request": "pull"}
    times = dict.fromkeys(("queued_at", "started_at", "ended_at"), "at")
    totals = {"outcome": ("'passed'", "'project'"), "passed": (steps, steps - 1), "failed": (0, 1)}
    _copy(Run, "story", id="story.id", batch="story.id", **line, **times, **_either("failing IS NULL", totals))
    _copy(Chunk, "story", "WHERE first.run_id = 1", run="story.id")
    others = "WHERE first.repository_id = 1 AND repo.id > 1"
    _copy(Command, "repos_repository AS repo", others, id=f"(repo.id - 1) * {steps} + first.id", repository="repo.id")
    verdicts = {"status": ("'fail'", "'pass'"), "exit": (2, 0), "blame": ("'project'", "''")}
    _copy(
        Result,
        "story",
        "WHERE first.run_id = 1",
        run="story.id",
        command=f"(repository - 1) * {steps} + first.command_id",
        duration_ms="4000 + story.id * 37 % 900",
        **_either("failing = first.position", verdicts),
    )


def _trends(stories: Sequence[Story]) -> None:
    by_repository: dict[int, list[Story]] = {}
    for story in stories:
        by_repository.setdefault(story.repository, []).append(story)
    steps = len(TARGETS)
    for pk, own in by_repository.items():
        recent = [
            [one.id, "pass", steps, steps] if one.failing is None else [one.id, "fail", steps - 1, steps]
            for one in own[-STRIP:-_FOLLOWED]
        ]
        Track.objects.create(repository_id=pk, kind="docs", branch="main", journey=JOURNEY, recent=recent)
        for run in Run.objects.filter(pk__in=[story.id for story in own[-_FOLLOWED:]]).order_by("pk"):
            follow(run)


def _statuses() -> None:
    """The host has been told of the pull requests on the busy repository's first page."""
    for pull in PullRequest.objects.filter(repository=BUSY)[:20]:
        pull.statuses = {pull.commit: {check.name: check.status for check in checks_of(pull)}}
        pull.save()


def _standing_approvals() -> None:
    """For a fifth of the repositories, and so for all that are restricted."""
    signer = User.objects.get(username="person1")
    for track in Track.objects.filter(repository__in=range(5, Repository.objects.count() + 1, 5)).exclude(run=None):
        track.repository.members.add(signer)
        expires_at = timezone.now() + timedelta(days=3650)
        given = StandingApproval.objects.create(
            repository=track.repository, batch_id=track.run_id, state="active", expires_at=expires_at
        )
        StandingSignature.objects.create(standing=given, user=signer, name=signer.username)
    Repository.objects.exclude(standing_approvals=None).update(allow_standing=True)


def _events(count: int) -> None:
    texts = set()

    def rows() -> Iterator[tuple[Any, ...]]:
        previous = GENESIS
        for body in bodies(count):
            text, values = canonical({**body, "previous": previous}), columns(body)
            previous, values["at"] = hash_of(text), connection.ops.adapt_datetimefield_value(values["at"])
            texts.add(command_text(body))
            yield text, previous, *values.values()

    _insert(Event._meta.db_table, ("canonical", "hash", *columns(next(bodies(1)))), rows())
    CommandText.objects.bulk_create(CommandText(key_of(text), text) for text in texts if text)


def _either(condition: str, choices: dict[str, tuple[object, object]]) -> dict[str, str]:
    return {name: f"CASE WHEN {condition} THEN {yes} ELSE {no} END" for name, (yes, no) in choices.items()}


def _copy(model: type[Model], table: str, which: str = "WHERE first.id = 1", /, **varying: str) -> None:
    """Insert a copy of the model's `first` rows for each row of `table`. `varying` holds SQL for some fields."""
    fields = [field for field in model._meta.concrete_fields if field.name in varying or not field.primary_key]
    names = ", ".join(f'"{field.column}"' for field in fields)
    values = ", ".join(varying.get(field.name, f'first."{field.column}"') for field in fields)
    target = model._meta.db_table
    _execute(f"INSERT INTO {target} ({names}) SELECT {values} FROM {table} CROSS JOIN {target} AS first {which}")


def _insert(table: str, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """`bulk_create` takes ten times as long."""
    target = f"{table} ({', '.join(names)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(names))})", rows)  # type: ignore[arg-type]


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)

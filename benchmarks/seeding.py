"""A large site for benchmarks.pages. One real plan is read, and its rows are copied many times. No command runs."""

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
from dashboard.repos.models import Repository
from dashboard.runs.models import Batch, Chunk, Command, Decision, Plan, Result, Run
from dashboard.runs.planning import request_plan
from dashboard.runs.worker import reading
from dashboard.runs.worker.presence import this_worker
from dashboard.trends.models import Track
from dashboard.trends.tracking import STRIP, follow

BUSY = 1  # The repository that has a tenth of all runs.
TARGETS = ("deps", "build", "lint", "types", "test", "docs", "examples", "package", "smoke", "clean")
_PEOPLE = 200
_FOLLOWED = 2  # How many of each repository's last runs go through the real bookkeeping.


class Story(NamedTuple):
    pk: int
    repository: int
    failing: int | None  # The position of the command that fails.

    @property
    def commit(self) -> str:
        return hashlib.sha256(b"%d" % self.pk).hexdigest()[:40]


def seed(folder: Path, repositories: int, runs: int) -> None:
    """Every run has ten results and four audit events, and every repository a plan that waits."""
    chance = random.Random(0)
    stories = [
        Story(pk, BUSY if pk % 10 == 0 else chance.randint(1, repositories), chance.choice([4, 5, *[None] * 8]))
        for pk in range(2, runs + 2)
    ]
    with transaction.atomic():
        _events(4 * runs)
        User.objects.bulk_create(User(username=f"person{number}", role="member") for number in range(_PEOPLE))
        plan = _real_plan(folder)
        Repository.objects.bulk_create(
            Repository(name=f"repo{pk}", url=f"https://git.invalid/repo{pk}", branch="main", restricted=pk % 10 == 0)
            for pk in range(2, repositories + 1)
        )
        _plans(plan, stories, repositories)
        _runs(stories)
        _results(plan, stories, repositories)
        _trends(stories)
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), [Plan, Batch, Run, Command]):
                cursor.execute(statement)
    if connection.vendor == "postgresql":  # As its autovacuum would. Nothing analyses a SQLite database.
        connection.cursor().execute("VACUUM ANALYZE")


def _real_plan(folder: Path) -> Plan:
    commands = "".join(f"make {target}\n" for target in TARGETS)
    files = {
        "README.md": f"# Widget\n\n## Testing\n\n```sh\n{commands}```\n",
        "Makefile": "".join(f"{target}:\n\techo {target}\n" for target in TARGETS),
    }
    # A folder that was kept may have the source of an earlier seeding.
    source = committed(Path(tempfile.mkdtemp(dir=folder), "source"), files).root
    repository = Repository.objects.create(name="repo1", url=str(source), badge=True, allow_standing=True)
    requested = request_plan(Actor(User.objects.get(username="person0"), "cli"), repository)
    reading.read(requested.pk, this_worker())
    return Plan.objects.get(pk=requested.pk, state=Plan.State.WAITING)


def _plans(plan: Plan, stories: Sequence[Story], repositories: int) -> None:
    """A plan, its batch and its run share an id."""
    assert plan.batch is not None
    plan.expires_at = timezone.now() + timedelta(days=3650)  # So that a folder can be used again.
    plan.save()
    last = stories[-1].pk
    rows = [(story.pk, story.pk, story.repository, story.commit, "approved") for story in stories]
    rows += [(last + pk, last + pk, pk, plan.commit, "waiting") for pk in range(2, repositories + 1)]
    _copy(plan, ("id", "batch", "repository", "commit", "state"), rows)
    _copy(plan.batch, ("id", "plan"), (row[:2] for row in rows))
    decision = Decision(user=plan.requested_by, name="person0", approved=True, digest=plan.batch.digest)
    _copy(decision, ("batch",), ((story.pk,) for story in stories))


def _runs(stories: Sequence[Story]) -> None:
    now, step = timezone.now(), timedelta(days=90) / len(stories)
    run = Run(kind="docs", branch="main", sandbox="bubblewrap", state="finished", last_chunk=1, duration_ms=45_000)

    def row(story: Story) -> tuple[Any, ...]:
        at = connection.ops.adapt_datetimefield_value(now - step * (stories[-1].pk - story.pk))
        totals = ("passed", 10, 0) if story.failing is None else ("project", 9, 1)
        return story.pk, story.pk, story.repository, story.commit, at, at, at, *totals

    times, totals = ("queued_at", "started_at", "ended_at"), ("outcome", "passed", "failed")
    _copy(run, ("id", "batch", "repository", "commit", *times, *totals), map(row, stories))
    chunk = Chunk(number=1, state="finished", output_json='[[0, "stdout", "deps\\n"]]')
    _copy(chunk, ("run",), ((story.pk,) for story in stories))


def _results(plan: Plan, stories: Sequence[Story], repositories: int) -> None:
    commands = list(enumerate(plan.content.commands))
    identities = (
        (pk * len(commands) + position, pk, command.id, command.text)
        for pk in range(1, repositories + 1)
        for position, command in commands
    )
    _copy(Command(kind="docs", file="README.md"), ("id", "repository", "key", "text"), identities)
    results = (
        (story.pk, story.repository * len(commands) + position, position, command.line, 4000 + story.pk * 37 % 900)
        + (("fail", 2, "project") if position == story.failing else ("pass", 0, ""))
        for story in stories
        for position, command in commands
    )
    varying = ("run", "command", "position", "line", "duration_ms", "status", "exit", "blame")
    _copy(Result(tail="a line of output\n" * 3), varying, results)


def _trends(stories: Sequence[Story]) -> None:
    by_repository: dict[int, list[Story]] = {}
    for story in stories:
        by_repository.setdefault(story.repository, []).append(story)
    for pk, own in by_repository.items():
        earlier = own[-STRIP:-_FOLLOWED]
        recent = [[one.pk, "pass", 10, 10] if one.failing is None else [one.pk, "fail", 9, 10] for one in earlier]
        Track.objects.create(repository_id=pk, kind="docs", branch="main", recent=recent)
        for run in Run.objects.filter(pk__in=[story.pk for story in own[-_FOLLOWED:]]).order_by("pk"):
            follow(run)


def _events(count: int) -> None:
    texts = set()

    def rows() -> Iterator[tuple[Any, ...]]:
        previous = GENESIS
        for body in bodies(count):
            text, values = canonical({**body, "previous": previous}), columns(body)
            previous, values["at"] = hash_of(text), connection.ops.adapt_datetimefield_value(values["at"])
            texts.add(command_text(body))
            yield text, previous, *values.values()

    _copy(Event(), ("canonical", "hash", *columns(next(bodies(1)))), rows())
    CommandText.objects.bulk_create(CommandText(key_of(text), text) for text in texts if text)


def _copy(model: Model, varying: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert `model` once for each row, which gives the varying fields. `bulk_create` takes ten times as long."""
    fields = {field.name: field for field in model._meta.concrete_fields}
    fixed = [field for name, field in fields.items() if name not in varying and not field.primary_key]
    constants = [field.get_db_prep_save(getattr(model, field.attname), connection) for field in fixed]
    names = [f'"{field.column}"' for field in (*(fields[name] for name in varying), *fixed)]
    target, values = f"{model._meta.db_table} ({', '.join(names)})", ((*row, *constants) for row in rows)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(names))})", values)  # type: ignore[arg-type]

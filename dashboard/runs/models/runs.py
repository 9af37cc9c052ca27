from typing import Self, cast

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from checks.model import commands
from checks.model import results as engine
from checks.model.provisions import Provided
from checks.model.rows import Skip
from checks.text.flags import without_flags
from dashboard import stored
from dashboard.celery import run_queue
from dashboard.repos.models import Repository
from dashboard.runs.models.batches import Batch
from dashboard.runs.models.commands import Command
from dashboard.runs.models.consent import StandingApproval
from dashboard.runs.models.jobs import Job
from dashboard.runs.models.lines import OnLine
from dashboard.runs.models.workers import Worker


class Run(OnLine, Job):
    """One execution of one batch. It cites the batch's decisions, or a standing approval."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        LOST = "lost"

    LIVE = (State.QUEUED, State.RUNNING)
    TASK = "countersign.execute_run"
    UNCLAIMED, CLAIMED = State.QUEUED, State.RUNNING
    RETRIES = 0  # What was approved runs once.

    batch = models.OneToOneField(Batch, models.CASCADE, related_name="run")
    standing = models.ForeignKey(StandingApproval, models.RESTRICT, null=True, blank=True, related_name="runs")
    # These and its line are copied from the plan, so that lists and trends need no join.
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="runs")
    commit = models.CharField(max_length=64)
    sandbox = models.CharField(max_length=12)

    state = models.CharField(max_length=12, choices=State, default=State.QUEUED)
    queued_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    worker = models.CharField(max_length=200, blank=True)
    reported_by = models.CharField(max_length=300, blank=True)  # For CI: the token, in place of a worker.
    cancel_requested = models.BooleanField(default=False)
    cancelled_by = models.CharField(max_length=150, blank=True)
    last_chunk = models.PositiveIntegerField(default=0)
    output_pruned = models.BooleanField(default=False)
    fetching = models.TextField(blank=True)  # The toolchains that it waits for.
    provided_json = models.TextField(default="[]")

    error = models.TextField(blank=True)  # Why it ended early, when that is no command's doing.
    outcome = models.CharField(max_length=16, blank=True)  # Blank until it ends.
    checked = models.CharField(max_length=8, blank=True)  # Blank also for a run from before this was worked out.
    verdict = models.CharField(max_length=8, blank=True)  # For gates.
    outdated = models.BooleanField(default=False)  # When it ended, its branch's status came from a later commit.
    passed = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    duration_ms = models.PositiveBigIntegerField(default=0)  # Of its commands, added up.

    class Meta:
        indexes = [
            models.Index(fields=["state", "repository"]),
            models.Index(fields=["repository", "-id"]),
            models.Index(fields=["repository", "kind", "-id"]),
            models.Index(fields=["repository", "kind", "phase", "branch", "-id"]),
        ]
        constraints = [
            models.UniqueConstraint(fields=["repository"], condition=Q(state="running"), name="one_run_at_a_time")
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @classmethod
    def claimable(cls) -> models.QuerySet[Self]:
        """A repository's runs go one at a time, in order."""
        ahead = Q(state=cls.State.RUNNING) | Q(state=cls.State.QUEUED, pk__lt=OuterRef("pk"))
        return super().claimable().exclude(Exists(Run.objects.filter(ahead, repository=OuterRef("repository"))))

    @classmethod
    def claimable_by(cls, worker: Worker) -> models.QuerySet[Self]:
        return super().claimable_by(worker).filter(sandbox__in=("unconfined", *worker.sandboxes))

    @property
    def queue(self) -> str:
        return run_queue(self.sandbox, self.worker_label)

    @property
    def provided(self) -> list[Provided]:
        return stored.load(list[Provided], self.provided_json)

    @property
    def is_live(self) -> bool:
        return self.state in self.LIVE

    @property
    def cause(self) -> str:
        """Why it ended early, or ""."""
        if self.error or self.state != self.State.CANCELLED:
            return self.error
        return f"{self.cancelled_by} cancelled it." if self.cancelled_by else "It was cancelled."

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.skipped

    @property
    def approved_by(self) -> list[str]:
        yeses = self.standing.signatures.all() if self.standing else self.batch.decisions.filter(approved=True)
        return [yes.name for yes in yeses]

    def refused_hosts(self) -> list[str]:
        """Those that a new approval could allow. A listed one was refused as private, which is an admin's matter."""
        refused = {host for hosts in self.results.values_list("refused_hosts", flat=True) for host in hosts}
        return sorted(refused - set(self.batch.settings.hosts or ()))

    def engine_results(self) -> tuple[engine.Result, ...]:
        """The rows that have a result so far, as the engine's reports take them."""
        rows = self.batch.content.rows
        done = self.results.exclude(status__in=Result.OPEN)
        return tuple(result.for_engine(rows[result.position].command) for result in done)


class RunConditions(models.Model):
    """What a run stood on, so that a later failure can say what moved. It is large, so lists of runs don't load it."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="conditions")
    text = models.TextField()

    def __str__(self) -> str:
        return f"Conditions of run {self.pk}"


class Result(models.Model):
    """One row of a run. Every included row has one from the moment that the run is queued."""

    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        PASS = "pass"
        FAIL = "fail"
        TIMEOUT = "timeout"
        SKIPPED = "skipped"
        INTERRUPTED = "interrupted"

    OPEN = (Status.PENDING, Status.RUNNING)

    run = models.ForeignKey(Run, models.CASCADE, related_name="results", db_index=False)
    command = models.ForeignKey(Command, models.CASCADE, related_name="results", db_index=False)
    position = models.PositiveIntegerField()  # Its index in the batch's rows.
    line = models.PositiveIntegerField()
    status = models.CharField(max_length=12, choices=Status, default=Status.PENDING)
    skip = models.CharField(max_length=16, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    exit = models.IntegerField(null=True, blank=True)
    duration_ms = models.PositiveBigIntegerField(default=0)
    tail = models.TextField(blank=True)
    blame = models.CharField(max_length=16, blank=True)
    evidence = models.TextField(blank=True)
    next_step = models.TextField(blank=True)
    rule = models.TextField(blank=True)
    fix = models.TextField(blank=True)
    refused_hosts = models.JSONField(default=list, blank=True)  # Turned away by a limited network while it ran.
    notes = models.JSONField(default=list, blank=True)  # [{"name", "text"}]

    class Meta:
        ordering = ["position"]
        indexes = [models.Index(fields=["command", "-run"])]
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="one_result_a_row")]

    def __str__(self) -> str:
        return f"{self.status} in run {self.run_id}"

    def for_engine(self, command: commands.Command) -> engine.Result:
        return engine.Result(
            command,
            cast(engine.Status, self.status),
            cast(Skip | None, self.skip or None),
            self.exit,
            self.duration_ms,
            self.tail,
            cast(engine.Blame | None, self.blame or None),
            self.evidence,
            without_flags(self.next_step),
            tuple(engine.Note(note["name"], without_flags(note["text"])) for note in self.notes),
            rule=self.rule,
            fix=self.fix,
        )

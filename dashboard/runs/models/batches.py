import json
from dataclasses import dataclass, field
from functools import cached_property

from django.db import models
from django.utils import timezone

from checks.model import batches
from checks.model.journeys import DECLARED
from checks.model.rows import Row
from dashboard import stored
from dashboard.repos.models import Repository
from dashboard.runs.models.plans import Plan


@dataclass(frozen=True)
class Choice:
    """All that a person sets on the preview."""

    options: batches.Options = field(default_factory=batches.Options)
    source: str = ""  # agents, readme, all, or "" for AGENTS.md and the README.


class Batch(models.Model):
    """A selection from a plan, with its settings. It never changes: another tick makes another batch."""

    plan = models.ForeignKey(Plan, models.CASCADE, related_name="batches")
    digest = models.CharField(max_length=80)
    source = models.CharField(max_length=8, blank=True)  # agents, readme, all, or blank for the usual two.
    options_json = models.TextField()
    settings_json = models.TextField()
    rows_json = models.TextField()  # A journey's rows whole. Otherwise [command id, skip, included, folder] for each.
    requester_ids = models.JSONField(default=list)  # Who asked for the plan, and all who changed the selection.
    author_ids = models.JSONField(default=list)  # Of the remembered selection, if that is what it was drafted from.
    created_at = models.DateTimeField(default=timezone.now)

    ticked = models.PositiveIntegerField()
    warnings = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=64)  # Of the digest and the targets and scripts behind its commands.

    def __str__(self) -> str:
        return self.digest

    @cached_property
    def options(self) -> batches.Options:
        return stored.load(batches.Options, self.options_json)

    @property
    def choice(self) -> Choice:
        return Choice(self.options, self.source)

    @cached_property
    def settings(self) -> batches.Settings:
        return stored.load(batches.Settings, self.settings_json)

    @cached_property
    def content(self) -> batches.Batch:
        if self.journey != DECLARED:
            rows = stored.load(tuple[Row, ...], self.rows_json)
            return batches.Batch(self.plan.repository.name, self.plan.commit, "docs", rows, self.settings, self.journey)
        plan = self.plan.content
        commands = {command.id: command for command in plan.commands}
        rows = tuple(Row(commands[key], *rest) for key, *rest in json.loads(self.rows_json))
        return batches.Batch(plan.repo, plan.commit, plan.kind, rows, self.settings)

    @property
    def journey(self) -> str:
        return self.options.journey or DECLARED

    @property
    def notices(self) -> tuple[str, ...]:
        """The plan's, and its journey's own."""
        content = self.plan.content
        own = (notice for journey in content.journeys if journey.name == self.journey for notice in journey.notices)
        return tuple(dict.fromkeys([*content.notices, *own]))

    @property
    def needs_acknowledgement(self) -> bool:
        return bool(self.warnings) or self.settings.is_unconfined


class Selection(models.Model):
    """A repository's last choices for a journey or a phase, which its next plan starts from."""

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="selections")
    kind = models.CharField(max_length=12, choices=Plan.Kind)
    phase = models.CharField(max_length=12, blank=True)
    journey = models.CharField(max_length=255, default=DECLARED)
    choice_json = models.TextField(default="{}")
    stated_timeout = models.PositiveIntegerField(null=True, blank=True)  # The settings file's, when it was chosen.
    # Who changed it since it was last approved. They stay requesters, so a fresh plan doesn't launder their change.
    author_ids = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "kind", "phase", "journey"], name="one_selection")]

    def __str__(self) -> str:
        return f"Selection for {self.repository}"

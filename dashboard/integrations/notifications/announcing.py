"""Writes messages to the outbox, in the transaction of the change that they report. Nothing here waits on a network."""

from dataclasses import asdict

from dashboard.integrations.models import Message
from dashboard.integrations.notifications import wording
from dashboard.integrations.notifications.audience import destinations_for, owners_to_mail
from dashboard.repos.models import Repository
from dashboard.runs.models import Plan, Run
from dashboard.trends.turns import turns_of


def announce_plan(plan: Plan, **_: object) -> None:
    _announce(plan.repository, wording.waiting(plan))


def announce_run(run: Run, **_: object) -> None:
    turns = turns_of(run)
    if turns.broken:
        _announce(run.repository, wording.broken(run, turns.broken))
    if turns.fixed:
        _announce(run.repository, wording.fixed(run, turns.fixed))


def _announce(repository: Repository, notice: wording.Notice) -> None:
    """Mail is written whether or not it is set up, so that only the scheduler needs the mail server's password."""
    fields = {"repository": repository, **asdict(notice)}
    destinations = [found for found in destinations_for(repository) if notice.topic in found.topics]
    Message.objects.bulk_create(
        [Message(destination=destination, recipient=destination.name, **fields) for destination in destinations]
        + [Message(user=owner, recipient=owner.username, **fields) for owner in owners_to_mail(repository)]
    )

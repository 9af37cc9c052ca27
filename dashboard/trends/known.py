"""Marking a failure as known. It still counts as a failure: it only stops asking for attention, for a while."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from dashboard.accounts.actors import Actor
from dashboard.accounts.models import Role, User
from dashboard.audit import trail
from dashboard.errors import Conflict, Forbidden, Invalid
from dashboard.repos import rights
from dashboard.repos.models import Repository
from dashboard.runs.consent import clean_note
from dashboard.trends.models import Streak
from dashboard.trends.tracking import reassess

MAX_DAYS = 90


def can_mark(user: User, repository: Repository) -> bool:
    return user.has_role(Role.APPROVER) or (user.has_role(Role.MEMBER) and rights.is_owner(user, repository))


def require_marker(actor: Actor, repository: Repository) -> None:
    if not can_mark(rights.require(actor, Role.VIEWER, repository), repository):
        raise Forbidden(f"Only an approver or an owner of {repository} can mark its failures as known.")


@transaction.atomic
def mark_known(actor: Actor, streak: Streak, note: str, days: int) -> Streak:
    """Until it expires or the command passes. Marking it again replaces the note and the expiry."""
    streak = _locked(actor, streak)
    if not streak.can_be_known:
        raise Conflict("Only a command that is ticked and failing can be marked as known. Look at its history again.")
    if not (note := clean_note(note)):
        raise Invalid("Say why this failure is known, such as where it is being fixed.")
    if not 1 <= days <= MAX_DAYS:
        raise Invalid(f"A failure can be known for 1 to {MAX_DAYS} days.")
    until = timezone.now() + timedelta(days=days)
    streak.known_note, streak.known_by, streak.known_until = note, actor.name, until
    _save(actor, streak, "failure.marked", note=note, until=f"{until:%Y-%m-%d %H:%M} UTC")
    return streak


@transaction.atomic
def unmark_known(actor: Actor, streak: Streak) -> Streak:
    streak = _locked(actor, streak)
    if not streak.is_known:
        raise Conflict("This failure is not marked as known: the mark has expired or been removed.")
    streak.forget_known()
    _save(actor, streak, "failure.unmarked")
    return streak


def _locked(actor: Actor, streak: Streak) -> Streak:
    require_marker(actor, streak.track.repository)
    trail.lock()  # The lock that `tracking` holds.
    return Streak.objects.select_related("track__repository", "command").get(pk=streak.pk)


def _save(actor: Actor, streak: Streak, action: str, **details: str) -> None:
    streak.save()
    reassess(streak.track)
    track, command = streak.track, streak.command
    about = [{"id": command.key, "cmd": command.text, "source": command.file}]
    trail.record(actor, action, repo=track.repository, branch=track.branch, kind=track.kind, commands=about, **details)

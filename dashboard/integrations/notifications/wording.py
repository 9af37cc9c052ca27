"""What a notification says. It never quotes a command's output, and its one link is to this site."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings

from checks.reports.wording import counted
from dashboard.integrations.models import Message, Topic
from dashboard.integrations.notifications.inert import inert
from dashboard.runs.models import Plan, Result, Run

LISTED = 8  # With more, a message would pass Discord's 2,000 characters and lose its link.
_REQUESTERS = {"scheduler": "A schedule", "webhook": "A push"}


@dataclass(frozen=True)
class Notice:
    topic: str
    title: str
    body: str


def trial() -> Notice:
    return Notice(Message.TEST, "A test from Countersign", f"Notifications from {settings.SITE_URL} arrive here.")


def waiting(plan: Plan) -> Notice:
    who = inert(plan.requested_by.username) if plan.requested_by else _REQUESTERS.get(plan.via, "Someone")
    ticked, warnings = (plan.batch.ticked, plan.batch.warnings) if plan.batch else (0, 0)
    lines = [
        f"{who} asked to check {_subject(plan)}: {counted(ticked, 'command')}, {counted(warnings, 'warning')}.",
        "Nothing runs until it is approved.",
        "",
        f"Read and decide: {_link('plan', plan.pk)}",
    ]
    return Notice(Topic.WAITING, f"{_place(plan)}: a plan is waiting for approval", "\n".join(lines))


def broken(run: Run, results: Sequence[Result]) -> Notice:
    verb = "fails" if len(results) == 1 else "fail"
    return Notice(Topic.BROKEN, f"{_place(run)}: {counted(len(results), 'command')} newly {verb}", _list(run, results))


def fixed(run: Run, results: Sequence[Result]) -> Notice:
    return Notice(Topic.FIXED, f"{_place(run)}: {counted(len(results), 'command')} recovered", _list(run, results))


def _list(run: Run, results: Sequence[Result]) -> str:
    lines = [f"In {_subject(run)}:", *map(_row, results[:LISTED])]
    if len(results) > LISTED:
        lines.append(f"and {len(results) - LISTED:,} more")
    return "\n".join([*lines, "", f"See the run: {_link('run', run.pk)}"])


def _row(result: Result) -> str:
    ending = {"timeout": ", timed out", "fail": f", exit {result.exit}"}.get(result.status, "")
    return f"• {inert(result.command.text)} ({inert(result.command.file, 50)}, line {result.line}{ending})"


def _place(of: Plan | Run) -> str:
    return f"{inert(of.repository.name, 60)} ({inert(of.branch, 60)})"


def _subject(of: Plan | Run) -> str:
    return f"the {f'{of.phase} gates' if of.phase else 'docs'} at {of.commit[:7]}"


def _link(page: str, pk: int) -> str:
    """Spelled out, since `reverse` would have every worker import all the pages."""
    return f"{settings.SITE_URL}/{page}s/{pk}/"

"""Which of a run's new commands are edits of commands that the docs no longer hold."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from dashboard.runs.models import Command, Plan, Run
from dashboard.trends.marks import TELLING_RUNS
from dashboard.trends.reruns import not_looking_back, runs_before

_ALIKE = 0.6
# Comparing is quadratic twice over, and happens while a run's end holds its locks.
_MOST_COMMANDS = 30
_MOST_CHARACTERS = 200


def predecessors(run: Run, commands: Sequence[Command]) -> dict[int, Command]:
    """What each of `commands`, which are the run's, was edited from since the run before. By the command's id."""
    if run.kind == Plan.Kind.GATES:  # A gate is known by its family, so an edit keeps its history anyway.
        return {}
    earlier = runs_before(run).filter(TELLING_RUNS, not_looking_back(run))
    before = list(Command.objects.filter(results__run__in=earlier.values("pk")[:1]).order_by("pk"))
    was, now = set(before), set(commands)
    gone = [command for command in before if command not in now]
    new = [command for command in commands if command not in was]
    if not gone or not new:
        return {}
    # A command that was only unticked is still in the docs, and a look-alike must not take over its history.
    kept = keys_in_docs(run)
    return pair_up([command for command in gone if command.key not in kept], new)


def keys_in_docs(run: Run) -> set[str]:
    return {command.id for command in run.batch.plan.content.commands}


def pair_up(gone: Sequence[Command], new: Sequence[Command]) -> dict[int, Command]:
    """The most alike pairs first, within one file."""
    pairs = [
        (SequenceMatcher(None, old.text[:_MOST_CHARACTERS], command.text[:_MOST_CHARACTERS]).ratio(), old, command)
        for old in gone[:_MOST_COMMANDS]
        for command in new[:_MOST_COMMANDS]
        if old.file == command.file
    ]
    found: dict[int, Command] = {}
    for likeness, old, command in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _ALIKE and command.pk not in found and old not in found.values():
            found[command.pk] = old
    return found

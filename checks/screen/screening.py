"""Screens the commands of a plan."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from checks.plans import Command, Screening
from checks.shell.calls import calls
from checks.trees import Tree


def screen(commands: Sequence[Command], tree: Tree) -> tuple[Command, ...]:
    screened = (replace(command, screening=_screen_text(command.text)) for command in commands)
    return tuple(replace(row, suggested=row.suggested and row.can_be_ticked) for row in screened)


def screen_argv(argv: Sequence[str]) -> Screening:
    return _screen_text(shlex.join(argv))


def _screen_text(text: str) -> Screening:
    found = calls(text)
    for call in found:
        for name in (*call.wrappers, call.program):
            if name in ("sudo", "doas", "rm", "truncate"):
                return Screening("denied", (f"it runs {name}",), name)
    return Screening(programs=tuple(call.path for call in found if "/" not in call.path))

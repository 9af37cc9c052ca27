"""Which ecosystem a program belongs to, and which of their rows a call matches."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from checks.shell.invocations import Invocation
from checks.shell.wrappers import program_name
from checks.text.rules import arguments_pattern
from checks.tools.ecosystem import Does, Ecosystem
from checks.tools.ecosystems import ECOSYSTEMS

DEFAULT_FILES = {words: file for ecosystem in ECOSYSTEMS for words, file in ecosystem.default_files.items()}
FETCHING_WRAPPERS = {name: ecosystem.name for ecosystem in ECOSYSTEMS for name in ecosystem.fetching.split()}
INTERPRETERS = frozenset(name for ecosystem in ECOSYSTEMS for name in ecosystem.interpreters.split())
MANAGERS = frozenset(name for ecosystem in ECOSYSTEMS for name in ecosystem.managers.split())
GLOBAL_OPTIONS = {name: options for ecosystem in ECOSYSTEMS for name, options in ecosystem.global_options.items()}
WELL_KNOWN = frozenset(name for ecosystem in ECOSYSTEMS for name in ecosystem.well_known.split())
TASK_RUNNERS = frozenset(name for ecosystem in ECOSYSTEMS for name in ecosystem.task_runners.split())


def ecosystem_of(program: str) -> Ecosystem | None:
    return _owners().get(program_name(program))


def interpreted_by(program: str) -> Ecosystem | None:
    return next((ecosystem for ecosystem in ECOSYSTEMS if program in ecosystem.interpreters.split()), None)


def ecosystem_of_script(path: str) -> Ecosystem | None:
    ending = posixpath.splitext(path)[1].removeprefix(".")
    return next((ecosystem for ecosystem in ECOSYSTEMS if ending in ecosystem.endings.split()), None)


def ecosystem_named(name: str) -> Ecosystem | None:
    return next((ecosystem for ecosystem in ECOSYSTEMS if ecosystem.name == name), None)


def matching_rows(invocation: Invocation) -> Iterator[tuple[Ecosystem, Does]]:
    for ecosystem, row in _rows().get(invocation.program, ()):
        if not row.arguments or re.match(arguments_pattern(row.arguments), invocation.arguments):
            yield ecosystem, row


@cache
def _rows() -> dict[str, list[tuple[Ecosystem, Does]]]:
    rows: dict[str, list[tuple[Ecosystem, Does]]] = {}
    for ecosystem in ECOSYSTEMS:
        for row in ecosystem.commands:
            for program in row.programs.split():
                rows.setdefault(program, []).append((ecosystem, row))
    return rows


@cache
def _owners() -> dict[str, Ecosystem]:
    owners = {program: rows[0][0] for program, rows in _rows().items()}
    for ecosystem in reversed(ECOSYSTEMS):
        owners |= dict.fromkeys(f"{ecosystem.bundled} {ecosystem.managers} {ecosystem.task_runners}".split(), ecosystem)
    return owners

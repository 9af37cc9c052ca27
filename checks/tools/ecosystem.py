"""What an ecosystem's module states."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from checks.model.actions import ActionKind
from checks.tools.standings import Standing


class Does(NamedTuple):
    """What a call of some programs does. The first row that matches a call decides."""

    kind: ActionKind
    example: str
    programs: str  # Names, which spaces separate.
    arguments: str = ""  # A pattern for whole words from the first argument on. `... ` first skips any number.
    also: ActionKind | None = None
    is_pinned: bool = False


def pinned(kind: ActionKind, example: str, programs: str, arguments: str = "", also: ActionKind | None = None) -> Does:
    """A row that also decides `suggested` and the `long-running` hint. Adding or changing one can void approvals."""
    return Does(kind, example, programs, arguments, also, is_pinned=True)


class Says(NamedTuple):
    """An error, on one line of output. `checks.verdicts.rules` has a rule for each meaning."""

    meaning: str
    pattern: str  # Its first group that matches names the thing that the error is about.
    example: str
    subject: str = ""  # What its rule must be told besides, such as the tool whose version is wrong.


class InstallRecord(NamedTuple):
    """Where an installer records what it installed."""

    paths: str  # Patterns, which spaces separate, from the checkout, the run's home or its private tools.
    read: Callable[[str], Iterable[tuple[str, str]]]  # From a file's text to names with their versions.
    by_path: bool = False  # `read` is given the file's path instead.


@dataclass(frozen=True, eq=False)
class Ecosystem:
    name: str
    commands: tuple[Does, ...]
    standings: tuple[Standing, ...] = ()
    errors: tuple[Says, ...] = ()
    installed: tuple[InstallRecord, ...] = ()
    bundled: str = ""  # The programs that come with its language.
    interpreters: str = ""  # Programs that run the script which is their first operand. The usual one is first.
    endings: str = ""  # Of the scripts that they run.
    well_known: str = ""  # Programs whose name is enough to take a line of a doc for a command.
    managers: str = ""  # Its package managers.
    task_runners: str = ""  # Programs whose operands name the project's own tasks, where no row says otherwise.
    default_files: Mapping[str, str] = field(default_factory=dict)  # By a call's first words: the file that it runs.
    fetching: str = ""  # Wrappers that fetch a published package, and run it without installing it.
    syncing: str = ""  # Wrappers that install the checkout's dependencies before they run a program.
    run_with: Mapping[str, str] = field(default_factory=dict)  # For an installer that leaves PATH alone: its wrapper.
    global_options: Mapping[str, str] = field(default_factory=dict)  # By program: those with a value, before a verb.
    how_to_get: Mapping[str, str] = field(default_factory=dict)  # By programs, whose name `{}` stands for.
    on_debian: str = ""  # Programs that apt installs. One whose package has another name is PROGRAM=PACKAGE.
    valued: str = ""  # Options of its installers that take a value, which is then no package.
    narrowing: str = ""  # A pattern for an argument that picks some tests.

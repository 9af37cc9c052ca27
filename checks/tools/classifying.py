"""Says once what each command of a plan does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from checks.model.actions import Action, ActionKind
from checks.model.commands import Command
from checks.shell.invocations import Invocation, invocations
from checks.shell.options import operands
from checks.text.rules import CallRules
from checks.tools.ecosystem import Does, Ecosystem
from checks.tools.ecosystems import ECOSYSTEMS
from checks.tools.lookups import INTERPRETERS, MANAGERS, TASK_RUNNERS, ecosystem_of, matching_rows
from checks.tools.packages import packages_named
from checks.tools.task_names import BY_ITS_NAME, kind_of_task

_ASKS_FOR_HELP = CallRules(r"* => ... --help|--version" + "\n" + r"* => (?:-h|-V|-v|-version|help|version)$|help \w+$")
NEW_PROJECT = CallRules(r"* => (?:new|new-project|startproject|phx\.new) [^-]\S*")
_ANY_PROGRAM: tuple[tuple[ActionKind, CallRules], ...] = (
    ("watch", CallRules("* => ... --watch|--watchAll|--looponfail")),
    ("account", CallRules("* => (?:auth )?(?:login|adduser)")),
    ("scaffold", NEW_PROJECT),
)
WATCHERS = frozenset(("watch", "entr", "watchexec", "nodemon"))
_SERVES = CallRules(r"* => (?:serve|server|runserver)")
_BEFORE_A_TASK = frozenset(("run", "run-script", "r", "task", "xtask", "make", "run-many"))
_WITHOUT_VERBS = ("make", "gmake", "just", "task")  # In `make run`, that is the task.
_TAKES_NO_TASK = frozenset(("-C", "-f", "--file", "--directory", "--filter", "-j", "-c", "-p", "--python"))
_WITHOUT_A_TASK: dict[str, ActionKind] = {"make": "build", "gmake": "build", "ninja": "build", "scons": "build"}
_WITHOUT_A_TASK |= {"tox": "test", "nox": "test", "rake": "test"}
# Behind a target these say nothing of its purpose.
_INCIDENTAL = frozenset(("unknown", "inspect", "prepare", "help"))


def classify(commands: Sequence[Command]) -> tuple[Command, ...]:
    """The commands must be screened, because that is what unfolds them."""
    return tuple(replace(command, actions=_actions_of(command)) for command in commands)


def _actions_of(command: Command) -> tuple[Action, ...]:
    if command.blocked:
        return ()  # Text that could not be screened may be what crashes the parser.
    actions = list(actions_in(command.text))
    for line in command.screening.first_unfolded:
        behind = actions_in(line.shell_text)
        actions += [replace(action, behind=True) for action in behind if action.kind not in _INCIDENTAL]
    return tuple(dict.fromkeys(actions))


@lru_cache(maxsize=4096)
def actions_in(text: str) -> tuple[Action, ...]:
    """What shell text says that it does, without following it into the repository."""
    return tuple(action for invocation in invocations(text) for action in actions_of_call(invocation))


def actions_of_call(invocation: Invocation) -> Iterator[Action]:
    call = invocation.call
    program = call.program if invocation.program == "npm" else invocation.program
    tool = next((name for name in (*call.wrappers, program) if name in MANAGERS or name in TASK_RUNNERS), "")
    stated = row_for(invocation)
    ecosystem = stated[0] if stated else ecosystem_of(tool or program)
    action = Action("unknown", program, ecosystem.name if ecosystem else "", tool)
    wrapping = ecosystem_of(tool) if tool != program else None
    if wrapping and tool in wrapping.syncing.split():
        yield Action("install", tool, wrapping.name, tool, behind=True)
    for kind in _kinds(invocation, stated[1] if stated else None):
        if kind in ("install", "install-published", "install-system") and ecosystem:
            yield replace(action, kind=kind, packages=packages_named(call.args, ecosystem))
        else:
            yield replace(action, kind=kind, narrowed=kind == "test" and _is_narrowed(invocation, ecosystem))


def row_for(invocation: Invocation) -> tuple[Ecosystem, Does] | None:
    for ecosystem, row in matching_rows(invocation):
        # As `scripts/test`, `pdm run test` and `script/build` are.
        is_a_namesake = ecosystem.name == "shell" or invocation.program == "build"
        is_the_projects = is_a_namesake and (invocation.is_local or _is_a_task(invocation))
        if row.kind != BY_ITS_NAME and not is_the_projects:
            return ecosystem, row
    if invocation.program == "npm" and invocation.call.program != "npm":  # The others also run installed programs.
        program, _, arguments = invocation.arguments.partition(" ")
        found = None if program == "npm" else row_for(Invocation(program, arguments, invocation.call))
        return found if found and found[0].name == "node" else None
    return None


def _kinds(invocation: Invocation, row: Does | None) -> list[ActionKind]:
    if invocation.matches(_ASKS_FOR_HELP) and not (row and invocation.arguments == "-v") and not _pins(invocation, row):
        return ["help"]
    if not WATCHERS.isdisjoint(invocation.call.wrappers):
        return ["watch"]
    for kind, rules in _ANY_PROGRAM:
        if invocation.matches(rules):
            return [kind]
    if row and invocation.call.args[:2] != ("run", "ci"):  # `npm run ci` is a script, and `npm ci` an install.
        return [row.kind, row.also] if row.also else [row.kind]
    if invocation.program.startswith("create-"):
        return ["scaffold"]
    if invocation.program in TASK_RUNNERS or _is_a_task(invocation):
        return _kinds_of_tasks(invocation)
    if invocation.matches(_SERVES):
        return ["serve"]
    return [_kind_of_script(invocation)]


def _is_a_task(invocation: Invocation) -> bool:
    """`pdm run lint` reads as a program named `lint`."""
    return not TASK_RUNNERS.isdisjoint(invocation.call.wrappers[-1:]) and bool(kind_of_task(invocation.program))


def _pins(invocation: Invocation, row: Does | None) -> bool:
    """In `cargo install widget --version 1.2`, the option asks for nothing."""
    return bool(row and row.kind == "install-published" and "--version " in invocation.arguments)


def _kinds_of_tasks(invocation: Invocation) -> list[ActionKind]:
    words = invocation.arguments.partition(" -- ")[0].split()
    if invocation.program not in TASK_RUNNERS:
        words = [invocation.program]
    verbs = () if invocation.program in _WITHOUT_VERBS else _BEFORE_A_TASK
    words = [word for word in operands(words, _TAKES_NO_TASK) if word not in verbs and "=" not in word]
    tasks = [name for word in words for name in word.split(",")]
    if not tasks:
        return [_WITHOUT_A_TASK.get(invocation.program, "unknown")]
    if invocation.program == "npm":
        tasks = tasks[:1]  # The rest are the script's arguments.
    kinds = [kind for kind in map(kind_of_task, tasks) if kind]
    return list(dict.fromkeys(kinds)) or ["unknown"]


def _kind_of_script(invocation: Invocation) -> ActionKind:
    """A script of the repository goes by its name, and any other file that is run is just run."""
    if invocation.program in INTERPRETERS:
        path = next(iter(invocation.call.operands), "")
    elif invocation.is_local or (invocation.call.wrappers and invocation.program.endswith(".py")):
        path = invocation.call.path
    else:
        return "unknown"
    if not path:
        return "unknown"
    if path.startswith(("~/.", "$HOME/.")):
        return "run"  # It is among the reader's own settings.
    stem = path.rpartition("/")[2].partition(".")[0]
    if stem == "bootstrap" and "/" not in path.removeprefix("./"):
        return "configure"  # At the root, it is autotools'.
    return kind_of_task(stem) or "run"


def _is_narrowed(invocation: Invocation, ecosystem: Ecosystem | None) -> bool:
    """A task runner passes its arguments on to the tests of any language."""
    patterns = [ecosystem.narrowing] if ecosystem and ecosystem.narrowing else [each.narrowing for each in ECOSYSTEMS]
    patterns.append(r"(?:TESTS?|T|FILE|FILTER|PATTERN|NAME)=\S+")
    args = invocation.call.args
    if invocation.program in INTERPRETERS:
        args = args[1:]  # The first is the script that runs the tests.
    return any(re.fullmatch(pattern, word[:200]) for pattern in patterns if pattern for word in args)

"""What a command is there for, by its own text and by what it unfolds to."""

from checks.model.actions import ActionKind
from checks.model.commands import Command
from checks.tools.lookups import MANAGERS, TASK_RUNNERS

RUNNERS = MANAGERS | TASK_RUNNERS
INSTALLS: frozenset[ActionKind] = frozenset({"install", "install-self"})
SETS_UP: frozenset[ActionKind] = INSTALLS | {"environment", "activate", "configure", "migrate"}
CHECKS: frozenset[ActionKind] = frozenset({"build", "test", "lint", "format"})
FETCH_AS_THEY_BUILD = ("java", "go", "rust")  # Ecosystems whose tests need no install before them.


def purposes_of(command: Command) -> frozenset[ActionKind]:
    """The `cd` in `cd web && npm test` is not among them."""
    own = {action.kind for action in command.own_actions}
    if command.screening.unfolded:
        own = _by_what_it_unfolds_to(command, own)
    if "build" in own:
        own.discard("install-self")  # `cargo install --path .` is one more way to build, and sets nothing up.
    return frozenset((own - {"prepare", "inspect"}) or own)


def starts_a_server(command: Command) -> bool:
    """Whether it comes down to a program that listens. A task's name, such as `dev`, promises nothing."""
    servers = (action for action in command.actions if action.kind == "serve")
    return any(action.program not in RUNNERS or action.ecosystem == "java" for action in servers)


def _by_what_it_unfolds_to(command: Command, own: set[ActionKind]) -> set[ActionKind]:
    """Where the name of a task or a script says nothing, or misleads."""
    behind = {action.kind for action in command.actions if action.behind}
    if "unknown" in own and behind:
        if "serve" in behind and "test" not in behind and "long-running" in command.hints:
            return {"serve"}  # Whatever it builds first.
        goals = behind & (CHECKS | {"serve", "docs"})  # A check that installs first is a check.
        return (own - {"unknown"}) | (goals or behind)
    if own == {"serve"} and not starts_a_server(command) and behind.isdisjoint(("watch", "run")):
        return behind & INSTALLS or behind & {"container"} or own  # `make dev` may only set up.
    if own == {"test"} and "test" not in command.text and "lint" in behind and "test" not in behind:
        return {"lint"}  # As `make check` may only.
    if own == {"run"} and starts_a_server(command):
        return {"serve"}
    if own == {"run"} and not any(action.tool for action in command.own_actions):
        return own if behind & {"serve", "watch", "run", *CHECKS} else behind & INSTALLS or own
    if own == {"build"} and command.text.partition("#")[0].strip() in TASK_RUNNERS:  # As its first target does.
        return {"help"} if _only_prints(command) else own | (behind & {"test"})
    return own


def _only_prints(command: Command) -> bool:
    recipe = [line for line in command.screening.unfolded if " target " in line.via]
    only_echoes = len(recipe) > 2 and all(line.shell_text.startswith(("echo", "printf")) for line in recipe)
    return only_echoes or any(line.via.endswith(" target help") for line in recipe)

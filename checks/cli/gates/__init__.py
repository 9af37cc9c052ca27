"""`countersign gates`: one module a subcommand."""

import click

from checks.cli.group import LazyGroup

SUBCOMMANDS = (
    *("run", "init", "privacy", "worktree", "wiring", "parity"),
    *("delivery", "mutation", "slice", "context", "retry"),
)


@click.group(cls=LazyGroup, modules={name: f"{__name__}.{name}" for name in SUBCOMMANDS})
def command() -> None:
    """Run what must pass before a commit, a push or a merge.

    Each subcommand ends with its verdict: PASS (exit 0), CONCERNS (0, or 4 with --strict) or FAIL (4).
    """

"""Tools that the runner lacks, for the preview."""

from checks.execution.tools import missing_programs
from checks.plans import Plan
from checks.trees import Tree


def missing_tools(plan: Plan, tree: Tree) -> dict[str, tuple[str, ...]]:
    missing = {command.id: missing_programs(command.screening.programs) for command in plan.commands}
    return {id: tuple(f"This runner lacks `{name}`." for name in names) for id, names in missing.items() if names}

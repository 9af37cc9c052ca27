"""Reads a repository into a screened plan."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from checks.model.plans import Plan, Reading
from checks.repository.trees import Tree
from checks.shell.isolation import isolated


def read_plan(open_tree: Callable[[], Tree], reading: Reading, meanwhile: Callable[[], object] = object) -> Plan:
    """Safe to call from any thread. `open_tree` must be picklable, because the reading happens in a child process."""
    return isolated(partial(read_in_this_process, open_tree, reading), meanwhile)


def read_in_this_process(open_tree: Callable[[], Tree], reading: Reading) -> Plan:
    """With no limit on time or memory."""
    # Only the child needs these, and only for the kind that it reads.
    from checks.execution.machines import this_machine
    from checks.repository.memory import CachedTree
    from checks.screen.screening import screen
    from checks.tools.classifying import classify

    tree, machine = CachedTree(open_tree()), this_machine()
    if reading.kind == "gates":
        from checks.gates.plan import gate_plan
        from checks.gates.setup import with_setup

        plan = with_setup(gate_plan(tree, reading), tree, reading, machine)
    else:
        from checks.discovery.discover import discover
        from checks.discovery.pages import Pages

        pages = Pages(tree, reading)
        plan = discover(tree, reading, machine, pages)
    plan = replace(plan, commands=classify(screen(plan.commands, tree)))
    if reading.kind == "docs":
        from checks.pipeline.journeys import with_journeys_asked_for
        from checks.project.project import Project

        plan = with_journeys_asked_for(plan, reading, Project(tree), pages)
    commands = [*plan.commands, *(row.command for journey in plan.journeys for row in journey.rows)]
    unfolded = dict.fromkeys(line.file for command in commands for line in command.screening.unfolded)
    return replace(plan, files={**{file: tree.text(file) or "" for file in unfolded}, **plan.files})

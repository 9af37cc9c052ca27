"""Reads a repository into a screened plan."""

from collections.abc import Callable
from dataclasses import replace

from checks.plans import Plan, Reading
from checks.screen.screening import screen
from checks.trees import Tree


def read_plan(open_tree: Callable[[], Tree], reading: Reading) -> Plan:
    tree = open_tree()
    if reading.kind == "gates":
        from checks.gates.plan import gate_plan

        plan = gate_plan(tree, reading)
    else:
        from checks.discovery.discover import discover

        plan = discover(tree, reading)
    return replace(plan, commands=screen(plan.commands, tree))

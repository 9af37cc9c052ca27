"""Reads a manifest into its outline. It parses shell, so it belongs in a reading's child process."""

from checks.gates.manifest import PHASES, read_manifest
from checks.gates.outline import Gate, Outline, Phase
from checks.gates.plan import gate_plan, missing_gates
from checks.plans import Reading
from checks.screen.screening import screen
from checks.trees import Tree


def outline_of(tree: Tree) -> Outline:
    """Raises `Refused` for a manifest that is malformed or refused."""
    listed = read_manifest(tree).phases
    return Outline({phase: _phase(tree, phase) for phase in PHASES if listed.get(phase)})


def _phase(tree: Tree, phase: str) -> Phase:
    commands = screen(gate_plan(tree, Reading("", kind="gates", phase=phase)).commands, tree)
    gates = (Gate(each.family, each.text, each.line, each.risk, each.screening.reasons) for each in commands)
    return Phase(tuple(gates), missing_gates(tree, phase))

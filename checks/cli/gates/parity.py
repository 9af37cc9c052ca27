"""`countersign gates parity`."""

from pathlib import Path

import click

from checks.cli.gates.answers import proof_command
from checks.gates.proofs.parity import prove_parity
from checks.gates.verdicts import Proof

_RECEIPT = click.Path(exists=True, dir_okay=False, path_type=Path)


@proof_command
@click.argument("a", type=_RECEIPT)
@click.argument("b", type=_RECEIPT)
def command(repo: Path, a: Path, b: Path) -> Proof:
    """Prove that two runs used the same tool versions.

    A and B each hold the output of `countersign gates run --json`.
    """
    return prove_parity(a, b)

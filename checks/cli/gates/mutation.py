"""`countersign gates mutation`."""

from pathlib import Path

import click

from checks.cli.gates.answers import deadline_of, proof_command, timeout_option
from checks.gates.checkouts import Checkout
from checks.gates.proofs.mutation import prove_mutation
from checks.gates.verdicts import Proof


@proof_command
@click.option("--base", metavar="REF", help="What counts as unchanged. Default: the upstream, or the main branch.")
@click.option("--score", is_flag=True, help="Run mutmut on the unscored functions, and write the ledger.")
@timeout_option(3600)
def command(repo: Path, base: str | None, score: bool, timeout: float) -> Proof:
    """Prove that changed functions have a mutation score."""
    if not score:
        return prove_mutation(Checkout.at(repo), base, None)
    with deadline_of(timeout) as deadline:
        return prove_mutation(Checkout.at(repo), base, deadline)

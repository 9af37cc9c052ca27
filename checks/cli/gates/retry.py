"""`countersign gates retry`."""

from pathlib import Path

import click

from checks.cli.gates.answers import deadline_of, proof_command, timeout_option
from checks.gates.checkouts import Checkout
from checks.gates.proofs.retry import prove_retry
from checks.gates.verdicts import Proof


@proof_command
@click.argument("family")
@click.option("--cause", default="", help="Why the last attempt failed.")
@click.option("--changed", default="", help="What is different now.")
@timeout_option(120)
def command(repo: Path, family: str, cause: str, changed: str, timeout: float) -> Proof:
    """Allow a failed external family one more attempt."""
    with deadline_of(timeout) as deadline:
        return prove_retry(Checkout.at(repo), family, cause, changed, deadline)

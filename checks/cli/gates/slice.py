"""`countersign gates slice`."""

from pathlib import Path

import click

from checks.cli.gates.answers import deadline_of, proof_command, timeout_option
from checks.cli.gates.progress import with_progress
from checks.gates.checkouts import Checkout
from checks.gates.proofs.slice import check_slice, prove_slice
from checks.gates.running import Order
from checks.gates.verdicts import Proof


@proof_command
@click.argument("name")
@click.option("--base", metavar="REF", help="Count the paths changed since REF. Default: the uncommitted ones.")
@click.option("--check", is_flag=True, help="Run nothing: say whether the slice's receipt still holds.")
@timeout_option(1800)
def command(repo: Path, name: str, base: str | None, check: bool, timeout: float) -> Proof:
    """Prove that the changed paths pass the families they need."""
    checkout = Checkout.at(repo)
    with deadline_of(timeout) as deadline:
        if check:
            return check_slice(checkout, name, deadline)
        return prove_slice(checkout, name, base, with_progress(Order("push", deadline)))

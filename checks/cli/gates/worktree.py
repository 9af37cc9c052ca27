"""`countersign gates worktree`."""

from pathlib import Path

import click

from checks.cli.gates.answers import proof_command
from checks.gates.checkouts import Checkout
from checks.gates.proofs.worktree import prove_worktree
from checks.gates.verdicts import Proof


@proof_command
@click.option("--intent", required=True, type=click.Choice(["read", "write", "publish"]), help="What comes next.")
@click.option("--checkout-choice", type=click.Choice(["current"]), help="Work in a dirty primary checkout.")
def command(repo: Path, intent: str, checkout_choice: str | None) -> Proof:
    """Prove that the checkout is ready.

    Exits 3 when all that is missing is --checkout-choice.
    """
    return prove_worktree(Checkout.at(repo), intent, chose_current=checkout_choice == "current")

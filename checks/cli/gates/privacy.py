"""`countersign gates privacy`."""

from pathlib import Path

import click

from checks.cli.gates.answers import proof_command
from checks.gates.checkouts import Checkout
from checks.gates.proofs.privacy import prove_privacy
from checks.gates.verdicts import Proof


@proof_command
@click.option("--staged", is_flag=True, help="Read only what the next commit adds or changes, from the index.")
def command(repo: Path, staged: bool) -> Proof:
    """Prove that no tracked text holds personal details.

    It looks for home folders, email addresses and the words of a private denylist, and never prints a match.
    """
    return prove_privacy(Checkout.at(repo), staged=staged)

"""`countersign gates wiring`."""

from pathlib import Path

import click

from checks.cli.gates.answers import proof_command
from checks.gates.checkouts import Checkout
from checks.gates.github import DEFAULT_API, GitHub
from checks.gates.pins import Pins
from checks.gates.proofs.wiring import prove_wiring
from checks.gates.verdicts import Proof


@proof_command
@click.option("--api-url", envvar="GITHUB_API_URL", default=DEFAULT_API, show_default=True, help="GitHub's API.")
@click.option("--offline", is_flag=True, help="Don't look up the actions' current versions.")
def command(repo: Path, api_url: str, offline: bool) -> Proof:
    """Prove that hooks and workflows call the gates."""
    return prove_wiring(Checkout.at(repo), Pins(None if offline else GitHub(api_url, patience=5)))

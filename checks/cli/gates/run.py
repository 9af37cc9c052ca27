"""`countersign gates run`."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from checks.cli.gates.answers import deadline_of, proof_command, timeout_option
from checks.cli.gates.progress import with_progress
from checks.gates.affected import affected
from checks.gates.checkouts import Checkout
from checks.gates.manifest import PHASES
from checks.gates.running import Order, run_phase
from checks.gates.verdicts import Proof


@proof_command
@click.option("--phase", required=True, type=click.Choice(PHASES), help="Which of the manifest's lists to run.")
@click.option("--affected", "only_affected", is_flag=True, help="Leave out the owners that no change touches.")
@click.option("--base", metavar="REF", help="What --affected compares with.")
@click.option("--fresh", is_flag=True, help="Reuse no receipt.")
@timeout_option(1800)
def command(repo: Path, phase: str, only_affected: bool, base: str | None, fresh: bool, timeout: float) -> Proof:
    """Run a phase of hard-eng.gates.json.

    The gates run in this checkout, with no sandbox and no prompt, as `make` would run them.
    """
    if base is not None and not only_affected:
        raise click.UsageError("--base says what --affected compares with. Add --affected, or leave it out.")
    checkout = Checkout.at(repo)
    with deadline_of(timeout) as deadline:
        order = with_progress(Order(phase, deadline, fresh=fresh))
        if only_affected:
            order = replace(order, choose=partial(affected, checkout, base))
        return run_phase(checkout, order)

"""`countersign plan`: the dry run."""

import json
from typing import Any

import click

from checks.cli.options import batch_options, propose
from checks.reports.documents import plan_document


@click.command("plan")
@batch_options
def command(as_json: bool, **options: Any) -> None:
    """Show the commands in a checkout's docs, and which of them `check` would run. Runs nothing."""
    proposal = propose(**options)
    click.echo(json.dumps(plan_document(proposal.batch) | {"notices": list(proposal.plan.notices)}, indent=2))

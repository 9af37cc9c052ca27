import click

from dashboard.liveness import PATIENCE_SECONDS, is_alive


@click.command("health")
@click.argument("part", type=click.Choice(["worker", "scheduler"]))
def command(part: str) -> None:
    """Exit 0 if this data folder's worker or scheduler is at work, and 1 if not."""
    if not is_alive(part):
        raise click.ClickException(f"No {part} here has reached the database in the last {PATIENCE_SECONDS} seconds.")
    click.echo("ok")

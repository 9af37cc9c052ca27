import click

from dashboard.cli.startup import start_django


@click.command("scheduler")
def command() -> None:
    """Start the scheduler alone. It keeps schedules, finds lost runs and resends work."""
    start_django()

    from dashboard.scheduler import run_scheduler

    click.echo("The scheduler is starting.")
    run_scheduler()

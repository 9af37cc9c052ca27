from pathlib import Path

import click

from dashboard.cli.startup import start_django


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--move", is_flag=True, help="FILE is a stopped site's last state: keep its queue and standing approvals."
)
def command(file: Path, move: bool) -> None:
    """Fill an empty database from a backup, or from another site's SQLite file."""
    start_django()

    from dashboard.backups import restore

    restore(file, move=move)
    click.echo(f"Restored {file}." + ("" if move else " Queued runs were cancelled, and standing approvals revoked."))

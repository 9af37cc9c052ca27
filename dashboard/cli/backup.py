from pathlib import Path

import click

from checks.errors import CountersignError
from dashboard.cli.startup import start_django


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write the whole database to FILE. The site can keep running."""
    start_django()

    from dashboard.backups import back_up

    try:
        back_up(file)
    except OSError as error:
        raise CountersignError(f"{file} can't be written: {error.strerror}.") from None
    click.echo(f"Wrote {file}. The keys are not in it: keep a copy of them too.")

"""`countersign user`: accounts, for whoever runs the server."""

import sys

import click

from checks.errors import CountersignError
from dashboard.cli.startup import start_django

ROLES = click.Choice(["viewer", "member", "approver", "admin"])


@click.group("user")
def command() -> None:
    """Add people, and help one who is locked out."""


@command.command()
@click.argument("name")
@click.option("--role", type=ROLES, required=True, help="Each role may do all that those before it may.")
@click.option("--password-stdin", is_flag=True, help="Read the password from the first line of standard input.")
@click.option("--email", default="", help="Where notifications about their repositories go.")
def add(name: str, role: str, password_stdin: bool, email: str) -> None:
    """Add a person. Without --password-stdin, print a link at which they choose a password."""
    password = _read_password() if password_stdin else None
    start_django()
    from dashboard.accounts import fields, links, people
    from dashboard.accounts.actors import OPERATOR

    person = people.add_person(OPERATOR, name, role, password, email)
    click.echo(f"Added {person} with the {role} role.")
    if password is None:
        click.echo(f"They can choose a password within a day, at {links.issue_reset(OPERATOR, person).url}")
    elif weakness := fields.weakness(password, person):
        click.echo(f"Warning: {weakness} They should change it on their account page.", err=True)


@command.command("list")
def list_people() -> None:
    """List everyone: name, role, state and email address, separated by tabs."""
    start_django()
    from dashboard.accounts.models import User

    for person in User.objects.all():
        click.echo(f"{person}\t{person.role}\t{'active' if person.is_active else 'deactivated'}\t{person.email}")


@command.command()
@click.argument("name")
def reset(name: str) -> None:
    """Print a link at which a person chooses a new password."""
    start_django()
    from dashboard.accounts import links, people
    from dashboard.accounts.actors import OPERATOR

    click.echo(links.issue_reset(OPERATOR, people.find_person(name)).url)


@command.command("role")
@click.argument("name")
@click.argument("role", type=ROLES, metavar="ROLE")
def change_role(name: str, role: str) -> None:
    """Give a person another role."""
    start_django()
    from dashboard.accounts import people
    from dashboard.accounts.actors import OPERATOR

    click.echo(f"{people.change_role(OPERATOR, people.find_person(name), role)} now has the {role} role.")


@command.command()
@click.argument("name")
def deactivate(name: str) -> None:
    """Shut a person out, and end their sessions and tokens."""
    start_django()
    from dashboard.accounts import people
    from dashboard.accounts.actors import OPERATOR

    click.echo(f"{people.deactivate(OPERATOR, people.find_person(name))} is deactivated.")


def _read_password() -> str:
    try:
        password = sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise CountersignError("The password on standard input is not UTF-8 text. Save it as UTF-8.") from None
    if not password:
        raise CountersignError("Standard input holds no password. Pipe one in, or leave out --password-stdin.")
    return password

"""Tells the published release of a project from its checkout."""

from checks.model.commands import Command
from checks.project.names import normal
from checks.project.project import Project
from checks.tools.lookups import FETCHING_WRAPPERS


def fetches_the_release(
    command: Command, project: Project, repo: str, folder: str = ".", *, is_outside: bool = False
) -> bool:
    """Whether it gets this project from a registry or a git host, as its users do. In the checkout, no check does."""
    if not is_outside and not command.purposes.isdisjoint(("install", "test", "lint", "build")):
        return False
    named = [package for action in command.own_actions for package in action.packages]
    named += [one.program for one in command.own_actions if one.tool in FETCHING_WRAPPERS and one.program != one.tool]
    if not named:
        return False
    own = {normal(name) for name in (*project.manifests(folder).names("package"), repo.rpartition("/")[2])}
    own.add(normal(f"{repo.rpartition('/')[2]}-cli"))  # As a workspace names its program's package.
    return any(not own.isdisjoint(_names_in(package)) for package in named)


def _names_in(package: str) -> set[str]:
    """A Go module or a git URL holds the project's name as one of its parts, or begins with it."""
    module = package.partition("/cmd/")[0]
    return {normal(package), normal(module), *(normal(part.partition(".git")[0]) for part in package.split("/")[2:])}

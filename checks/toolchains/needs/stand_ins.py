"""The published packages that a journey installs by name, and that are this repository's own."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from checks.project.manifests.facts import Declared
from checks.project.names import normal, package_in
from checks.project.project import Project
from checks.project.targets.package import read_package
from checks.project.versions import overlaps
from checks.repository.paths import join
from checks.toolchains.needs.choosing import Choice
from checks.toolchains.needs.stops import Stop
from checks.tools.lookups import FETCHING_WRAPPERS

_REGISTRIES = {"python": "pypi", "node": "npm"}
_BUNDLES_A_NEWER_PIP = ">=3.13.16"
_NAMES_A_RELEASE = re.compile(r"(?:==|<|~=|(?<=\w)@\D?)\s*\d|://")
_DEV_DEPENDENCIES = re.compile(r'"devDependencies"\s*:\s*\{[^{}]*+\}')
_FILLED_IN_AT_RELEASE = re.compile(r'"workspace:|== ?\{\{ ?version')


class StandIn(NamedTuple):
    package: Declared
    stop: Stop
    obstacle: str = ""  # Why the checkout can't stand in for it.

    @property
    def name(self) -> str:
        folder = join(self.package.file, "..")
        return f"{_REGISTRIES[self.package.ecosystem]}:{self.package.name}" + ("" if folder == "." else f"#{folder}")


def stand_ins(steps: Sequence[Stop], project: Project, choose: Callable[[str], Choice]) -> Iterator[StandIn]:
    """`choose` says which version of a tool would be provided."""
    for stop in steps:
        for ecosystem, requirement in _installed_by_name(stop):
            if package := project.own_package(package_in(requirement), ecosystem):
                obstacle = _obstacle(requirement, package, project) or _pips_obstacle(requirement, stop, choose)
                yield StandIn(package, stop, obstacle)


def _installed_by_name(stop: Stop) -> Iterator[tuple[str, str]]:
    words = [word for call in stop.calls for word in call.args]
    for action in stop.row.command.actions:
        if action.kind == "install-published" and action.ecosystem in _REGISTRIES:
            names = set(map(normal, action.packages))
            yield from ((action.ecosystem, word) for word in words if normal(package_in(word)) in names)
    for call in stop.calls:
        yield from ((FETCHING_WRAPPERS[name], call.path) for name in call.wrappers if name in FETCHING_WRAPPERS)


def _pips_obstacle(requirement: str, stop: Stop, choose: Callable[[str], Choice]) -> str:
    """Before 26.1, pip can't resolve a package with extras while a constraint points it to a folder."""
    is_by_pip = any(action.tool == "pip" for action in stop.row.command.actions)
    if not is_by_pip or "[" not in requirement:
        return ""
    choice = choose("python")
    python = choice.preferred or choice.version
    if not overlaps(python, _BUNDLES_A_NEWER_PIP):
        return f"the pip of Python {python} can't take its extras from a checkout"
    return ""


def _obstacle(requirement: str, package: Declared, project: Project) -> str:
    if _NAMES_A_RELEASE.search(requirement):
        return "the doc names a release of it"
    folder = join(package.file, "..")
    manifest = read_package(project.tree, folder) if package.ecosystem == "node" else None
    for entry in manifest.entry_points if manifest else ():
        path = join(folder, entry)
        if not project.tree.has(path) and f"{path}.js" not in project.tree.entries:
            return f"{entry} must be built first"
    if _FILLED_IN_AT_RELEASE.search(_DEV_DEPENDENCIES.sub("", project.tree.text_or_empty(package.file))):
        return "it needs other packages of this repository, whose versions only a release fills in"
    return ""

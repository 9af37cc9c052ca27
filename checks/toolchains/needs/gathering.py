"""All that asks for a tool, a package or a service, gathered into one list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from checks.model.provisions import Provision
from checks.project.project import Project
from checks.project.versions import Asked, is_pin, overlaps
from checks.repository.memory import TextTree
from checks.toolchains.catalogue import TOOLS
from checks.toolchains.needs.accounts import account_stated
from checks.toolchains.needs.choosing import Choice, choose
from checks.toolchains.needs.names import LANGUAGES
from checks.toolchains.needs.preparation import Preparation
from checks.toolchains.needs.programs import Use
from checks.toolchains.needs.stops import Stop


@dataclass(eq=False, repr=False)
class _Need:
    why: str  # The first line that asked for it.
    folder: str = "."
    unstated_for: str = ""
    details: tuple[tuple[str, str], ...] = ()


@dataclass(eq=False, repr=False)
class Needs:
    project: Project
    wanted: Sequence[Provision]
    uses_the_checkout: bool = True  # If not, its pins don't bind the reader. A release still names its Pythons.
    notices: list[str] = field(default_factory=list)
    _tools: dict[str, _Need] = field(default_factory=dict)
    _packages: dict[str, Provision] = field(default_factory=dict)
    _stated: list[Asked] = field(default_factory=list)
    _passages: list[tuple[str, str]] = field(default_factory=list)  # Each after the name that it asks for.
    _numbered: list[Asked] = field(default_factory=list)  # Called by version, as in `python3.12`.

    def __post_init__(self) -> None:
        for provision in self.wanted:
            self.add(provision.name, provision.why)

    @property
    def has_a_language(self) -> bool:
        return any(other in LANGUAGES for name in self._tools for other in (name, *TOOLS[name].needs))

    def add(self, name: str, why: str, folder: str = ".") -> None:
        self._tools.setdefault(name, _Need(why, folder))

    def add_package(self, package: Provision) -> None:
        self._packages.setdefault(package.name, package)

    def add_stated(self, asked: Asked, passage: str = "") -> None:
        self._stated.append(asked)
        self._passages.append((asked.name, passage))

    def add_prepared(self, preparation: Preparation, stop: Stop) -> None:
        self.notices += preparation.notices
        for provision in preparation.provisions:
            if provision.kind == "package":
                self.add_package(provision)
                continue
            self.add(provision.name, provision.why, stop.folder)
            self._stated.append(_asked(provision))
            need = self._tools[provision.name]
            need.details = need.details or provision.details

    def add_used(self, use: Use, *, is_unstated: bool) -> None:
        name = use.tool.name
        self._tools.setdefault(name, _Need(use.source, use.stop.folder, use.stop.row.command.id if is_unstated else ""))
        if use.version:
            self._numbered.append(Asked(name, use.version, f"{name}{use.version}", use.source))

    def provisions(self, steps: Sequence[Stop]) -> Iterator[Provision]:
        self._add_what_tools_need()
        for name, need in self._tools.items():
            provision = self._provision(name, need, steps)
            if name == "npm" and not is_pin(provision.version):
                continue  # The one in Node.js serves.
            yield provision
            yield from self._other_versions(provision)
        yield from self._packages.values()

    def _add_what_tools_need(self) -> None:
        names = list(self._tools)
        for name in names:  # It grows as it goes.
            for other in TOOLS[name].needs:
                if other not in self._tools:
                    self.add(other, self._tools[name].why, self._tools[name].folder)
                    names.append(other)
        if node := self._tools.get("node"):
            self.add("npm", node.why, node.folder)

    def choice(self, name: str) -> Choice:
        folder = self._tools[name].folder if name in self._tools else "."
        docs = [*self._stated, *(asked for asked in self._numbered if self._suits_the_project(asked, folder))]
        project = Project(TextTree({})) if name != "python" and not self.uses_the_checkout else self.project
        return choose(TOOLS[name], folder, project, list(map(_asked, self.wanted)), docs)

    def _provision(self, name: str, need: _Need, steps: Sequence[Stop]) -> Provision:
        tool, choice = TOOLS[name], self.choice(name)
        self.notices += choice.notices
        details = dict(need.details)
        if tool.kind == "service" and not details:
            prose = [passage for asks_for, passage in self._passages if asks_for == name]
            details = account_stated(name, prose, [stop.row.command.text for stop in steps])
        if choice.preferred:
            details["prefer"] = choice.preferred
        why = choice.source or need.why
        return Provision(name, choice.version, tool.kind, why, tuple(details.items()), need.unstated_for)

    def _suits_the_project(self, asked: Asked, folder: str) -> bool:
        """A version that one step calls for and the project refuses is for that step alone."""
        required = [one.version for one in self.project.required(folder) if one.name == asked.name and one.version]
        return all(overlaps(asked.version or "", version) for version in required)

    def _other_versions(self, first: Provision) -> Iterator[Provision]:
        others = {asked.version: asked.source for asked in self._numbered if asked.name == first.name}
        for version, source in others.items():
            if version and not (is_pin(first.version) and overlaps(first.version, version)):
                yield replace(first, version=version, why=source, details=(), unstated_for="")


def _asked(provision: Provision) -> Asked:
    return Asked(provision.name, provision.version, f"{provision.name} {provision.version}", provision.why)

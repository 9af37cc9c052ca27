"""The tools that a journey's steps call, directly or through what they unfold to."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checks.model.actions import Action
from checks.project.names import gives
from checks.project.project import Project
from checks.project.versions import numbers
from checks.repository.paths import join
from checks.shell.calls import Call
from checks.toolchains.catalogue import BY_PROGRAM, TOOLS
from checks.toolchains.needs.names import LANGUAGES
from checks.toolchains.needs.stops import Stop
from checks.toolchains.tool import Tool

_NUMBERED_PYTHON = re.compile(r"(?:python|pip)(3\.\d{1,2})")
_CHOOSES_PYTHON = re.compile(
    r"\b(?:uvx?|pipx|nox) .*?(?:--python|-p)[ =](?:python)?3\.(\d\d?)\b"
    r"|\btox .*?-e ?py3\.?(\d\d?)\b"
)
_IN_TOX = re.compile(r"(?:py)?3\.?(\d\d?)\b")
_SHEBANG = re.compile(r"#![ \t]*\S*/env (?:-S )?([\w.]+)")
_COMPILED = ("rust", "go")
_INSTALL_FOR_THEMSELVES = ("tox", "nox", "pre-commit")  # So a doc that calls one needs no install step.
_WRAPPER_SCRIPTS = ("mvnw", "gradlew")


class Use(NamedTuple):
    tool: Tool
    stop: Stop
    source: str
    version: str = ""  # As in `python3.12`.


def uses_in(steps: Sequence[Stop], project: Project) -> Iterator[Use]:
    """Without what the documented set-up installs, or should."""
    done: list[Action] = []
    for stop in steps:
        done += stop.row.command.actions
        for source, program in _programs(stop, project):
            if numbered := _NUMBERED_PYTHON.fullmatch(program):
                yield Use(TOOLS["python"], stop, source, numbered[1])
            elif (tool := BY_PROGRAM.get(program)) and not is_left_to_the_docs(tool, stop.folder, done, project):
                yield Use(tool, stop, source)
        for source, version in _pythons_chosen(stop, project):
            yield Use(TOOLS["python"], stop, source, version)


def languages_behind(steps: Sequence[Stop], project: Project, *, has_a_language: bool) -> Iterator[Use]:
    """Those that only a manifest shows. Beside another, only one that a build would compile."""
    possible = _COMPILED if has_a_language else LANGUAGES
    for stop in steps:
        if stop.row.command.does("install", "install-self", "build", "test"):
            for path, ecosystem in project.manifests(stop.folder).files.items():
                if ecosystem in possible and join(path, "..") in (".", stop.folder):
                    yield Use(TOOLS[ecosystem], stop, f"{path}:1")


def is_left_to_the_docs(tool: Tool, folder: str, done: Sequence[Action], project: Project) -> bool:
    if tool.name in LANGUAGES or tool.kind == "service":
        return False
    installed = [name for action in done if action.kind == "install-published" for name in action.packages]
    if any(gives(package, name) for package in installed for name in (tool.name, *tool.programs)):
        return True
    if tool.name in project.managers(folder):
        return False  # It can't install itself.
    is_an_installer = any(action.kind == "install-published" and action.tool == tool.name for action in done)
    needs_no_set_up = is_an_installer or tool.name in _INSTALL_FOR_THEMSELVES
    if needs_no_set_up and not any(action.kind in ("install", "install-self") for action in done):
        return False
    return any(map(project.manifests(folder).provider, tool.programs))


def _pythons_chosen(stop: Stop, project: Project) -> Iterator[tuple[str, str]]:
    """`uv run --python 3.10` would download that one, and `tox -e py310` would look for it."""
    for source, text in stop.texts:
        for found in _CHOOSES_PYTHON.finditer(text[:2000]):
            yield source, f"3.{found[1] or found[2]}"
    if any(call.program == "tox" and not any(word.startswith("-e") for word in call.args) for call in stop.calls):
        yield from ((stop.source, version) for version in _a_python_for_tox(project, stop.folder))


def _a_python_for_tox(project: Project, folder: str) -> list[str]:
    """It fails where it finds none of those that it lists."""
    from checks.project.targets.tox import usual_environments

    listed = {f"3.{found[1]}" for found in map(_IN_TOX.match, usual_environments(project.tree, folder)) if found}
    settled = [version for version in TOOLS["python"].settled if version in listed]
    return settled[:1] or sorted(listed, key=numbers)[-1:]


def _programs(stop: Stop, project: Project) -> Iterator[tuple[str, str]]:
    for source, call in stop.all_calls:
        yield from ((source, wrapper) for wrapper in call.wrappers)
        yield source, _program(call, stop.folder, project)
        if call.program == "cargo" and call.args:
            yield source, f"cargo-{call.args[0]}"
    yield from ((stop.source, program) for program in stop.row.command.screening.programs)


def _program(call: Call, folder: str, project: Project) -> str:
    """What it looks up on PATH. For a script of the repository, that is its interpreter."""
    if "/" not in call.path or call.program in _WRAPPER_SCRIPTS:
        return call.program
    if shebang := _SHEBANG.match(project.tree.text_or_empty(join(folder, call.path))):
        return shebang[1]
    return ""

"""Which version of a tool to provide, of all those that a repository names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checks.project.project import Project
from checks.project.versions import Asked, allows, both, is_pin, is_valid, least, numbers, overlaps
from checks.text.visible import visible
from checks.toolchains.needs.names import LANGUAGES
from checks.toolchains.tool import Tool

_ALL_OF_A_LANGUAGE = {"python": "3", "go": "1", "rust": "1"}  # "Python 3" pins nothing.
_FIRST_EXACT_GO = [1, 21]  # Before it, go.mod's version was only advice.
_REFUSE_NEWER_CODE = ("go", "java", "rust")  # So nobody uses a pin that is behind the manifest.


class Choice(NamedTuple):
    version: str = ""
    source: str = ""
    preferred: str = ""  # Within a range, what the project's CI uses.
    notices: tuple[str, ...] = ()


def choose(tool: Tool, folder: str, project: Project, settings: Sequence[Asked], docs: Sequence[Asked]) -> Choice:
    """The first to name a version decides. While that is a range, those after it narrow it where they can."""
    chosen, pins, stated, required = (
        [asked for asked in group if asked.name == tool.name and _says_something(asked)]
        for group in (settings, project.pins(folder), docs, project.required(folder))
    )
    if pins and pins[0].version is None and not chosen:
        return _unknown(pins[0])
    notices = [f"{one.source}: {_quoted(one)} is no version, and is ignored." for one in required if not one.version]
    notices += _disagreements(tool.name, stated, pins[:1], required)
    if pins and tool.name in _REFUSE_NEWER_CODE and (ahead := _ahead_of(pins[0], required)):
        notices.append(f"{pins[0].source}: {_quoted(pins[0])} is too old for {ahead.source}, and is ignored.")
        pins = []
    exact = [asked for asked in required if is_pin(asked.version or "") or tool.name == "go"]
    version = source = ""
    for asked in (*chosen, *pins, *exact, *stated, *required, *_go_series(required)):
        if not asked.version or is_pin(version) or not overlaps(version, asked.version):
            continue
        narrower = _narrowed(version, asked.version)
        if narrower != version and is_valid(narrower):
            version, source = narrower, asked.source
    used = None if is_pin(version) or tool.name not in LANGUAGES else _used_by_ci(tool, version, project)
    if used:
        return Choice(version, source or used.source, used.version or "", tuple(notices))
    return Choice(version, source, notices=tuple(notices))


def _ahead_of(pin: Asked, required: Sequence[Asked]) -> Asked | None:
    return next((one for one in required if not overlaps(pin.version or "", f">={least(one.version or '')}")), None)


def _says_something(asked: Asked) -> bool:
    return asked.version not in ("", _ALL_OF_A_LANGUAGE.get(asked.name, ""))


def _narrowed(version: str, other: str) -> str:
    """In its shortest form, for the usual cases: a pin inside the range, and two ranges that are open above."""
    if is_pin(other) and allows(version, other):
        return other
    for wide, narrow in ((version, other), (other, version)):
        if wide == f">={least(wide)}" and not is_pin(narrow) and allows(wide, least(narrow)):
            return narrow
    return both(version, other)


def _go_series(required: Sequence[Asked]) -> Iterator[Asked]:
    for asked in required:
        series = numbers(least(asked.version or ""))[:2]
        if asked.name == "go" and series >= _FIRST_EXACT_GO:
            yield Asked("go", ".".join(map(str, series)), asked.written, asked.source)


def _used_by_ci(tool: Tool, version: str, project: Project) -> Asked | None:
    """A settled one if CI has it, and else the newest. None where CI itself takes whatever is current."""
    used = [asked for asked in project.ci_versions if asked.name == tool.name]
    if not all(map(_says_something, used)):
        return None
    fitting = {one.version: one for one in reversed(used) if one.version and is_pin(one.version)}
    fitting = {pin: asked for pin, asked in fitting.items() if overlaps(version, pin)}
    for pin in (*tool.settled, *sorted(fitting, key=numbers, reverse=True)):
        if pin in fitting:
            return fitting[pin]
    return None


def _unknown(pin: Asked) -> Choice:
    """Running with another version could blame the project for the difference, so providing will refuse this one."""
    notice = (
        f"{pin.source} asks for {pin.name} {_quoted(pin)}, which the runner can't provide. "
        "Name a released version in the settings file's `tools`, or use the runner's own (`--no-provide`)."
    )
    return Choice(visible(pin.written[:60]), pin.source, notices=(notice,))


def _disagreements(name: str, stated: list[Asked], pins: list[Asked], required: list[Asked]) -> Iterator[str]:
    """A doc disagrees if it rules out what is pinned, or lets its reader take a version that the project refuses."""
    for said in stated[:1]:
        wanted = said.version or ""
        for asked in (*pins, *required):
            if not asked.version:
                continue
            lowest = wanted if is_pin(asked.version) or asked in pins else least(wanted)
            if not overlaps(lowest, asked.version):
                yield f"{said.source} says {said.written}, but {asked.source} asks for {name} {asked.written}."
                return


def _quoted(asked: Asked) -> str:
    return f"`{visible(asked.written[:60])}`"

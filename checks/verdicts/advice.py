"""How to install the outside tools that docs commonly assume."""

import re
from functools import cache

from checks.tools.ecosystems import ECOSYSTEMS
from checks.tools.ecosystems.containers import CONTAINER_ENGINES


@cache
def _ways() -> dict[str, str]:
    ways = {}
    for ecosystem in ECOSYSTEMS:
        for entry in ecosystem.on_debian.split():
            program, _, package = entry.partition("=")
            ways[program] = f"`apt install {package or program}`"
        for programs, how in ecosystem.how_to_get.items():
            ways |= {program: how.replace("{}", program) for program in programs.split()}
    return ways


def known_way(program: str) -> str | None:
    if re.fullmatch(r"python[\d.]+", program):
        return f"`apt install {program}` or `uv python install {program.removeprefix('python')}`"
    if program.startswith("cargo-"):
        name = program.removeprefix("cargo-")
        component = {"fmt": "rustfmt", "clippy": "clippy", "miri": "miri"}.get(name)
        return f"`rustup component add {component}`" if component else f"`cargo install {program}`"
    return _ways().get(program) or _ways().get(re.sub(r"-[\d.]+$", "", program))


def how_to_install(program: str, *, clean_room: bool = False) -> str:
    if clean_room and program in CONTAINER_ENGINES.split():
        return "A sandboxed run can't reach a container engine. Leave this row out."
    if clean_room:  # It hides whatever the runner has installed.
        return "Have the doc install it or name it as a prerequisite, or list it under `tools` in the settings file."
    way = known_way(program)
    return f"Install it on the runner: {way}." if way else "Install it on the runner, in a folder on PATH."

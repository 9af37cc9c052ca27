"""What a family's argv may not be. Each rule gives a complaint with its fix, or nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from checks.gates.manifest import Family
from checks.gates.tools import Tool, tool_of
from checks.shell.calls import SHELLS

_SHELLS = SHELLS | {"pwsh", "powershell", "cmd", "nu"}
_NO_OPS = frozenset(("true", "echo", "printf", ":", "exit"))
_WRITING_FLAGS = (
    *("--fix", "--fix-only", "--write", "--apply", "--apply-unsafe", "--add-noqa", "--in-place"),
    *("--update-baseline", "--updateSnapshot", "--snapshot-update"),
)
_BYPASS_FLAGS = ("--exit-zero", "--collect-only")
_BYPASS_VALUES = {"--exit-code": "0", "--blocking": "none"}
SCANNERS = ("fallow", "react-doctor", "dart-decimate")
_NARROWING = re.compile(r"--([a-z-]*(baseline|changed|regression)[a-z-]*|diff[a-z-]*|since|base|staged|compare|gate)")


@dataclass(frozen=True)
class Check:
    """A formatter that rewrites files unless it is given one of `flags`."""

    tool: str
    flags: tuple[str, ...] = ("--check",)
    subcommand: str = ""


_CHECKS = (
    Check("ruff", subcommand="format"),
    Check("black"),
    Check("isort", ("--check", "--check-only", "-c")),
    Check("prettier", ("--check", "-c", "--list-different", "-l")),
    Check("oxfmt"),
    Check("dart", ("--output", "-o"), "format"),
)


def complaints(family: Family) -> Iterator[str]:
    tool = tool_of(family.argv)
    for rule in (_not_a_gate, _writing, _bypass, _secrets, _scanner, _clones):
        yield from rule(family, tool)


def scanner_of(family: Family) -> str:
    """Which of `SCANNERS` a family is, by its name or by what it runs."""
    return next((name for name in (family.kind, tool_of(family.argv).name) if name in SCANNERS), "")


def clone_baseline(family: Family) -> str:
    """The baseline file of a `clones` family, relative to its folder."""
    return "".join(tool_of(family.argv).values("--baseline")[-1:]) if family.kind == "clones" else ""


def _not_a_gate(family: Family, tool: Tool) -> Iterator[str]:
    if tool.name in _SHELLS:
        yield f"{tool.name} is a shell, which can hide a failure. Name the tool itself, or an executable script."
    elif tool.name in _NO_OPS:
        yield f"{tool.name} is a no-op, which can't fail. Name a tool that checks something."
    elif re.match(r"[^/\s]+\s", family.argv[0]):
        yield "this is shell text, and no shell reads it. Write one argv, a word an item, and a family a command."


def _writing(family: Family, tool: Tool) -> Iterator[str]:
    for flag in filter(tool.has, _WRITING_FLAGS):
        yield f"{flag} writes to the tree, and a gate only reads. Remove it."
    if tool.name in ("fallow", "dart-decimate", "dart") and tool.args[:1] == ("fix",):
        yield f"{tool.name} fix writes to the tree, and a gate only reads. Remove fix."
    if tool.name == "ruff" and not tool.has("--no-cache", "-n"):
        yield "Ruff writes its cache to the tree. Add --no-cache."
    if tool.name == "pytest" and "no:cacheprovider" not in tool.values("-p"):
        yield 'pytest writes its cache to the tree. Add "-p", "no:cacheprovider" (-p no:cacheprovider).'
    for check in _CHECKS:
        formats = tool.name == check.tool and (not check.subcommand or check.subcommand in tool.args)
        if formats and not tool.has(*check.flags) and tool.args[:1] != ("check",):
            fix = "--output=none and --set-exit-if-changed" if tool.name == "dart" else "--check"
            yield f"{tool.name} would format the files, and a gate only reads. Add {fix}."


def _bypass(family: Family, tool: Tool) -> Iterator[str]:
    flags = [*filter(tool.has, _BYPASS_FLAGS)]
    flags += [f"{flag} {value}" for flag, value in _BYPASS_VALUES.items() if value in tool.values(flag)]
    for flag in flags:
        yield f"{flag} is a bypass: the gate would pass whatever is wrong. Remove it."


def _secrets(family: Family, tool: Tool) -> Iterator[str]:
    if family.kind != "secrets" and tool.name != "gitleaks":
        return
    if not tool.has("--redact") or "--redact=0" in tool.args or "--redact=false" in tool.args:
        yield "it would print the secrets that it finds. Add --redact."
    if tool.values("-b") or any(re.match("--[a-z-]*baseline", word) for word in tool.args):
        yield "a baseline hides secrets that are still there. Remove it, and revoke them."


def _scanner(family: Family, tool: Tool) -> Iterator[str]:
    if not (scanner := scanner_of(family)):
        return
    if family.argv[:3] != ("npx", "--yes", f"{scanner}@latest"):
        yield f"{scanner} must be its latest release. Run it as npx --yes {scanner}@latest."
    narrowing = [word for word in tool.args if _NARROWING.fullmatch(word.partition("=")[0])]
    narrowing += [f"--scope {scope}" for scope in tool.values("--scope") if scope != "full"]
    narrowing += [word for word in tool.args if word == "audit"]
    for mode in narrowing:
        yield f"{mode} is a changed-only or baseline mode, which skips part of the tree. Remove it."


def _clones(family: Family, tool: Tool) -> Iterator[str]:
    if family.kind != "clones":
        return
    if not clone_baseline(family):
        yield "it has no baseline. Commit one (jscpd --baseline FILE --update-baseline), and add --baseline FILE."
    allowed = [int(value) for value in tool.values("--fail-on-new-clones") if value.isdecimal()]
    if not tool.has("--fail-on-new-clones") or any(allowed):
        yield "it would pass with new clones. Add --fail-on-new-clones, with no allowance."

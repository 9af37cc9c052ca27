"""The tool that an argv really runs, seen through `uv run`, `npx`, `python -m` and the like."""

import re
import shlex
from dataclasses import dataclass
from functools import lru_cache

from checks.shell.calls import Call, calls

_ALIASES = {"py.test": "pytest", "pip_audit": "pip-audit", "cpd": "jscpd", "basedpyright": "pyright"}


@dataclass(frozen=True)
class Tool:
    name: str
    args: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()

    def has(self, *flags: str) -> bool:
        return any(word.partition("=")[0] in flags for word in self.args)

    def values(self, *flags: str) -> list[str]:
        """What each of `flags` is given, as `--flag=value`, `--flag value` or `-fvalue`."""
        found = []
        for word, following in zip(self.args, (*self.args[1:], ""), strict=False):
            name, equals, value = word.partition("=")
            if name in flags:
                found.append(value if equals else following)
            elif word[:2] in flags:
                found.append(word[2:])
        return found


@lru_cache(maxsize=256)
def tool_of(argv: tuple[str, ...]) -> Tool:
    found = calls(shlex.join(argv))
    return tool_in(found[0] if found else Call(argv[0], argv[1:]))


def tool_in(call: Call) -> Tool:
    name, args = call.program, call.args
    if name == "coverage" and "-m" in args[:-1]:
        name, args = args[args.index("-m") + 1], args[args.index("-m") + 2 :]
    name = re.sub(r"(@[^@]*|\.exe|\.cmd)$", "", name)
    return Tool(_ALIASES.get(name, name), args, call.wrappers)

"""The tool that an argv really runs, seen through `uv run`, `npx`, `python -m` and the like."""

import re
from dataclasses import dataclass
from functools import lru_cache

from checks.shell.model import Word
from checks.shell.wrappers import unwrap

_ALIASES = {"py.test": "pytest", "pip_audit": "pip-audit", "cpd": "jscpd", "basedpyright": "pyright"}


@dataclass(frozen=True)
class Tool:
    name: str
    args: tuple[str, ...] = ()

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
    words = [Word(word) for word in argv]
    while words[0].text != "find" and (
        inner := next((one for one in unwrap(words) if not one.wrapper.elsewhere), None)
    ):
        if inner.script:
            return Tool("sh", ("-c", inner.script.text))  # As in `npx -c TEXT`.
        if not inner.words or inner.words == words:
            break
        words = list(inner.words)
    name, args = words[0].text.rpartition("/")[2], tuple(word.text for word in words[1:])
    if name == "coverage" and "-m" in args[:-1]:
        name, args = args[args.index("-m") + 1], args[args.index("-m") + 2 :]
    name = re.sub(r"(@[^@]*|\.exe|\.cmd)$", "", name)
    return Tool(_ALIASES.get(name, name), args)

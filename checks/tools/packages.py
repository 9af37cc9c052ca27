"""The packages that an install command names."""

import re
from collections.abc import Sequence

from checks.shell.options import operands
from checks.tools.ecosystem import Ecosystem

_VERBS = ("install", "i", "add", "get", "require", "inject", "binstall", "build-dep", "-S")
_VERSION_OR_EXTRAS = re.compile(r"(?<=\w)\s*(?:[\[<>=!~;]|@(?![\w.]+[:/])|:(?!/)).*", re.DOTALL)


def packages_named(args: Sequence[str], ecosystem: Ecosystem) -> tuple[str, ...]:
    start = next((index + 1 for index, word in enumerate(args) if word in _VERBS), len(args))
    named = [word for word in operands(args[start:], ecosystem.valued.split()) if word != "package"]
    named += [word for word in args[start:] if word.startswith("git+") and word not in named]  # After `-e`.
    return tuple(_VERSION_OR_EXTRAS.sub("", word) for word in named if not word.startswith((".", "/", "~")))

"""Whose code was running when an error was raised, by the files that its stack names."""

import posixpath
import re
from typing import Literal

from checks.verdicts.failure import Failure

Owner = Literal["doc", "project", "dependency", "runtime"]

_PYTHON = re.compile(r'^(?:E)?\s*File "([^"]+)", line \d|^(\S+\.py):\d+: ')
_OTHERS = re.compile(
    r"\bat (?:[^()]*\()?(?:file://)?([^\s():]+\.\w+|node:[\w/]+):\d+"  # JavaScript, Java and Rust.
    r"|^(?:file://)?(/\S+\.[cm]?[jt]s):\d+$|^\s*(?:from )?(\S+\.rb):\d+:in |^\s+(\S+\.go):\d+| in (\S+\.php)\b"
)
_RUNTIME = re.compile(r"^node:|^<frozen|/lib/(?:python[\d.]+|ruby)/(?!(?:site|dist)-packages|gems)|/src/runtime/")
_INSTALLED = re.compile(r".*(?:(?:site|dist)-packages|node_modules|/gems|/pkg/mod|/registry/src|vendor)/(.*)")
_LAUNCHER = re.compile(r"/.*/bin/[^/]+")  # An installer writes one for each program.
_BUILT_ELSEWHERE = re.compile(r"/pip-(?:install|build|wheel)|/\.cache/|/\.cargo/|^/usr/")


def owners(failure: Failure) -> list[Owner]:
    """The innermost frame's first, without the language's own."""
    python, others = [], []
    for line in failure.lines:
        if match := _PYTHON.search(line):
            python.append(match[1] or match[2])
        elif match := _OTHERS.search(line):
            others.append(next(filter(None, match.groups())))
    found = (owner_of(failure, path) for path in dict.fromkeys([*reversed(python), *others]))
    return [owner for owner in found if owner != "runtime"]


def owner_of(failure: Failure, path: str) -> Owner:
    if path in ("<string>", "<stdin>"):
        return "runtime"  # Code that a library generates is named so too.
    if installed := _INSTALLED.match(path):
        return "project" if _is_own(failure, installed[1]) else "dependency"
    if _RUNTIME.search(path) or (_LAUNCHER.fullmatch(path) and not failure.has(failure.inside(path))):
        return "runtime"
    if _BUILT_ELSEWHERE.search(path):
        return "dependency"
    if any(f"/{path}".endswith(f"/{posixpath.normpath(saved)}") for saved in failure.saved):
        return "doc"
    if path.endswith((".java", ".kt")) and "/" not in path:  # A stack names no folders.
        return "project" if any(entry.endswith(f"/{path}") for entry in failure.tree.entries) else "dependency"
    is_outside = failure.inside(path).startswith("/")  # Unless the doc's `git clone` gave the checkout another name.
    if is_outside and not any(path.endswith(f"/{entry}") for entry in failure.tree.entries):
        return "dependency"
    return "project"


def _is_own(failure: Failure, inner: str) -> bool:
    """An installed copy of the project's own package is the project's."""
    package = "/".join(inner.split("/")[: 2 if inner.startswith("@") else 1])
    return failure.has(inner) or failure.has(f"src/{inner}") or failure.manifests.is_own_package(package)

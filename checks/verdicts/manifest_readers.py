"""One reader for each kind of manifest. Each takes a file's text and path, and yields facts."""

import ast
import configparser
import json
import posixpath
import re
import tomllib
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from checks.verdicts.names import package_in

Ecosystem = Literal["python", "node", "rust", "go", "ruby", "c"]
Role = Literal["package", "program", "dependency", "extra", "group"]
_Fact = tuple[Role, str, str]  # A role, a name, and the command that installs it, where there is one.
_EDITABLE = "pip install -e ."


def _needs(requirements: Iterable[Any], install: str) -> Iterator[_Fact]:
    return (("dependency", package_in(text), install) for text in requirements if isinstance(text, str))


def _extra(name: str, requirements: Iterable[Any]) -> Iterator[_Fact]:
    yield "extra", name, ""
    yield from _needs(requirements, f"pip install -e '.[{name}]'")


def _pyproject(text: str, _path: str) -> Iterator[_Fact]:
    data = tomllib.loads(text)
    project, tool = data.get("project", {}), data.get("tool", {})
    poetry = tool.get("poetry", {})
    yield "package", project.get("name") or poetry.get("name"), _EDITABLE
    yield from (("program", name, _EDITABLE) for name in [*project.get("scripts", ()), *poetry.get("scripts", ())])
    yield from _needs(project.get("dependencies", ()), _EDITABLE)
    for name, requirements in {**project.get("optional-dependencies", {}), **poetry.get("extras", {})}.items():
        yield from _extra(name, requirements)
    for name, requirements in data.get("dependency-groups", {}).items():
        yield "group", name, ""
        yield from _needs(requirements, f"pip install --group {name}")
    yield from _needs(tool.get("uv", {}).get("dev-dependencies", ()), "uv sync")
    for table in (poetry, *poetry.get("group", {}).values()):
        yield from _needs([*table.get("dependencies", ()), *table.get("dev-dependencies", ())], "poetry install")
    for name, environment in tool.get("hatch", {}).get("envs", {}).items():
        yield from _needs(environment.get("dependencies", ()), f"hatch shell {name}")


def _setup_py(text: str, _path: str) -> Iterator[_Fact]:
    with warnings.catch_warnings(action="ignore"):  # Old files are full of invalid escapes.
        nodes = list(ast.walk(ast.parse(text)))
    keywords = {node.arg: node.value for node in nodes if isinstance(node, ast.keyword)}
    yield from (("package", name, _EDITABLE) for name in _strings(keywords.get("name"))[:1])
    for entry in _strings(keywords.get("entry_points")):
        yield from (("program", name, _EDITABLE) for name in re.findall(r"([\w.-]+)\s*=\s*[\w.]+:", entry))
    yield from (("program", posixpath.basename(path), _EDITABLE) for path in _strings(keywords.get("scripts")))
    yield from _needs(_strings(keywords.get("install_requires")), _EDITABLE)
    if isinstance(extras := keywords.get("extras_require"), ast.Dict):
        for key, requirements in zip(extras.keys, extras.values, strict=True):
            yield from _extra("".join(_strings(key)), _strings(requirements))
    for node in nodes:  # Lists of requirements are often built apart and passed by name.
        if isinstance(node, ast.Assign) and re.search("(?i)requir|deps|extras", ast.unparse(node.targets[0])):
            yield from _needs(_strings(node.value), "")
    yield from _needs(_strings(keywords.get("tests_require")), "")


def _strings(node: ast.AST | None) -> list[str]:
    parts = ast.walk(node) if node else ()
    return [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]


def _ini(text: str, _path: str) -> Iterator[_Fact]:
    """setup.cfg and tox.ini."""
    config = configparser.RawConfigParser(strict=False)
    config.read_string(text)
    yield "package", config.get("metadata", "name", fallback=""), _EDITABLE
    yield from _needs(config.get("options", "install_requires", fallback="").splitlines(), _EDITABLE)
    for line in config.get("options.entry_points", "console_scripts", fallback="").splitlines():
        yield "program", line.partition("=")[0].strip(), _EDITABLE
    for section in config.sections():
        if section == "options.extras_require":
            for name, requirements in config.items(section):
                yield from _extra(name, requirements.splitlines())
        elif section.startswith("testenv"):
            yield from _needs(config.get(section, "deps", fallback="").splitlines(), "")


def _requirements(text: str, path: str) -> Iterator[_Fact]:
    return _needs(text.splitlines(), f"pip install -r {path}")


def _pipfile(text: str, _path: str) -> Iterator[_Fact]:
    data = tomllib.loads(text)
    return _needs([*data.get("packages", ()), *data.get("dev-packages", ())], "pipenv install --dev")


def _package_json(text: str, _path: str) -> Iterator[_Fact]:
    data = json.loads(text)
    name, programs = data.get("name", ""), data.get("bin", ())
    yield "package", name, "npm link"
    for program in [name.rpartition("/")[2]] if isinstance(programs, str) else programs:
        yield "program", program, "npm link"
    for table in ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies"):
        yield from _needs(data.get(table, ()), "npm install")


def _cargo(text: str, _path: str) -> Iterator[_Fact]:
    data = tomllib.loads(text)
    yield "package", data.get("package", {}).get("name"), ""
    for target in data.get("bin") or [data.get("package", {})]:
        yield "program", target.get("name"), "cargo install --path ."


def _go(text: str, _path: str) -> Iterator[_Fact]:
    for module in re.findall(r"(?m)^module\s+(\S+)", text):
        yield "package", module, ""
        yield "program", re.sub(r"/v\d+$", "", module).rpartition("/")[2], "go install ./..."
    yield from _needs(re.findall(r"(?m)^tool\s+([\w./-]+)", text), "go install tool")


def _gemfile(text: str, _path: str) -> Iterator[_Fact]:
    return _needs(re.findall(r"""(?m)^[ \t]*gem\s+["']([\w-]+)""", text), "bundle install")


def _c_build(text: str, _path: str) -> Iterator[_Fact]:
    for names in re.findall(r"(?im)(?:add_executable\s*\(\s*(?=[\w-]+\s)|^bin_PROGRAMS\s*\+?=\s*)([\w-]+)", text):
        yield "program", names, "make install"


READERS: tuple[tuple[str, Ecosystem, Callable[[str, str], Iterator[_Fact]]], ...] = (
    (r"(^|/)pyproject\.toml$", "python", _pyproject),
    (r"(^|/)setup\.py$", "python", _setup_py),
    (r"requirements[^/]*\.(txt|in)$|^requirements/.*\.(txt|in)$", "python", _requirements),
    (r"(^|/)(setup\.cfg|tox\.ini)$", "python", _ini),
    (r"(^|/)Pipfile$", "python", _pipfile),
    (r"(^|/)package\.json$", "node", _package_json),
    (r"(^|/)Cargo\.toml$", "rust", _cargo),
    (r"(^|/)go\.mod$", "go", _go),
    (r"(^|/)Gemfile$", "ruby", _gemfile),
    (r"(^|/)(CMakeLists\.txt|Makefile\.am)$", "c", _c_build),
)

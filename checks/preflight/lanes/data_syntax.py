"""A changed JSON or TOML file that doesn't parse."""

import json
import re
import tomllib
from fnmatch import fnmatchcase

from checks.preflight.files import ChangedFile
from checks.preflight.findings import CannotDecide
from checks.preflight.lane import Context, Lane, Problems

# The programs that read these accept comments.
_WITH_COMMENTS = (
    "*/tsconfig*.json",
    "*/jsconfig*.json",
    "*.tsconfig.json",
    "*/.vscode/*",
    "*/.zed/*",
    "*/.devcontainer/*",
    "*/devcontainer.json",
    "*/.devcontainer.json",
    "*/.eslintrc*.json",
    "*/.oxlintrc.json",
    "*/.babelrc.json",
    "*/.markdownlint.json",
    "*/.mocharc.json",
    "*/api-extractor*.json",
    "*/appsettings*.json",
    "*/cspell.json",
    "*/.cspell.json",
    "*/deno.json",
    "*/language-configuration.json",
    "*/launchSettings.json",
    "*/pyrightconfig.json",
    "*/rush.json",
    "*/tsdoc.json",
    "*/tslint.json",
    "*/turbo.json",
    "*/typedoc.json",
)
_STRING_OR_CONSTANT = re.compile(r'"(?:\\.|[^"\\])*+"|(NaN|Infinity)')


def wants(file: ChangedFile) -> bool:
    if file.suffix == ".json":
        return not any(fnmatchcase(f"/{file.path}", pattern) for pattern in _WITH_COMMENTS)
    return file.suffix == ".toml"


def check(file: ChangedFile, context: Context) -> Problems:
    try:
        yield from _json(file) if file.suffix == ".json" else _toml(file)
    except (RecursionError, ValueError):
        raise CannotDecide("it is past the parser's limits on nesting or on digits") from None


def _json(file: ChangedFile) -> Problems:
    constants: list[str] = []
    try:
        json.loads(file.text, parse_int=str, parse_constant=constants.append)
    except json.JSONDecodeError as error:
        yield error.lineno, f"This isn't valid JSON: {error.msg} (column {error.colno})."
        return
    if constants:  # Python's parser takes them, and the standard doesn't.
        first = next(match for match in _STRING_OR_CONSTANT.finditer(file.text) if match[1])
        yield file.text.count("\n", 0, first.start()) + 1, f"This isn't valid JSON: {first[1]} is not a value."


def _toml(file: ChangedFile) -> Problems:
    try:
        tomllib.loads(file.text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        yield int(place[1]) if place else len(file.lines), f"This isn't valid TOML: {error}."


LANE = Lane("data-syntax", "JSON and TOML files must parse.", check, wants=wants, whole_file=True)

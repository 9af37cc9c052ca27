"""Which found commands set up, build, test or lint this checkout."""

import re

from checks.discovery.invocations import Invocation
from checks.discovery.lookalikes import any_of

_GOOD = (
    r"(?:build|compile|tests?|unit|unittests?|specs?|e2e|integration|lint|linter|checks?|typecheck|types|tsc|mypy|vet|clippy|verify"
    r"|validate|ci|cov|coverage|setup|bootstrap|deps|dependencies|sync|fmt|format|style|docs?|all|assemble|package|qa|pre-?commit)"
)
_BAD = re.compile(
    r"(?i)(?<![a-z])(?:deploy|publish|release(?<!--release)(?<!=release)|push|upload|clean(?! \w)|uninstall|bump|prod|live|destroy|global)(?![a-z])| --help| -g\b"
)
_OPTIONS = r"(?: -\S+)*"
# Each is matched at the start of a call.
_WORKS_ON_THE_CHECKOUT = any_of(
    rf"(?:npm|make|gmake|just|task|mage|rake|turbo|nx|invoke|inv|poe|composer|xtask|deno|mise|pixi|pdm|hatch|melos|cargo (?:xtask|make))\b(?! (?:add|i|install|exec|dlx|x|create|require)\b)"
    rf".* (?:[\w-]+[:_-])?{_GOOD}(?:[:_-]\S+)?(?: |$)",
    rf"(?:make|gmake|ninja|yarn|bundle|rake|scons)(?: -\S+| \d+| \w+=\S*| -C \S+)*$|npm (?:i|install|ci|t){_OPTIONS}$",
    r"pip install\b.* (?:-r|--requirement|--group|-e(?= \.)|--editable(?= \.)|\.(?:\[\S*\])?$)|pip install -e\.|uv (?:sync|venv|build|lock --check)\b",
    r"uv pip (?:sync|install\b.* (?:-r|-e|\.))|(?:poetry|pdm|pipenv|pixi|mise|bundle|composer|rye|shards|conan) (?:install|sync|build|check)(?: -| \.|$)",
    r"mix setup|(?:venv|virtualenv) |(?:source|\.) \S*bin/activate$|(?:conda|mamba) env create|git submodule (?:update|init)|build(?: -|$)|maturin (?:develop|build)",
    r"(?:pytest|py\.test|unittest|tox|nox|nosetests|mypy|pyright|flake8|pylint|ruff|black|isort|bandit|codespell|ty|sphinx-build|doctest)(?: |$)",
    r"(?:python )?(?:setup|manage)\.py (?:test|build\w*|develop|check)\b|coverage (?:run|report)|(?:pre-commit|prek) run|(?:mkdocs|mdbook) build",
    r"(?:jest|vitest|mocha|ava|eslint|prettier|biome|oxlint|stylelint|tsc|vue-tsc|shellcheck|yamllint|markdownlint|bats|typos|actionlint)(?: |$)|playwright test",
    r"cargo(?: \+\S+)? (?:build|b|test|t|check|c|clippy|fmt|doc|nextest|fetch|deny|audit)\b|go (?:build|test|vet|fmt|generate|mod (?:download|verify|vendor|tidy))\b",
    r"(?:golangci-lint|staticcheck|gofmt|gofumpt|gotestsum|ginkgo|ctest|autoreconf|rspec|rubocop|standardrb|phpunit|pest|phpstan|psalm|phpcs|swiftlint|busted|prove)(?: |$)",
    r"cmake (?!--install|-E|--version)|meson (?:setup|compile|test|build)|bazel(?:isk)? (?:build|test)|dotnet (?:restore|build|test|format)\b",
    r"(?:mvnw?|gradlew?|sbt|ant|lein|mill)\b.*[ :](?:\w*(?:[Tt]est|[Cc]heck|[Bb]uild|[Ll]int)\w*|compile|verify|package|assemble|install|spotlessApply)(?: |$)",
    r"(?:mix|swift|zig|stack|cabal|dune|dart|flutter|rails|rebar3|gleam|nimble|crystal) (?:build|test|compile|deps\.get|credo|dialyzer|format|analyze|pub get|spec|eunit|runtest)\b",
)
_SCRIPT = re.compile(rf"(?:[\w-]*[_-])?(?:{_GOOD}|configure|autogen|runtests)(?:[_-][\w-]+)?(?:\.\w+)?")
_INTERPRETERS = ("bash", "sh", "python", "node", "ruby")
_MAKES_A_PROJECT = re.compile(
    r"git clone |gh repo clone |create-|cookiecutter |\S+ (?:new|create|new-project|startproject|phx\.new) [^-]"
)
_PREPARES = re.compile(r"(?:cd|pushd|mkdir(?: -p)?) (?![/~$]|\.\./)[\w./-]+$|cd \.\.$")


def works_on_the_checkout(called: list[Invocation]) -> bool:
    working = [call for call in called if not _PREPARES.match(call.line)]
    return bool(working) and all(map(_works, working))


def leaves_the_checkout(called: list[Invocation]) -> bool:
    """It makes another project, and the commands after it work on that one."""
    return any(_MAKES_A_PROJECT.match(call.line) for call in called)


def only_prepares(called: list[Invocation]) -> bool:
    """A `cd` or `mkdir`, without which the commands after it would run in the wrong place."""
    return bool(called) and all(_PREPARES.match(call.line) for call in called)


def _works(call: Invocation) -> bool:
    if _BAD.search(call.line):
        return False
    if _WORKS_ON_THE_CHECKOUT.match(call.line):
        return True
    if call.program in _INTERPRETERS and call.args:
        return bool(_SCRIPT.fullmatch(call.args[0].rpartition("/")[2]))
    return call.is_local and bool(_SCRIPT.fullmatch(call.program))

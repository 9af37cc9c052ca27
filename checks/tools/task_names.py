"""What the name of a target, a package script or a script file says that it does."""

import re

from checks.model.actions import ActionKind

# For an ecosystem's rows: the kind of one that leaves it to the task's name, and patterns for its arguments.
BY_ITS_NAME: ActionKind = "unknown"
USUAL_WORD = (
    "(?:build|compile|tests?|unit|unittests?|specs?|e2e|integration|lint|checks?|typecheck|types|tsc|mypy|vet|clippy"
    "|verify|validate|ci|cov|coverage|setup|bootstrap|deps|dependencies|sync|fmt|format|style|docs?|all|qa|pre-?commit)"
)
USUAL_TASK = rf"(?!(?:add|i|install|exec|dlx|x|create|require) )(?:.* )?(?:[\w-]+[:_-])?{USUAL_WORD}(?:[:_/-]\S+)?"
ONLY_OPTIONS = r"(?:(?:-C \S+|-\S+|\d+|\w+=\S*) ?)*$"

# The first of these that has a word of the name decides: `test:watch` watches, and `build-docs` makes the docs.
_WORDS: tuple[tuple[ActionKind, str], ...] = (
    ("help", "help usage"),
    ("publish", "deploy publish release upload push bump tag prod live destroy"),
    ("clean", "clean distclean clobber uninstall purge reset stop down"),
    ("watch", "watch"),
    ("container", "docker compose image container"),
    ("git", "hooks changeset changelog commit"),
    ("install", "install deps dependencies requirements setup bootstrap sync init develop venv"),
    ("serve", "serve server runserver devserver preview storybook livehtml autobuild"),
    ("migrate", "migrate migrations seed"),
    ("benchmark", "bench benchmark benchmarks perf profile fuzz"),
    ("docs", "doc docs html"),
    ("test", "test tests runtests unit unittest unittests spec specs e2e integration cov cover coverage pytest"),
    ("format", "fmt format reformat prettier"),
    ("lint", "lint typecheck types typing type tsc mypy vet clippy style precommit pre eslint ruff flake8 tidy"),
    ("test", "check checks verify validate ci qa"),
    ("configure", "configure autogen buildconf config"),
    ("build", "build compile all bundle dist package generate gen codegen"),
    ("serve", "dev start"),
    ("run", "run example examples demo"),
)
_KINDS = [(kind, frozenset(words.split())) for kind, words in _WORDS]
_SEPARATORS = re.compile(r"[^a-z0-9]+")
_INTERPRETER = re.compile(r"(?:py|pypy)[\d.]*")  # An environment of tox.
_A_LINT_AMONG_TESTS = re.compile(r"test[:._-](?:lint|eslint|types?|typecheck|typings|tsc|format|prettier|style)")


def kind_of_task(name: str) -> ActionKind | None:
    words = set(_SEPARATORS.split(name.lower()))
    if _INTERPRETER.fullmatch(name):
        return "test"
    if _A_LINT_AMONG_TESTS.fullmatch(name):
        return "lint"
    if "build" in words:
        words -= {"release", "prod", "server"}  # These then say which build.
    if words & {"generate", "gen"}:
        words -= {"types", "type"}  # These then say what is made.
    if words & {"test", "tests"}:
        words -= {"server", "doc", "docs"}  # These then say which tests.
    return next((kind for kind, known in _KINDS if words & known), None)

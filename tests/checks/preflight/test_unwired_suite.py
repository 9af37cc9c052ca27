import json

import pytest

from checks.preflight.findings import CannotDecide
from tests.checks.preflight.changes import reported

SHELL, WEB, WORKFLOW = "tests/login.test.sh", "web/src/cart.test.ts", ".github/workflows/ci.yml"


def package(command):
    return json.dumps({"scripts": {"test": command}, "files": ["web"], "dependencies": {"a": "*"}})


def unwired(suite, runners, new=True):
    return reported("unwired-suite", suite, "", new=new, beside=runners) == [0]


@pytest.mark.parametrize(
    ("suite", "runner", "text"),
    [
        (SHELL, "Makefile", "test:\n\t@./tests/login.test.sh\n"),
        (SHELL, "Makefile", "test:\n\tbash $(CURDIR)/tests/*.sh\n"),
        (SHELL, "justfile", "test:\n    cd x && bash login.test.sh\n"),
        (SHELL, "tools/validate", 'for t in "$ROOT"/tests/*.test.sh; do bash "$t"; done'),
        (SHELL, "scripts/validate-all.sh", "find . -name '*.test.sh' -exec bash {} +"),
        (SHELL, "tests/run-all.sh", 'for t in "$(dirname "$0")"/*.test.sh; do bash "$t"; done'),
        (SHELL, "tests/run-all.sh", 'for t in "${HERE}"/*; do bash "$t"; done'),
        (SHELL, "tests/run-all.sh", "for t in *.sh; do bash $t; done"),
        (SHELL, WORKFLOW, "on: push\njobs:\n  a:\n    steps:\n      - run: echo go && bats tests/\n"),
        (WEB, "package.json", package("tsx --test 'web/**/*.test.{js,ts}'")),
        (WEB, "package.json", package("node --test web")),
        (WEB, "package.json", package("tsc && vitest run --coverage")),
        (WEB, "web/package.json", "{}"),
        (WEB, "web/Makefile", ""),
    ],
)
def test_a_runner_wires_a_suite(suite, runner, text):
    assert not unwired(suite, {runner: text})


@pytest.mark.parametrize(
    ("suite", "runner", "text"),
    [
        (SHELL, "Makefile", ".PHONY: tests\ntests:\n\t@echo running tests\n# tests/login.test.sh\n"),
        (SHELL, "Makefile", "a:\n\tbash tests/other.test.sh tests/relogin.test.sh old/login.test.sh\n"),
        (SHELL, "Makefile", "a:\n\tshellcheck *.sh\n\trm -rf * . ./*\n"),
        (SHELL, "other/run-all.sh", 'for t in "$(dirname "$0")"/*.test.sh; do bash "$t"; done'),
        (SHELL, "tests/run-all.sh", 'case $1 in *) bash "$HERE/other.test.sh";; esac'),
        (SHELL, WORKFLOW, "on:\n  push:\n    paths: [tests/**]\njobs:\n  tests:\n    name: Run tests\n"),
        (SHELL, "package.json", package("jest")),
        (WEB, "package.json", package("node --test web/*.test.ts")),
        (WEB, "package.json", package("vitest run api")),
        (WEB, "api/package.json", package("jest")),
    ],
)
def test_a_mention_or_another_path_wires_nothing(suite, runner, text):
    assert unwired(suite, {runner: text})


def test_only_new_suites_outside_fixtures_count():
    suites = ["tests/a.test.sh", "pkg/tests/test-a.sh", "a.test.js", "a.test.mjs", "tests/a.test.ts"]
    others = ["tests/lib.sh", "bin/test-a.sh", "tests/fixtures/a.test.sh", "a.spec.ts"]
    assert [path for path in suites + others if unwired(path, {"Makefile": ""})] == suites
    assert not unwired(SHELL, {"Makefile": ""}, new=False)


@pytest.mark.parametrize("runners", [{}, {"package.json": "{"}, {"package.json": "{", "Makefile": ""}])
def test_without_readable_runners_the_lane_is_undecided(runners):
    with pytest.raises(CannotDecide):
        unwired(SHELL, runners)

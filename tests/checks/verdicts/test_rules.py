"""An example for each rule: a repository, its rows, and the blame that the rule gives the last of them."""

from dataclasses import replace

import pytest

from checks.model.commands import DocContext
from checks.model.machines import Machine
from checks.model.provisions import Provision
from checks.model.results import EarlierServer, Fetched
from checks.model.steps import SavedFile
from checks.model.steps import Step as Tutorial
from checks.tools.ecosystems import ECOSYSTEMS
from checks.verdicts.rules import EXCUSES, REVISIONS, RULES
from tests.checks.verdicts.stories import (
    ONLY_MAKE,
    PYPROJECT,
    fails,
    last_result,
    no_file,
    no_rule,
    not_found,
    package,
    passes,
    skipped,
    traceback,
)

MAKE = {"Makefile": "test:\n\t./check\n\tprotoc a.proto\n"}
JEST = package(scripts={"test": "jest", "lint": "eslint ."}, devDependencies={"jest": "1", "eslint": "1"})
LIBRARY = {"widget.py": ""}
SAVES = Tutorial(writes=(SavedFile("demo.py", "", "README.md:1"),))
SERVES = Tutorial(serves=True)
REFUSED = fails("curl localhost:8000", "curl: (7) Failed to connect to localhost port 8000 after 0 ms", 7)
LEFT_OUT = {"skip": "left-out", "reason": "It is for another task."}
TELEMETRY = {"refused_hosts": ("stats.example.com:443",)}
UNREACHED = {"unreached_hosts": ("example.com",)}
GO_MOD = {"go.mod": "require (\n\tgithub.com/onsi/ginkgo/v2 v2.1.0\n\tgithub.com/docker/docker v1.0.0\n)\n"}
ELEVENTY = """[11ty] Eleventy Error (CLI):
[11ty] 1. Error in your Eleventy config file 'eleventy.config.js'. (via EleventyConfigError)
[11ty] Original error stack trace: Error: no posts
[11ty]     at module.exports (/work/widget/eleventy.config.js:2:9)
"""
NO_GO_MODULE = "main.go:4:2: no required module provides package example.com/gadget; to add it:"
RELATIVE = traceback("ImportError: attempted relative import with no known parent package")
TOO_SLOW = ">       assert elapsed < 0.1\nE       assert 0.31 < 0.1\nFAILED t.py::test_fast - assert 0.31 < 0.1\n"
WRONG_SUM = ">       assert add(1, 1) == 2\nE       assert 3 == 2\nFAILED t.py::test_add - assert 3 == 2\n"


def through(*files, raises):
    frames = "".join(f'  File "{file}", line 1, in f\n    f()\n' for file in files)
    return f"Traceback (most recent call last):\n{frames}{raises}\n"


def demo(*files, raises):
    return fails("python demo.py", through("/work/widget/demo.py", *files, raises=raises)).with_row(step=SAVES)


# For these, a sign's own example is enough, as the output of `make test`.
BY_THEIR_SIGNS = {
    "environment": "exhausted other-mount withheld unreachable unverified-download no-git-lfs wrong-version "
    "incomplete-toolchain "
    "system-python missing-library configure-check killed needs-docker needs-a-person needs-a-browser "
    "needs-credentials needs-privileges denied unset-variable asks-for-a-tool misses-a-tool asks-for-a-version "
    "no-tags",
    "project": "windows-line-endings compile-error stale-lock unresolvable broken-build-file lint-findings "
    "exception crash traceback not-posix",
    "doc": "no-tests not-installed",
    "unknown": "too-slow unlisted",
}
EXAMPLES = [
    ("sandbox-limit", "environment", {}, fails("make", limit="2 GB of disk")),
    ("unsaved-file", "environment", {}, fails("ls", exit=None, timed_out=False, unsaved="It is a link.")),
    ("port-in-use", "environment", {}, fails("./serve", "EADDRINUSE"), {"machine": Machine(ports="shared")}),
    (
        "closed-ports",
        "environment",
        {},
        fails(
            "python -m http.server &", "    self.socket.bind(address)\nPermissionError: [Errno 13] Permission denied"
        ),
        {"machine": Machine(ports="closed")},
    ),
    ("refused-host", "environment", {}, fails("./get", "failed to reach stats.example.com", **TELEMETRY)),
    ("refused-host", "environment", {}, fails("./get", **TELEMETRY)),
    ("stale-lock", "project", JEST, fails("pnpm install", " ERR_PNPM_OUTDATED_LOCKFILE  Cannot", **TELEMETRY)),
    ("tests-fail", "project", {}, fails("pytest", f"could not reach stats.example.com\n{WRONG_SUM}", **TELEMETRY)),
    ("never-listened", "unknown", {}, fails("./serve", exit=None).with_row(step=SERVES)),
    (
        "wrong-port",
        "doc",
        {},
        fails("./serve", exit=None, timed_out=False, ports=(81,), fetched=(Fetched("http://localhost:80"),)),
    ),
    ("broken-page", "project", {}, fails("./a", exit=None, timed_out=False, fetched=(Fetched("http://a", 500),))),
    ("timeout", "unknown", {}, fails("make", exit=None)),
    ("disguised-character", "doc", {}, fails("npm\u00a0run test", not_found("npm\u00a0run"), 127)),
    ("disguised-character", "doc", {}, fails("ls \u2013all", no_file("ls: cannot access '\u2013all'"), 2)),
    ("own-check-fails", "project", MAKE, fails("make test NAME='a\u00a0b'", "no a\u00a0b", 2)),
    ("not-posix", "doc", {"a.sh": "#!/bin/bash\nsource b"}, fails("sh a.sh", "a.sh: 2: source: not found", 127)),
    ("not-posix", "project", {"a.sh": "#!/bin/sh\nsource b"}, fails("sh a.sh", "a.sh: 2: source: not found", 127)),
    (
        "relative-import",
        "doc",
        {"pkg/cli.py": ""},
        fails("python pkg/cli.py", traceback("ImportError: attempted relative import with no known parent package")),
    ),
    ("gate-tool", "environment", {}, fails("python -m mypy", "python: No module named mypy", 1, {"family": "types"})),
    ("submodule", "environment", {".gitmodules": "path = lib"}, fails("cat lib/a", no_file("cat: lib/a"))),
    ("lfs", "environment", {".gitattributes": "*.zip filter=lfs"}, fails("./a", "version https://git-lfs.github")),
    ("unreachable", "environment", {}, fails("npm test", "● gets\n    getaddrinfo ENOTFOUND example.com")),
    ("unreachable", "environment", {}, fails("node --test", "not ok 1\n  error: 'fetch failed'"), {"network": False}),
    ("bad-interpreter", "environment", {"a": "#!/bin/zsh"}, fails("./a", "./a: /bin/zsh: bad interpreter", 126)),
    ("missing-program", "doc", {}, fails("uv run nope.py", "error: Failed to spawn: `nope.py`", 2)),
    ("missing-program", "doc", MAKE, fails("make -f nope.mk", no_file("make: nope.mk") + no_rule("nope.mk"), 2)),
    ("spawned-program", "environment", {}, fails("./a", "FileNotFoundError: [Errno 2] No such file: 'dot'")),
    ("missing-subcommand", "doc", {}, fails("cargo biuld", "error: no such command: `biuld`")),
    (
        "syntax-error",
        "environment",
        {"setup.py": "'Python :: 2'"},
        fails("python setup.py test", "SyntaxError: Missing parentheses in call to 'print'."),
    ),
    ("unreached-host", "environment", {}, fails("yarn", "RequestError: Bad response", **UNREACHED)),
    ("tests-fail", "project", {}, fails("pytest", WRONG_SUM, **UNREACHED)),
    ("no-sign", "unknown", {}, fails("yarn", "YN0001: OddError: x\n    at f (/tools/yarn/bin/yarn.js:1:2)")),
    ("no-sign", "unknown", {"pom.xml": ""}, fails("mvn verify", "[INFO] from pom.xml\n[ERROR] Plugin broke")),
    ("own-check-fails", "project", {"src/A.java": ""}, fails("mvn verify", "[ERROR] Bad style in src/A.java")),
    ("missing-program", "doc", GO_MOD, fails("ginkgo -r", not_found("ginkgo"), 127)),
    ("missing-program", "environment", GO_MOD, fails("docker ps", not_found("docker"), 127)),
    ("wrong-interpreter", "doc", {"a.py": "import os"}, fails("bash a.py", "a.py: line 1: import: command not found")),
    ("wrong-interpreter", "doc", {"a": "#!/usr/bin/env node"}, fails("python a", traceback("SyntaxError: x", "a"))),
    ("not-posix", "doc", {"a.sh": "#!/bin/bash\nlet a=1"}, fails("cat a.sh | sh", "sh: 2: let: not found", 127)),
    ("module-as-a-file", "doc", {}, fails("python -m a.py", "Try using 'a' instead of 'a.py' as the module name.")),
    ("relative-import", "doc", {"a/b.py": ""}, fails("python -u a/b.py", RELATIVE)),
    ("relative-import", "doc", {"a/b.py": ""}, fails("cd a && python b.py", RELATIVE)),
    ("relative-import", "doc", {"a/__main__.py": ""}, fails("python a", RELATIVE)),
    ("missing-path", "doc", {}, fails("go run ./cmd/a", "stat /work/widget/cmd/a: directory not found")),
    (
        "readers-file",
        "environment",
        {},
        fails("node job.js", no_file("job.js"), command={"context": DocContext(before="Write a `job.js`, and run:")}),
    ),
    (
        "unknown-set-up",
        "earlier",
        JEST,
        fails("zork", not_found("zork"), 127),
        fails("npm test", "sh: 1: jest: not found", 127),
    ),
    ("older-stand-in", "unknown", {}, fails("make test", WRONG_SUM), {"provides": (Provision("python", "3.12"),)}),
    ("denied", "project", {"a.sh": "echo"}, fails("node a.js", "Error: spawn ./a.sh EACCES")),
    ("denied", "project", {"a.sh": "echo"}, fails("./a.sh", "bash: ./a.sh: Permission denied", 126)),
    ("unset-key", "environment", {}, fails("./a", "os.environ['TOKEN']\nKeyError: 'TOKEN'")),
    ("refused", "earlier", {}, fails("python app.py").with_row(step=SERVES), REFUSED),
    ("silent-request", "earlier", {}, fails("./app").with_row(step=SERVES), fails("curl -s localhost:80", "", 7)),
    ("missing-target", "doc", MAKE, fails("make lint", no_rule("lint"))),
    ("missing-script", "doc", JEST, fails("npm run e2e", 'npm error Missing script: "e2e"')),
    ("missing-script", "doc", JEST, fails("npm lint", 'Unknown command: "lint"')),
    ("missing-recipe", "doc", {"justfile": "a:\n"}, fails("just b", "error: Justfile does not contain recipe `b`.")),
    ("missing-extra", "doc", PYPROJECT, fails("uv sync --extra b", "error: Extra `b` is not defined")),
    ("missing-name", "doc", {}, fails("nox -s docs", "nox > Sessions not found: docs")),
    ("missing-test", "doc", {}, fails("python -m unittest a.B", "_FailedTest\nAttributeError: has no attribute 'B'")),
    ("missing-manifest", "doc", {}, fails("cargo build", "error: could not find `Cargo.toml` in `/w`")),
    ("missing-package", "doc", {}, fails("pip install widgit", "ERROR: No matching distribution found for widgit")),
    (
        "missing-python-module",
        "earlier",
        PYPROJECT,
        fails("pixi install", not_found("pixi"), 127),
        fails("python app.py", traceback("ModuleNotFoundError: No module named 'yaml'")),
    ),
    ("missing-node-module", "doc", JEST, fails("node a.js", "Error: Cannot find module 'jest'")),
    ("missing-go-module", "project", {}, fails("go test", NO_GO_MODULE)),
    ("missing-go-module", "doc", {}, fails("go run .", NO_GO_MODULE).with_row(step=SAVES)),
    ("missing-header", "environment", {}, fails("cc a.c", "a.c:1:10: fatal error: zlib.h: No such file")),
    ("missing-path", "doc", {}, fails("cp .env.example .env", no_file("cp: cannot stat '.env.example'"))),
    ("missing-path", "doc", {"examples/a.csv": ""}, fails("cat examples/z.json", no_file("cat: examples/z.json"))),
    ("readers-file", "environment", {}, fails("cat data.json | widget", no_file("cat: data.json"))),
    ("already-exists", "doc", {"a/b": ""}, fails("mkdir a", "mkdir: cannot create directory 'a': File exists")),
    ("compile-error", "unknown", {}, fails("cargo build", "error[E0432]: x\n --> /h/.cargo/registry/src/a/b.rs:1:2")),
    ("too-slow", "unknown", {}, fails("pytest", TOO_SLOW)),
    ("tests-fail", "project", {}, fails("pytest", TOO_SLOW + WRONG_SUM)),
    ("unknown-word", "doc", {"a": "#!/bin/sh"}, fails("./a --fast", "a: error: unrecognized arguments: --fast")),
    ("not-shell", "doc", {}, fails("print(1))", "bash: syntax error near unexpected token `1'", 2)),
    ("wrong-arguments", "doc", {}, fails("widget", "Error: Missing argument 'NAME'.", 2)),
    ("usage", "doc", {}, fails("widget", "usage: widget NAME", 2)),
    ("traceback", "unknown", {}, fails("other", through("/v/site-packages/other/a.py", raises="KeyError: 1"))),
    ("traceback", "project", PYPROJECT, fails("a", through("/v/site-packages/widget/cli.py", raises="KeyError: 1"))),
    (
        "traceback",
        "unknown",
        PYPROJECT,
        fails("pip install .", "Collecting PyYAML\n" + through("/tmp/pip-build/a.py", raises="KeyError: 1")),
    ),
    ("thrown-in-own-code", "project", {"eleventy.config.js": ""}, fails("npx @11ty/eleventy", ELEVENTY)),
    ("killed", "environment", {}, fails("make", "", 137)),
    ("placeholder", "environment", {}, fails("widget NAME", command={"hints": ("placeholder",)})),
    ("guarded-tool", "environment", {}, fails("command -v protoc || exit 1")),
    ("tested-path", "earlier", {}, skipped("touch a.txt"), fails("test -f a.txt")),
    ("prompt", "environment", {}, fails("read name", "Your name: ")),
    ("hinted", "unknown", {}, fails("widget", command={"hints": ("needs-docker",)})),
    ("no-sign", "unknown", {"Makefile": "deps:\n\t./get\n"}, fails("make deps", "", 2)),
    ("lost-folder", "earlier", {}, skipped("cd web"), fails("ls a")),
    ("lost-variable", "earlier", {}, skipped("export OUT=a"), fails("mkdir $OUT")),
    ("readers-project", "environment", {"widget/__init__.py": ""}, fails("ls a", folder="widget")),
    (
        "old-interpreter",
        "environment",
        {"pyproject.toml": '[project]\nrequires-python = "<4,>=3.99"', "a.py": ""},
        fails("python a.py", traceback("SyntaxError: invalid syntax")),
    ),
    ("full-disk", "environment", MAKE, fails("make test", disk_was_nearly_full=True)),
    ("runners-proxy", "environment", {}, fails("go test", "--- FAIL: TestProxy"), {"hosts": ()}),
    ("tests-fail", "project", {}, fails("go test", "--- FAIL: TestProxy")),
    (
        "missing-program",
        "doc",
        PYPROJECT,
        passes("source env/bin/activate"),
        passes("pip install ."),
        fails("coverage run", not_found("coverage"), 127),
    ),
    (
        "left-out-step",
        "earlier",
        {},
        passes("widget init NAME").with_row(**LEFT_OUT),
        fails("widget list", "usage: widget", 2),
        {"journey": "use"},
    ),
    (
        "readers-file",
        "environment",
        PYPROJECT,
        fails("wdg", "[Errno 2] No such file or directory: '/h/start/.env'", folder="~/start"),
    ),
    (
        "readers-file",
        "environment",
        {},
        fails("pizza -p", not_found("pizza"), 127, {"context": DocContext(code_above="js")}),
    ),
    ("no-sign", "unknown", PYPROJECT, fails("wdg list", "There is nothing to list.")),
    ("tests-fail", "project", {}, fails("make install", "Permission denied"), fails("make test", "not ok 1 adds")),
    ("failed-set-up", "earlier", JEST, fails("npm ci"), fails("npm test", "● adds")),
    ("failed-set-up", "earlier", JEST, fails("npm ci"), fails("./serve", "", None).with_row(step=SERVES)),
    (
        "missing-program",
        "doc",
        package(name="widget"),
        passes("npm install gadget"),
        fails("gadget list", not_found("gadget"), 127),
    ),
    (
        "missing-node-module",
        "doc",
        package(name="widget"),
        fails("node demo.js", "Error: Cannot find module 'widget'").with_row(step=SAVES),
    ),
    (
        "missing-program",
        "doc",
        PYPROJECT,
        passes(". .venv/bin/activate"),
        passes("pip install -e ."),
        skipped("pip install -e ../.."),
        fails("coverage report", not_found("coverage"), 127),
    ),
    ("saved-example", "doc", LIBRARY, demo(raises="ImportError: cannot import name 'tidy_up' from 'widget'")),
    ("saved-example", "doc", LIBRARY, demo(raises="ModuleNotFoundError: No module named 'requests'")),
    (
        "traceback",
        "unknown",
        LIBRARY,
        fails("bundler demo.py", through("/env/site-packages/bundler.py", raises="KeyError: 1")).with_row(step=SAVES),
    ),
    ("traceback", "project", LIBRARY, demo("/work/widget/widget.py", raises="NameError: name 'txt' is not defined")),
    (
        "same-cause",
        "earlier",
        JEST,
        fails("npm test", "sh: 1: jest: not found", 127),
        fails("npm run lint", "sh: 1: eslint: not found", 127),
    ),
    (
        "missing-program",
        "earlier",
        JEST,
        fails("npm test", "sh: 1: jest: not found", 127),
        passes("npm ci").with_row(**LEFT_OUT),
        {"journey": "contribute"},
    ),
    ("findings-in-a-sample", "unknown", PYPROJECT, fails("wdg examples/a.py", "examples/a.py:1:1: W403 insecure")),
    ("lint-findings", "project", PYPROJECT, fails("wdg src/widget/cli.py", "src/widget/cli.py:1:1: W403 insecure")),
    ("group-of-commands", "environment", PYPROJECT, fails("wdg export", "Usage: wdg export [OPTIONS] COMMAND", 2)),
    ("usage", "doc", PYPROJECT, fails("wdg export htm", "Usage: wdg export [OPTIONS] COMMAND", 2)),
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: f"{example[0]}-{example[1]}")
def test_a_rule_decides_its_example(example):
    rule, blame, files, *steps = example
    context = steps.pop() if isinstance(steps[-1], dict) else {}
    result = last_result(files, *steps, **{"machine": ONLY_MAKE, **context})
    assert (result.rule, result.blame) == (rule, blame), result.next_step


@pytest.mark.parametrize("blame", BY_THEIR_SIGNS)
def test_a_rule_decides_the_examples_of_its_signs(blame):
    meanings = BY_THEIR_SIGNS[blame].split()
    signs = [sign for ecosystem in ECOSYSTEMS for sign in ecosystem.errors if sign.meaning in meanings]
    results = {sign.example: last_result(MAKE, fails("make test", sign.example, 2)) for sign in signs}
    assert {example: (result.rule, result.blame) for example, result in results.items()} == {
        sign.example: (sign.meaning, blame) for sign in signs
    }
    assert {sign.meaning for sign in signs} == set(meanings)


def test_every_rule_has_an_example():
    shown = {example[0] for example in EXAMPLES} | set(" ".join(BY_THEIR_SIGNS.values()).split())
    assert {name for name, _ in (*RULES, *EXCUSES, *REVISIONS)} - shown == set()


def test_a_client_of_the_wrong_port_is_given_the_right_one():
    server = last_result({}, passes("./serve")).command
    client = replace(REFUSED, attempt={"servers": (EarlierServer(server, (8080,), "up"),)})
    assert "+curl localhost:8080\n" in last_result({"README.md": "curl localhost:8000\n"}, client).fix


@pytest.mark.parametrize(("install", "blame"), [("pip install -e .", "doc"), ("pip install -e '.[test]'", "earlier")])
def test_an_install_that_was_left_out_excuses_only_what_it_would_bring(install, blame):
    steps = fails("pytest", not_found("pytest"), 127), passes(install).with_row(**LEFT_OUT)
    assert last_result(PYPROJECT, *steps, journey="contribute").blame == blame


@pytest.mark.parametrize(("why", "blame"), [("README.md:1", "doc"), (".countersign.toml:2", "environment")])
def test_a_python_that_the_project_refuses_is_the_fault_of_whoever_asked_for_it(why, blame):
    step = fails("tox -e py38", "ERROR: Package 'widget' requires a different Python: 3.8.20 not in '>=3.10'")
    assert last_result(PYPROJECT, step, provides=(Provision("python", "3.8", why=why),)).blame == blame


def test_a_timeout_long_after_a_refusal_is_not_the_networks():
    output = "Unable to reach stats.example.com\n" + "".join(f"Compiling {n}\n" for n in range(20))
    assert last_result({}, fails("mvn", output, None, **TELEMETRY), hosts=()).rule == "timeout"


def test_a_host_that_the_proxy_cannot_reach_needs_no_wider_network():
    step = fails("git fetch", "fatal: unable to access 'https://example.com/': CONNECT tunnel failed, response 502")
    assert "Check its DNS" in last_result({}, step, hosts=(), machine=Machine(ports="own")).next_step


@pytest.mark.parametrize(
    ("ending", "blame"), [("py313: SKIP", "environment"), (f"{WRONG_SUM}  py313: FAIL code 1", "project")]
)
def test_a_python_that_tox_skips_counts_only_if_nothing_else_failed(ending, blame):
    output = f"py37: skipped because could not find python interpreter with spec(s): py37\n{ending}\n"
    assert last_result({}, fails("tox", output)).blame == blame


@pytest.mark.parametrize(("provides", "blame"), [((Provision("python"),), "doc"), ((), "environment")])
def test_in_a_clean_room_an_example_must_say_what_it_imports(provides, blame):
    steps = passes("pip install widget"), fails("widget 'import yaml'", "ModuleNotFoundError: No module named 'yaml'")
    assert last_result({}, *steps, provides=provides).blame == blame


def test_an_installed_programs_launcher_is_not_the_projects_code():
    output = through("/tools/bin/pytest", "/tools/lib/site-packages/pluggy/a.py", raises="ValueError: bad plugin")
    assert last_result(PYPROJECT, passes("pip install -e ."), fails("pytest", output)).next_step.startswith("A depend")
    assert last_result(PYPROJECT, fails("pytest", output)).blame == "unknown"


def test_a_tool_given_to_a_package_manager_as_its_command_gets_the_wrapper():
    step = fails("uv ruff check .", "error: unrecognized subcommand 'ruff'\nUsage: uv [OPTIONS] <COMMAND>", 2)
    assert "+uv run ruff check .\n" in last_result({"README.md": "uv ruff check .\n"}, step).fix


def test_the_complaint_is_the_evidence_and_not_the_usage_under_it():
    step = fails("uv format .", "error: unexpected argument '.' found\nUsage: uv format [OPTIONS]", 2)
    assert last_result({}, step).evidence == "error: unexpected argument '.' found"


def test_a_clean_room_does_not_suggest_providing_docker():
    result = last_result({}, fails("docker ps", not_found("docker"), 127), provides=(Provision("go"),))
    assert result.next_step.endswith("container engine. Leave this row out.")

"""Each story is a repository, its rows, the last row's blame, and words from its next step."""

import pytest

from checks.model.provisions import Provision
from tests.checks.verdicts.stories import (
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

MAKEFILE = {
    "Makefile": "test:\n\tpytest\ndocs:\n\tdoxygen\nrelease:\n\t./scripts/gone.sh\nout/app: app.c\n\tcc app.c\n"
}
JEST = package(scripts={"test": "jest", "ci": "npm run gone", "build": "tsc"}, devDependencies={"jest": "^29"})
NO_JEST = fails("npm test", "> jest\n\nsh: 1: jest: not found\n", 127)
NO_PYTEST = fails("pytest", not_found("pytest"), 127)
COMPILE_ERROR = "cc app.c\napp.c:1:25: error: 'x' undeclared\nmake: *** [Makefile:2: app] Error 1\n"
NO_HEADER = "a.c:1:10: fatal error: {0}: No such file or directory\n    1 | #include {1}\ncompilation terminated.\n"
NO_MAKEFILE = "make: *** No targets specified and no makefile found.  Stop.\n"
UNITTEST = "ERROR: test_a (t.A.test_a)\n{}\nRan 1 test in 0.001s\n\nFAILED (errors=1)\n"
OFFLINE = (
    "WARNING: Retrying after 'Temporary failure in name resolution'\nERROR: Could not find x (from versions: none)\n"
)
SUBMODULE = {".gitmodules": '[submodule "unity"]\n\tpath = vendor/unity\n', **MAKEFILE}
LFS = {".gitattributes": "*.zip filter=lfs -text\n", "data.zip": "version https://git-lfs.github.com/spec/v1\n"}
REFUSED = fails("curl localhost:8000", "curl: (7) Failed to connect to localhost port 8000 after 0 ms\n", 7)


def no_module(name):
    return traceback(f"ModuleNotFoundError: No module named '{name}'")


DOC = {
    "make target": (MAKEFILE, fails("make tests", no_rule("tests")), "nearest is `test`"),
    "target in a folder": ({"a/Makefile": "html:\n"}, fails("make -C a htlm", no_rule("htlm")), "nearest is `html`"),
    "generated target": ({}, passes("cmake ."), fails("make check", no_rule("check")), "generated Makefile"),
    "no configure step": ({"configure": ""}, fails("make", NO_MAKEFILE), "`./configure`"),
    "script": (JEST, fails("npm run tests", 'npm error Missing script: "tests"'), "nearest is `test`"),
    "yarn script": (JEST, fails("yarn biuld", 'error Command "biuld" not found.'), "nearest is `build`"),
    "recipe": (
        {"justfile": "lint:\n  x\n"},
        fails("just lnt", "error: Justfile does not contain recipe `lnt`."),
        "`lint`",
    ),
    "moved file": ({"tools/gen.sh": ""}, fails("./gen.sh", no_file("bash: ./gen.sh"), 127), "`tools/gen.sh`"),
    "folder": ({"docs/a": ""}, fails("cd doc", no_file("bash: line 1: cd: doc")), "nearest is `docs`"),
    "file after a cd": ({"a/run.py": ""}, fails("cd a && cat rn.py", no_file("cat: rn.py")), "`a/run.py`"),
    "typo after a failed build": (
        {"scripts/test.sh": "", **MAKEFILE},
        fails("make", COMPILE_ERROR),
        fails("scripts/tset.sh", no_file("bash: scripts/tset.sh"), 127),
        "`scripts/test.sh`",
    ),
    "extra": (PYPROJECT, fails("uv sync --extra tests", "error: Extra `tests` is not defined"), "nearest is `test`"),
    "tool in an extra": (PYPROJECT, passes("pip install -e ."), NO_PYTEST, "pip install -e '.[test]'"),
    "tool behind make": ({**PYPROJECT, **MAKEFILE}, fails("make test", no_file("make: pytest"), 2), "'.[test]'"),
    "tool off PATH": (JEST, passes("npm ci"), fails("jest", not_found("jest"), 127), "`npx jest`"),
    "tool in uv's virtualenv": (PYPROJECT, passes("uv sync"), NO_PYTEST, "`uv run pytest`"),
    "no install": (JEST, NO_JEST, "`npm install`"),
    "no install with pnpm": ({**JEST, "pnpm-lock.yaml": ""}, NO_JEST, "`pnpm install`"),
    "makefile from a dependency": (JEST, fails("make", no_rule("node_modules/rules/main.mk"), 2), "dependencies"),
    "own program": (PYPROJECT, fails("wdg", not_found("wdg"), 127), "`pip install -e .`"),
    "dependency": (PYPROJECT, fails("python app.py", no_module("yaml")), "`pip install -e .`"),
    "own module": (PYPROJECT, fails("python -m widget.clii", "python: No module named widget.clii"), "`cli`"),
    "plugin": (PYPROJECT, fails("pytest --cov", "pytest: error: unrecognized arguments: --cov"), "'.[test]'"),
    "option": (
        {"t.py": ""},
        fails("python t.py --fst", "usage: t [--fast]\nt: error: unrecognized arguments: --fst"),
        "`--fast`",
    ),
    "example": ({}, fails("python -c 'import a; a.b'", traceback("AttributeError: no b", "<string>")), "in the doc"),
    "package": ({}, fails("pip install widgit", "ERROR: No matching distribution found for widgit"), "`widgit`"),
    "cargo example": (
        {},
        fails("cargo run --example a", "error: no example target named `a`\nDid you mean `b`?"),
        "`b`",
    ),
    "go folder": (
        {"cmd/app/m.go": ""},
        fails("go run ./cmd/ap", "stat /w/widget/cmd/ap: directory not found"),
        "`cmd/app`",
    ),
    "gradle task": ({}, fails("./gradlew lint", "Task 'lint' not found in root project 'w'."), "no task `lint`"),
    "source file": ({"main.c": ""}, fails("cc mian.c", no_file("cc1: fatal error: mian.c")), "`main.c`"),
    "no bootstrap step": ({"configure.ac": ""}, fails("./configure", no_file("bash: ./configure")), "autoreconf"),
    "unittest name": (
        {},
        fails(
            "python -m unittest t.B", "ERROR: B (unittest.loader._FailedTest.B)\nAttributeError: has no attribute 'B'"
        ),
        "no test `B`",
    ),
    "runner's pytest for the project's": (
        PYPROJECT,
        passes("pip install ."),
        fails("pytest", no_module("yaml")),
        "[test]",
    ),
    "script's own advice": (JEST, fails("make", "Enable it by installing jest:\n a\n b\n c"), "`npm install`"),
    "import with a fallback": (
        PYPROJECT,
        fails("python app.py", no_module("fast") + "Then another exception occurred:\n" + no_module("yaml")),
        "`yaml`",
    ),
    "typo after another heading's cd": (
        {"scripts/test.sh": ""},
        passes("mkdir build && cd build && cmake .."),
        fails("scripts/tset.sh", no_file("bash: scripts/tset.sh"), 127, {"section": 1}),
        "`scripts/test.sh`",
    ),
    "target after another heading's cd": (
        {**MAKEFILE, "docs/Makefile": ""},
        passes("cd docs"),
        fails("make tests", no_rule("tests"), 2, {"section": 1}),
        "nearest is `test`",
    ),
    "no server": ({}, REFUSED, "starts a server"),
}
PROJECT = {
    "mode": ({"run.sh": "echo"}, fails("./run.sh", "bash: ./run.sh: Permission denied", 126), "`chmod +x run.sh`"),
    "compiler": (MAKEFILE, fails("make", COMPILE_ERROR, 2), "doesn't compile"),
    "prerequisite": (MAKEFILE, fails("make out/app", no_rule("app.c', needed by 'out/app")), "needs `app.c`"),
    "inner make": (MAKEFILE, fails("make test", no_rule("test", "make[1]")), "own build"),
    "inner script": (JEST, fails("npm run ci", 'npm error Missing script: "gone"'), "calls the script `gone`"),
    "file behind make": (MAKEFILE, fails("make release", no_file("make: ./scripts/gone.sh")), "Makefile:6"),
    "own header": ({}, fails("make", NO_HEADER.format("gone.h", '"gone.h"')), "`gone.h`"),
    "undeclared import": (PYPROJECT, passes("pip install ."), fails("wdg", no_module("rich")), "Declare it"),
    "dropped module": ({}, fails("python app.py", no_module("distutils")), "newer Pythons"),
    "pinned to nothing": ({}, fails("pip install .", "ERROR: No matching distribution found for a==9"), "`a==9`"),
    "silent script": ({"check": "#!/bin/sh\nexit 3\n"}, fails("./check", "", 3), "status 3"),
    "line endings": (
        {"run": "#!/bin/sh\r\n"},
        fails("./run", "bash: ./run: cannot execute: required file not found"),
        "LF",
    ),
    "test that prints alarms": (
        {},
        fails(
            "pytest", UNITTEST.format("cat: a: Permission denied\nCould not resolve host: x\nAssertionError: 1 != 2")
        ),
        "`test_a`",
    ),
    "test that quotes alarms": ({}, fails("npm test", "ok 1 reports ENOSPC\nnot ok 2 adds\n"), "`adds`"),
    "probe that carried on": (
        MAKEFILE,
        fails("make", "sh: 1: frob: not found\n" + COMPILE_ERROR, 2),
        "doesn't compile",
    ),
    "tool that is there": ({"t": "#!/bin/sh\n"}, fails("./t", not_found("make")), "exists, and fails"),
    "optional package": (
        {},
        fails("cmake .", "-- Could NOT find X\nCMake Error at CMakeLists.txt:4 (x):"),
        "build files",
    ),
    "unrelated skipped row": (MAKEFILE, skipped("sudo apt install vim"), fails("make", COMPILE_ERROR), "compile"),
    "cd under another heading": (MAKEFILE, skipped("cd a"), fails("make", COMPILE_ERROR, 2, {"section": 1}), "compile"),
    "cd that happened": ({"a/b": ""}, fails("cd a && false"), fails("make", COMPILE_ERROR, folder="a"), "compile"),
    "help that fails": ({"c": "#!/bin/sh\n"}, fails("./c -h", "Usage: c [-h]"), "exit 0"),
    "file that no build makes": (
        {"Makefile": "a:\n\tfalse\nb:\n\tcat gone.txt\n"},
        fails("make a"),
        fails("make b", no_file("cat: gone.txt")),
        "Makefile:4",
    ),
    "unrelated submodule": (SUBMODULE, fails("make", COMPILE_ERROR), "compile"),
    "unrelated LFS file": (LFS, fails("make", COMPILE_ERROR), "compile"),
}
ENVIRONMENT = {
    "outside tool": ({}, fails("dotnet build", not_found("dotnet"), 127), ".NET SDK"),
    "tool behind make": (MAKEFILE, fails("make docs", no_file("make: doxygen"), 2), "`apt install doxygen`"),
    "tool in no manifest": ({}, NO_PYTEST, "`pip install pytest`"),
    "module in no manifest": ({}, fails("python -m tox", "/usr/bin/python: No module named tox"), "`pip install tox`"),
    "tool behind a test": (
        {},
        fails("pytest", UNITTEST.format("FileNotFoundError: [Errno 2] No such file or directory: 'pandoc'")),
        "`apt install pandoc`",
    ),
    "another platform's install": (
        {},
        skipped("brew install just", hints=("other-platform",)),
        fails("just", not_found("just"), 127),
        "`cargo install just`",
    ),
    "cargo plugin": ({}, fails("cargo nextest run", "error: no such command: `nextest`"), "cargo-nextest"),
    "system header": ({}, fails("make", NO_HEADER.format("zlib.h", "<zlib.h>")), "development package"),
    "system folder": (
        MAKEFILE,
        fails("make install", "install: cannot create '/usr/a': Read-only file system"),
        "PREFIX",
    ),
    "index out of reach": (
        {},
        fails("pip install .", OFFLINE + "ERROR: No matching distribution found for x"),
        "reach",
    ),
    "database": ({}, fails("npm test", "Error: connect ECONNREFUSED 127.0.0.1:5432"), "PostgreSQL"),
    "submodule": (SUBMODULE, fails("make", no_rule("vendor/unity/u.c', needed by 'test")), "`vendor/unity`"),
    "LFS": (LFS, fails("python app.py", traceback("zipfile.BadZipFile: File is not a zip file")), "git lfs pull"),
    "sandbox limit": (MAKEFILE, fails("make", COMPILE_ERROR, limit="2 GB of memory"), "2 GB of memory"),
    "server": ({}, fails("./app", "Listening on :80\n", None), "until it is stopped"),
    "release's configure": (
        {"configure.ac": "", "README.md": "From git, run autoreconf first."},
        fails("./configure", no_file("bash: ./configure")),
        "release",
    ),
    "release's archive": ({}, fails("tar xf widget-1.3.tgz", no_file("tar: widget-1.3.tgz: Cannot open")), "release"),
    "cd into a clone that has the package's name": (
        {"pyproject.toml": '[project]\nname = "acme-widget"\n'},
        fails("cd acme-widget", no_file("bash: cd: acme-widget")),
        "means the clone",
    ),
    "an install from beside the clone": (
        {"Cargo.toml": ""},
        fails("cargo install --path ./widget", "error: `/work/widget/widget` is not a directory. --path must", 101),
        "means the clone",
    ),
    "a dependency for the reader's project": (
        {"go.mod": ""},
        fails("go get example.com/widget", "go: go.mod file not found in current directory", folder="~/start"),
        "a file of the reader's",
    ),
    "cd into the clone": ({}, fails("cd widget", no_file("bash: cd: widget")), "means the clone"),
    "package named as the clone": (
        {"widget/__init__.py": "", **PYPROJECT},
        fails("pip install -e .", "ERROR: file:///w does not appear to be a Python project", folder="widget"),
        "means the clone",
    ),
    "runner's own pytest": ({}, passes("pip install -e ."), fails("pytest", no_module("yaml")), "runner's own"),
    "lookup behind a test": (
        {},
        fails("pytest", UNITTEST.format("socket.gaierror: Name or service not known")),
        "reach",
    ),
    "placeholder": ({}, fails("cat path/to/a", no_file("cat: path/to/a"), 1, {"hints": ("placeholder",)}), "reader's"),
    "made-up file": ({}, fails("wc input.html", no_file("wc: input.html")), "reader's"),
    "reader's home": ({}, fails("~/dev/widget/run", no_file("bash: /home/a/dev/widget/run")), "`~/dev/widget/run`"),
    "Python 2": (
        {"setup.py": "'Programming Language :: Python :: 2.7'"},
        fails("python app.py", traceback("SyntaxError: Missing parentheses in call to 'print'.")),
        "Python 2",
    ),
    "folder reset": (
        {"CMakeLists.txt": ""},
        passes("mkdir build && cd build && cmake .."),
        fails("make test", no_rule("test"), 2, {"section": 1}),
        "Repeat that `cd`",
    ),
}
EARLIER = {
    "same missing file twice": ({}, *[fails("./a.sh b.txt", no_file("bash: ./a.sh"), 127)] * 2, "same cause"),
    "built file": (MAKEFILE, fails("make", COMPILE_ERROR), fails("out/app", no_file("bash: out/app"), 127), "failed"),
    "same build": (MAKEFILE, fails("make", COMPILE_ERROR), fails("make test", COMPILE_ERROR), "the build"),
    "failed install": (JEST, fails("npm ci", "npm error code EAI_AGAIN"), NO_JEST, "Fix that row first"),
    "found install": (JEST, skipped("npm install", tier="found"), NO_JEST, "--include README.md:1"),
    "denied install": ({}, skipped("sudo apt-get install -y jq"), fails("jq", not_found("jq"), 127), "on the runner"),
    "denied library": (
        {},
        skipped("sudo apt install zlib1g-dev"),
        fails("make", NO_HEADER.format("zlib.h", "<zlib.h>")),
        "",
    ),
    "installer": ({}, skipped("curl https://example.com/uv/i.sh | sh"), fails("uv sync", not_found("uv"), 127), ""),
    "own program": ({}, skipped("sudo make install"), fails("widget", not_found("widget"), 127), ""),
    "module": (PYPROJECT, fails("pip install -e .", OFFLINE), fails("python app.py", no_module("yaml")), "`yaml`"),
    "virtualenv": (
        {},
        fails("python3 -m venv env"),
        fails(". env/bin/activate", no_file("bash: env/bin/activate")),
        "",
    ),
    "configure": ({}, fails("./autogen.sh"), fails("./configure", no_file("bash: ./configure"), 127), "`configure`"),
    "build folder": (
        {},
        fails("cmake -B b"),
        fails("cmake --build b", no_file("gmake: Makefile") + no_rule("Makefile")),
        "",
    ),
    "Makefile": ({}, fails("cmake ."), fails("make", NO_MAKEFILE), "`Makefile`"),
    "generated file": (
        {"g.py": "open('a.json')"},
        fails("python g.py"),
        fails("cat a.json", no_file("cat: a.json")),
        "",
    ),
    "failed cd": (MAKEFILE, fails("cd a", no_file("bash: cd: a")), fails("make html", no_rule("html")), "the `cd`"),
    "placeholder cd": ({}, skipped("cd <app>", hints=("placeholder",)), fails("make", NO_MAKEFILE), "the `cd`"),
    "install that was tried": (
        PYPROJECT,
        fails("pip install -e .", OFFLINE),
        skipped("pip install widget"),
        fails("pytest", no_module("widget")),
        "Fix that row first",
    ),
    "denied cd": (MAKEFILE, skipped("rm -rf a && cd b"), fails("make", COMPILE_ERROR), "the `cd`"),
    "variable": ({}, skipped("export KEY=<key>"), fails("./a", "./a: line 2: KEY: unbound variable"), "`KEY`"),
    "server": ({}, skipped("python -m http.server"), REFUSED, "the server"),
    "submodule": (
        SUBMODULE,
        fails("git submodule update"),
        fails("ls vendor/unity/a", no_file("ls: vendor/unity/a")),
        "",
    ),
    "alternative": (
        {},
        passes("mkdir b"),
        fails("mkdir b", "mkdir: cannot create directory \u2018b\u2019: File exists"),
        "",
    ),
}
UNKNOWN = {
    "silence": ({}, fails("mkdir build && false"), "doesn't say"),
    "timeout": (MAKEFILE, fails("make test", "working\n", None), "after 300 s"),
    "target that is there": (MAKEFILE, fails("make test", no_rule("test")), "has the target"),
    "outside tool's option": ({}, fails("tar --zap", "tar: unrecognized option '--zap'"), "too old"),
}
STORIES = {"doc": DOC, "project": PROJECT, "environment": ENVIRONMENT, "earlier": EARLIER, "unknown": UNKNOWN}


@pytest.mark.parametrize(("blame", "name"), [(blame, name) for blame, stories in STORIES.items() for name in stories])
def test_a_failure_is_blamed_on_its_cause(blame, name):
    files, *rows, advice = STORIES[blame][name]
    result = last_result(files, *rows)
    assert result.blame == blame, result.next_step
    assert advice in result.next_step
    assert blame != "earlier" or "(README.md:1)" in result.next_step


@pytest.mark.parametrize(
    ("output", "evidence"),
    [
        ("ok 1\nnot ok 2 subtracts\n" + "ok 3\n" * 9, "not ok 2 subtracts"),
        ("ok\n" * 9000 + "not ok 7 deep\n" + "ok\n" * 9000, "not ok 7 deep"),
        (
            ">       assert a == 3\nE       assert 2 == 3\nFAILED t.py::test_a\n=== 1 failed ===",
            "E       assert 2 == 3",
        ),
        ("\x1b[31ma.c:1:2: error: \x1b[0mbad\r\nmake: *** [a] Error 1", "a.c:1:2: error: bad"),
        (traceback("KeyError: 1") + traceback("ValueError: the last"), "ValueError: the last"),
        ("start\nERROR: out of widgets\ncleaning up\nmake: *** [test] Error 1", "ERROR: out of widgets"),
        ("--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\tw\t0.1s", "--- FAIL: TestAdd (0.00s)"),
        (
            "[INFO] x\n[ERROR] /work/widget/A.java:[3,9] no symbol\n[ERROR] Help 1",
            "[ERROR] /work/widget/A.java:[3,9] no symbol",
        ),
    ],
    ids=["tap", "middle", "pytest", "colours", "chained", "unrecognised", "go", "maven"],
)
def test_the_evidence_is_the_decisive_line_wherever_it_is(output, evidence):
    result = last_result(MAKEFILE, fails("make test", output))
    assert (result.blame, result.evidence) == ("project", evidence)


def test_the_network_is_named_when_it_was_off():
    result = last_result({}, fails("npm ci", "npm error code EAI_AGAIN"), network=False)
    assert "`--network`" in result.next_step


def test_lfs_files_that_were_fetched_excuse_nothing():
    broken = fails("python app.py", traceback("zipfile.BadZipFile: File is not a zip file"))
    assert last_result(LFS, broken, lfs_fetched=True).blame == "project"


@pytest.mark.parametrize(("pin", "blame"), [("3.12.1", "unknown"), ("3.11.4", "project"), (">=3.9", "project")])
def test_the_project_is_not_accused_under_an_older_series_than_it_pins(pin, blame):
    provides = (Provision("python", pin, why=".python-version:1"),)
    crash = fails("python app.py", traceback("TypeError: unexpected keyword"))
    assert last_result({"app.py": ""}, crash, provides=provides).blame == blame


def test_a_failed_install_of_the_release_explains_its_dependencys_missing_program():
    files = {"pyproject.toml": '[project]\nname = "widget"\ndependencies = ["Django"]\n'}
    install = fails("pip install widget[images]", "error: failed-wheel-build-for-install\n")
    result = last_result(files, install, fails("django-admin startproject shop", not_found("django-admin"), 127))
    assert (result.blame, "README.md:1" in result.next_step) == ("earlier", True)


def test_a_failed_generator_explains_a_missing_file():
    generator = fails("django-admin startproject shop .", not_found("django-admin"), 127)
    output = no_file("python: can't open file 'manage.py': [Errno 2]").replace("]:", "]")
    result = last_result({}, generator, fails("python manage.py migrate", output, 2))
    assert (result.blame, "README.md:1" in result.next_step) == ("earlier", True)

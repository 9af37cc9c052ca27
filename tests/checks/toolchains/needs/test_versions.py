import pytest

from checks.errors import CountersignError
from tests.checks.toolchains.needs.readers import equipped, provided, provision

RANGE = {"pyproject.toml": '[project]\nname = "widget"\nrequires-python = ">=3.9"\n'}
CI = {
    ".github/workflows/test.yml": """jobs:
  test:
    strategy: {matrix: {python: [3.8, 3.9, 3.10, pypy3.11]}}
    steps:
      - {uses: actions/setup-python@v5, with: {python-version: "${{ matrix.python }}"}}
"""
}


def settings(tools):
    return {".countersign.toml": f"[journeys.contribute]\n\ntools = {tools!r}\n"}


def test_each_source_of_a_version_yields_to_those_before_it():
    def python(files, prose=""):
        one = provision("python", equipped("python3 -V", files, prose))
        return one.version, dict(one.details).get("prefer"), one.why

    pin, prose = {".python-version": "3.12\n"}, "You need Python 3.11."
    assert python({}) == ("", None, "README.md:8")
    assert python(CI) == ("", "3.10", ".github/workflows/test.yml:3")
    assert python(CI | RANGE) == (">=3.9", "3.10", "pyproject.toml:3")
    assert python(CI | RANGE, prose) == ("3.11", None, "README.md:5")
    assert python(CI | RANGE | pin, prose) == ("3.12", None, ".python-version:1")
    assert python(CI | RANGE | pin | settings(["python 3.13"]), prose) == ("3.13", None, ".countersign.toml:3")


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("You need Ruby 3.3.", {"ruby": "3.3"}),
        ("Requires [Node.js](https://example.com) v20 or later.", {"node": ">=20"}),
        ("You will need **Node.js version 18+** and `just`.", {"node": ">=18", "just": ""}),
        ("Make sure you have Python (>= 3.10) installed.", {"python": ">=3.10"}),
        ("It requires at least Go 1.22.", {"go": ">=1.22"}),
        ("You need Python 3.9, 3.10 or 3.11.", {"python": "==3.9.*|==3.10.*|==3.11.*"}),
        ("You need Python 3.9-3.12.", {"python": ">=3.9,<3.12|==3.12.*"}),
        ("You need Python 3.", {"python": ""}),
        ("You need:\n\n- JDK 1.8\n- jq\n- Redis (optional)\n- `libpq-dev`", {"java": "8", "jq": "", "libpq-dev": ""}),
        ("You need PostgreSQL 16 or MySQL 8.", {"postgresql": "16"}),
        ("You just need to go through each task in the tree.", {}),
        ("It supports PostgreSQL and Python 2.7.", {}),
        ("You need a database, and there are many to choose from:\n\n- PostgreSQL\n- Redis", {}),
        ("You don't need Redis. If you use MySQL, you need a driver.", {}),
        ("Run it (if you do not have Python 3.9 installed, use another).", {}),
        ("You need python-dotenv, and redis.conf.", {}),
    ],
)
def test_prerequisites_are_read_from_prose(prose, expected):
    assert provided("ls", prose=prose) == expected


@pytest.mark.parametrize(
    ("command", "files", "expected"),
    [
        ("pnpm i", {"package.json": '{"packageManager": "pnpm@9.15.1+sha512.abc"}'}, {"pnpm": "9.15.1", "node": ""}),
        ("pnpm i", {"pnpm-lock.yaml": "lockfileVersion: '6.0'\n"}, {"pnpm": "8", "node": ""}),
        ("node -v", {"package.json": '{"engines": {"node": "^20.19 || >=22"}}'}, {"node": ">=20.19,<21|>=22"}),
        ("python3 -V", {"runtime.txt": "python-3.10.2\n"}, {"python": "3.10.2"}),
        ("cd web\nnode -v", {".nvmrc": "18", "web/.nvmrc": "lts/jod"}, {"node": "22"}),
        ("go test", {"go.mod": "module m\ngo 1.23\n"}, {"go": "1.23"}),
        ("go test", {"go.mod": "module m\ngo 1.23.4\n"}, {"go": ">=1.23.4,==1.23.*"}),
        ("go test", {"go.mod": "module m\ngo 1.23\n", ".tool-versions": "golang 1.18"}, {"go": "1.23"}),
        ("./mvnw test", {"pom.xml": "<release>11</release>", ".java-version": "1.8"}, {"java": ">=11"}),
        ("go test", {"go.mod": "module m\ngo 1.15\n"}, {"go": ">=1.15"}),
        ("cargo test", {"Cargo.toml": '[package]\nrust-version = "1.70"'}, {"rust": ">=1.70"}),
        ("./mvnw test", {".sdkmanrc": "java=17.0.9-tem\n"}, {"java": "17"}),
        ("python3.12 -m venv .venv", RANGE, {"python": "3.12"}),
    ],
)
def test_versions_come_from_the_projects_files(command, files, expected):
    assert provided(command, files) == expected


def test_a_python_that_is_called_by_number_comes_beside_the_pinned_one():
    journey = equipped("python3 -V\npython3.11 -V", {".python-version": "3.13"})
    assert [one.version for one in journey.provides] == ["3.13", "3.11"]


def test_each_python_that_a_target_asks_uv_for_is_provided():
    files = {"Makefile": "test:\n\tuv run --python 3.10 pytest\n\tuv run -p 3.11 pytest\n"}
    assert [one.version for one in equipped("make test", files).provides if one.name == "python"] == ["3.10", "3.11"]


def test_a_doc_that_disagrees_with_the_project_gets_a_notice():
    assert equipped("python3 -V", RANGE, "You need Python 3.7+.").notices == (
        "README.md:5 says Python 3.7+, but pyproject.toml:3 asks for python >=3.9.",
    )
    assert provided("python3 -V", RANGE, "You need Python 3.7+.") == {"python": ">=3.9"}
    assert equipped("node -v", {".nvmrc": "22"}, "You need Node 18.").notices
    assert not equipped("node -v", {".nvmrc": "22"}, "You need Node 18+.").notices
    assert not equipped("python3 -V", RANGE, "You need Python 3.10+.").notices


@pytest.mark.parametrize("written", ["$(reboot)", "3.12[channel=other]", "../../x", "pypy3.10"])
def test_an_odd_pin_is_named_with_its_line(written):
    (notice,) = equipped("python3 -V", {".python-version": written}).notices
    assert notice.startswith(f".python-version:1 asks for python `{written}`, which the runner can't provide.")


@pytest.mark.parametrize(
    ("entry", "message"),
    [("pyhton 3.12", "Did you mean `python`"), ("other::python", "not a tool"), ("python 3;ls", "is not a version")],
)
def test_the_settings_file_can_name_only_the_catalogues_tools(entry, message):
    with pytest.raises(CountersignError, match=f"^.countersign.toml:3: .*{message}"):
        equipped("ls", settings([entry]))


def test_a_file_that_does_not_parse_is_named():
    (notice,) = equipped("python3 -V", {"pyproject.toml": "[project"}).notices
    assert notice.startswith("pyproject.toml was not read, so the runner may not provide what it asks for: Expected")


def test_the_name_of_a_virtualenv_pins_nothing():
    assert provided("python3 -V", {".python-version": "widget-env\n"}) == {"python": ""}


@pytest.mark.parametrize(
    "prose",
    [
        "This project is built with Node.js 18.",
        "Use Node 18.",
        "Before you begin, get Node 18.",
        "Node.js 18 must be on your PATH.",
        "| Tool | Version |\n|---|---|\n| Node.js | 18 |",
    ],
)
def test_a_version_is_stated_in_other_words_too(prose):
    assert provided("node a.js", prose=prose) == {"node": "18"}


def test_tox_gets_a_python_from_its_list():
    tox = "[tox]\nenvlist = lint, py{38,39,310}\n[testenv]\ncommands = pytest\n"
    assert provided("tox", {"tox.ini": tox})["python"] == "3.10"


def test_a_python_that_the_project_refuses_is_only_for_the_step_that_names_it():
    journey = equipped("pip install -e .\ntox -e py38", RANGE)
    assert [one.version for one in journey.provides if one.name == "python"] == [">=3.9", "3.8"]

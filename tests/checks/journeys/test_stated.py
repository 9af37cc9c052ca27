import pytest

from tests.checks.journeys.repositories import MAKEFILE, doc, reasons, steps

SCRIPTS = {f"tools/{name}.py": "print('ok')\n" for name in ("prime", "gauntlet", "preen")}


def contributing(*parts):
    return {"CONTRIBUTING.md": doc(*parts), "Makefile": MAKEFILE, **SCRIPTS}


@pytest.mark.parametrize(
    "parts",
    [
        ["## Testing", "$ python tools/gauntlet.py", "## Setup", "$ python tools/prime.py"],
        [
            "To run the tests:",
            "$ python tools/gauntlet.py",
            "This installs the dependencies:",
            "$ python tools/prime.py",
        ],
        ["Use `python tools/gauntlet.py` to run the tests.", "Run `python tools/prime.py` to set up the environment."],
    ],
)
def test_a_script_that_no_rule_knows_does_what_the_doc_says(parts):
    files = contributing(*parts, "## Logos", "$ python tools/preen.py")
    assert steps(files) == ["python tools/prime.py", "python tools/gauntlet.py"]
    assert reasons(files)["python tools/gauntlet.py"] == "It runs the tests."


def test_scripts_of_which_nothing_is_said_are_followed_for_want_of_a_check():
    parts = ["## Before you push", "$ python tools/prime.py", "$ python tools/gauntlet.py", "## Logos"]
    parts += ["$ python tools/preen.py"]
    assert steps(contributing(*parts)) == ["python tools/prime.py", "python tools/gauntlet.py"]
    assert steps(contributing(*parts, "## Tests", "$ make test")) == ["make test"]


def test_a_bare_make_that_is_said_to_list_the_tasks_builds_nothing():
    assert steps(contributing("Run `make` to see all the available tasks.", "$ make test")) == ["make test"]

import pytest

from tests.checks.journeys.repositories import MAKEFILE, batch_of, doc, reasons, steps

KAFKA = "services:\n  db:\n    image: apache/kafka\n"
POSTGRES = "services:\n  db:\n    image: postgres:17\n"


def contributing(*parts, compose=KAFKA):
    return {"CONTRIBUTING.md": doc(*parts), "Makefile": MAKEFILE, "compose.yaml": compose}


@pytest.mark.parametrize(
    "parts",
    [
        ["$ make lint\ndocker compose up -d\nmake test"],
        ["$ make lint", "Start the services:", "$ docker compose up -d", "Then:", "$ make test"],
        ["$ make lint", "## Services", "The tests talk to these:", "$ docker compose up", "## Checks", "$ make test"],
    ],
)
def test_tests_go_with_the_containers_that_they_need_unless_the_runner_provides_those(parts):
    assert steps(contributing(*parts)) == ["make lint"]
    assert reasons(contributing(*parts))["make test"].startswith("It depends on CONTRIBUTING.md:")
    assert steps(contributing(*parts, compose=POSTGRES)) == ["make lint", "make test"]


@pytest.mark.parametrize(
    "parts",
    [
        ["To try it in a container:", "$ docker compose up", "To check your change:", "$ make test"],
        ["$ docker compose up -d  # The whole stack\nmake test"],
        ["Optionally, start the services:", "$ docker compose up -d", "$ make test"],
        ["The integration tests need services:", "$ docker compose up -d", "## Checks", "$ make test"],
    ],
)
def test_containers_for_something_else_hold_no_test_back(parts):
    assert steps(contributing(*parts)) == ["make test"]


@pytest.mark.parametrize(("first", "program"), [("docker compose up -d db", "docker"), ("brew install jq", "brew")])
def test_a_row_runs_whose_first_half_the_runner_has_done(first, program):
    rows = batch_of(contributing(f"$ {first} && make deps\nmake test", compose=POSTGRES)).ticked
    assert [(row.command.text, row.step.provided) for row in rows] == [
        (f"{first} && make deps", (program,)),
        ("make test", ()),
    ]


def test_a_row_whose_first_half_nobody_can_do_takes_what_it_sets_up_with_it():
    found = reasons(contributing("$ docker compose up -d db && make deps", "$ make test"), "contribute")
    assert list(found.values()) == ["It needs Docker.", "It depends on CONTRIBUTING.md:4, which is left out."]


def test_another_platforms_row_stays_out_and_holds_nothing_back():
    files = contributing("On macOS:", "$ brew install jq && make deps", "Anywhere:", "$ make test")
    assert steps(files) == ["make test"]

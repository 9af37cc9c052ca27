"""Which of the pages' tests, builds and lints a contributor runs, and which app they start."""

from collections.abc import Callable

from checks.journeys import cues
from checks.journeys.apps import is_for_a_site, server_among
from checks.journeys.drafts import DraftRow, grouped, still_in, taken
from checks.journeys.purposes import CHECKS, INSTALLS
from checks.journeys.stated import is_the_projects_own
from checks.journeys.variants import (
    accepts_any_result,
    drives_a_running_app,
    earlier_form,
    is_a_special_suite,
    is_special,
)
from checks.model.actions import ActionKind
from checks.tools.lookups import TASK_RUNNERS

Page = list[DraftRow]
_MOST_LINTS = 3


def take_the_checks(pages: list[Page]) -> None:
    """The pages that already have a step come first for the rest."""
    tests = _take_tests(pages)
    pages.sort(key=lambda page: not taken(page))
    _take_a_build(pages, tests)
    _take_lints(pages)
    _take_the_app([page for page in pages if taken(page) or not tests])
    _take_scripts_for_want_of_checks(pages)


def plain_rows(page: Page, *kinds: ActionKind) -> list[DraftRow]:
    return [row for row in still_in(page) if row.is_for(*kinds) and not cues.is_an_aside(row) and not is_special(row)]


def _best_of(pages: list[Page], wanted: Callable[[DraftRow], bool]) -> list[DraftRow]:
    """The rows of the first page that has plain ones, or else the least special of any page."""

    has_an_install = any(row.is_for("install-published", *INSTALLS) for page in pages for row in taken(page))

    def drawbacks(row: DraftRow) -> tuple[bool, ...]:
        """The gravest first."""
        return (
            cues.is_under_a_side_heading(row),
            _is_a_test_in_name_only(row),
            row.command.does("container") or cues.counts_on_containers(row),
            is_a_special_suite(row),
            row.ecosystem == "python" and not row.tool and not has_an_install,  # As `pytest` is, beside `tox`.
            row.is_for("test") and "--" in row.words,
            cues.is_an_aside(row) and not row.command.context.in_block,
            is_special(row),
            cues.is_an_aside(row),
        )

    rows = [row for page in pages for row in still_in(page) if wanted(row)]
    if not rows:
        return []
    best = min(rows, key=drawbacks)
    return [row for row in rows if row.page == best.page and drawbacks(row) == drawbacks(best)]


def _take_tests(pages: list[Page]) -> list[DraftRow]:
    """One suite for each part of the project, which its folder tells from the others."""
    suites = _best_of(pages, lambda row: row.is_for("test") and _is_meant_as_a_test(row))
    installs = [row for page in pages for row in taken(page) if row.purposes & INSTALLS]
    with_the_set_up = {row.sequence for row in installs[:1]}
    for part in grouped(suites, lambda row: row.part):
        min(part, key=lambda row: (row.sequence not in with_the_set_up, *_how_unusual(row))).take("It runs the tests.")
    return taken(suites)


def _is_meant_as_a_test(row: DraftRow) -> bool:
    """Under "Compiling the CSS", `mvn package` runs the tests only in passing."""
    if cues.is_a_measurement(row) or drives_a_running_app(row) or accepts_any_result(row):
        return False
    if not cues.is_under_a_side_heading(row):
        return True
    return not row.sets_variables and "test" in f"{row.command.text} {row.command.heading.lower()}"


def _is_a_test_in_name_only(row: DraftRow) -> bool:
    """`make ci` may only install, and `make check` may only lint."""
    behind = {action.kind for action in row.command.actions if action.behind}
    if not row.is_for("test") or "test" in row.command.text or "test" in behind:
        return False
    return "check" in row.code or (row.ecosystem in ("tasks", "node") and bool(behind))


def _how_unusual(test: DraftRow) -> tuple[bool, ...]:
    """`npm test` goes before `npm run test:types`, and that before `make check`, which may only lint."""
    names = [word.rpartition("/")[2].partition(".")[0] for word in test.words if ":" not in word]
    is_named_so = any(name.rstrip("-0123456789").endswith(("test", "tests")) for name in names)
    return not is_named_so, "check" in test.command.text, test.sets_variables, not test.command.context.in_block


def _take_a_build(pages: list[Page], tests: list[DraftRow]) -> None:
    if any(row.is_for("build") for page in pages for row in taken(page)):
        return
    for page in pages:
        builds = plain_rows(page, "build")
        builds = [row for row in builds if not (tests and (_makes_a_distribution(row) or is_for_a_site(row)))]
        if builds and (taken(page) or not tests):
            for row in _stages_of_one_build(builds):
                row.take("It builds this checkout.")
            return


def _stages_of_one_build(builds: list[DraftRow]) -> list[DraftRow]:
    """As `make assets` and then `make binary` are. More than two in a section are a choice."""
    stages = [row for row in builds if row.section == builds[0].section]
    blocks = {row.block for row in stages if row.command.context.in_block and row.tool in TASK_RUNNERS}
    is_in_two_stages = len(stages) == len(blocks) == 2 and not earlier_form(stages[1], stages[:1])
    return stages if is_in_two_stages else stages[:1]


def _makes_a_distribution(build: DraftRow) -> bool:
    """As Python's builds do. Neither the tests nor a newcomer need one."""
    ecosystems = {action.ecosystem for action in build.command.actions if action.kind == "build"}
    return ecosystems - {"", "tasks"} == {"python"}


def _take_lints(pages: list[Page]) -> None:
    steps = [row for page in pages for row in taken(page)]
    lints = next(filter(None, (plain_rows(page, "lint") for page in pages)), [])
    lints = [row for row in lints if not row.is_for("format")] or lints
    if not lints and not any(row.is_for("test", "build", "install-self") for row in steps):
        lints = _best_of(pages, lambda row: row.is_for("lint", "format"))[:1]
    for row in lints:
        if len(taken(lints)) < _MOST_LINTS and not earlier_form(row, [*steps, *taken(lints)]):
            row.take("It lints this checkout.")


def _take_the_app(pages: list[Page]) -> None:
    """The server, or for a project with nothing to check, the command that runs it."""
    rows = [row for page in pages for row in page]
    app = server_among(rows)
    if not app and taken(rows) and not any(row.is_for("test", "lint", "build") for row in taken(rows)):
        app = next(iter(plain_rows(rows, "run")), None)
    if app:
        app.take("It starts the app.")


def _take_scripts_for_want_of_checks(pages: list[Page]) -> None:
    """Where nothing is known to check the checkout, the project's own scripts in the first section that has some."""
    if any(row.is_for("serve", "run", *CHECKS) for page in pages for row in taken(page)):
        return
    for page in pages:
        scripts = [row for row in plain_rows(page, "unknown", "run") if is_the_projects_own(row)]
        scripts = [row for row in scripts if row.command.context.in_block]
        for row in scripts:
            if row.section == scripts[0].section:
                row.take("It runs the project's own script, as the doc tells contributors to.")
        if scripts:
            return

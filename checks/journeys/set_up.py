"""The steps that the others stand on."""

from checks.journeys import cues
from checks.journeys.drafts import DraftRow, still_in, taken
from checks.journeys.purposes import CHECKS, FETCH_AS_THEY_BUILD, INSTALLS, SETS_UP
from checks.journeys.variants import earlier_form
from checks.text.rules import Rules, names

_FOR_THE_DOCS, _FOR_MORE = Rules(r"\bdocs?\b"), Rules(r"dev|test|\ball\b|--no-| -r .* -r ")
_SITES = names("doc docs website site www")
_BUILDERS = names("make gmake cmake ninja meson cargo go mage")


def set_up_rows(page: list[DraftRow]) -> list[DraftRow]:
    """The page's way to set up: its main path, or for want of one, its first side path."""
    rows = [row for row in still_in(page) if row.purposes & SETS_UP and not is_for_a_side_job(row, page)]
    main = [row for row in rows if not cues.is_an_aside(row)]
    if not any(row.purposes & INSTALLS for row in main):
        first = next((row for row in rows if row.purposes & INSTALLS), None)
        main = [row for row in rows if row in main or (first and row.sequence == first.sequence)]
    chosen: list[DraftRow] = []
    for row in main:
        if not earlier_form(row, chosen) and not installs_what_was_built(row, page) and not does_it_again(row, chosen):
            chosen.append(row)
    return [row for row in chosen if not any(_installs_more_than(other, row) for other in chosen)]


def _installs_more_than(fuller: DraftRow, row: DraftRow) -> bool:
    """Whether `row` is a bare `pip install .`, and another section installs the same with its extras, or editable."""
    if row.words[-2:] != ("install", ".") or fuller.section == row.section or fuller.part != row.part:
        return False
    return fuller.is_for("install-self") and fuller.tool == row.tool


def leave_out_set_up_for_nothing(set_up: list[DraftRow], pages: list[list[DraftRow]]) -> None:
    checks = [row for page in pages for row in taken(page) if row.purposes & CHECKS]
    need_no_install = bool(checks) and all(row.ecosystem in FETCH_AS_THEY_BUILD for row in checks)
    for row in set_up:
        page = next(page for page in pages if row in page)
        is_needless = need_no_install or row.ecosystem in FETCH_AS_THEY_BUILD
        is_for_the_site = row.part in _SITES and bool(checks) and all(check.part != row.part for check in checks)
        if (is_needless and cues.is_an_aside(row)) or is_for_the_site or _comes_too_late(row, page, set_up):
            row.leave_out("It sets up for steps that this journey doesn't take.")


def _comes_too_late(row: DraftRow, page: list[DraftRow], set_up: list[DraftRow]) -> bool:
    """Once the checks have begun, further set-up is for the steps that follow it in its own section."""
    index = page.index(row)
    before = taken(page[:index])
    if not any(other.purposes & CHECKS for other in before) or not any(map(_has_its_dependencies, before)):
        return False
    alike = [other for other in taken(page) if other is not row and other.ecosystem == row.ecosystem]
    if row.ecosystem in ("node", "python") and alike and not any(map(_has_its_dependencies, alike)):
        return False  # It is the only install for them.
    after = [other for other in taken(page[index:]) if other.section == row.section and other not in set_up]
    if row.ecosystem == "":  # A script that sets something up is for more than a lint.
        after = [other for other in after if not other.purposes <= {"lint", "format"}]
    return not after


def _has_its_dependencies(step: DraftRow) -> bool:
    return bool(step.purposes & INSTALLS) or step.command.does("install") or step.ecosystem in FETCH_AS_THEY_BUILD


def is_for_a_side_job(row: DraftRow, page: list[DraftRow]) -> bool:
    """Whether it installs only for the docs, or all that its block goes on to do is docs, benchmarks or a release."""
    if row.is_for("install") and _FOR_THE_DOCS.occur_in(row.code) and not _FOR_MORE.occur_in(row.code):
        return True
    after = [other for other in page[page.index(row) :] if other.block == row.block and not other.purposes & SETS_UP]
    goals = [other for other in after if not other.is_for("prepare")]
    return bool(goals) and all(
        other.is_for("docs", "benchmark", "publish") or "docs" in other.command.text for other in goals
    )


def installs_what_was_built(row: DraftRow, page: list[DraftRow]) -> bool:
    """After `make`, `make install` copies the program into the system, and is no set-up."""
    if "install" not in row.words or row.words[0] not in _BUILDERS:
        return False
    behind = {action.kind for action in row.command.actions if action.behind}
    if behind & {"install", "install-published", "environment"}:
        return False
    before = (other for other in page[: page.index(row)] if other.section == row.section)
    if row.purposes == {"install-self"}:
        return True
    return "build" in behind or any(other.is_for("build", "configure") for other in before)


def does_it_again(row: DraftRow, chosen: list[DraftRow]) -> bool:
    """Once a section has set a part up, another section's way of doing so is not needed. One environment will do."""
    done = [other for other in chosen if other.part == row.part and other.ecosystem == row.ecosystem]
    if row.is_for("environment") and any(other.is_for("environment") and other.block != row.block for other in done):
        return True
    elsewhere = [other for other in done if other.section != row.section]
    return row.is_for("environment", "configure") and any(other.purposes & row.purposes for other in elsewhere)

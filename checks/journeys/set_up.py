"""The steps that the others stand on, and the order of running."""

from checks.journeys import cues
from checks.journeys.drafts import DraftRow, grouped, still_in, taken
from checks.journeys.purposes import CHECKS, FETCH_AS_THEY_BUILD, INSTALLS, SETS_UP
from checks.journeys.tutorials.servers import stays_up
from checks.journeys.variants import earlier_form, is_special
from checks.project.names import gives
from checks.text.rules import Rules, names

_MENU_ROWS, _MENU_TESTS = 5, 3
_FOR_THE_DOCS, _FOR_MORE = Rules(r"\bdocs?\b"), Rules(r"dev|test|\ball\b|--no-| -r .* -r ")
_BUILDERS = names("make gmake cmake ninja meson cargo go mage")


def set_up_rows(page: list[DraftRow]) -> list[DraftRow]:
    """The page's way to set up: its main path, or for want of one, its first side path."""
    rows = [row for row in still_in(page) if row.purposes & SETS_UP and not _is_for_a_side_job(row, page)]
    main = [row for row in rows if not cues.is_an_aside(row)]
    if not any(row.purposes & INSTALLS for row in main):
        first = next((row for row in rows if row.purposes & INSTALLS), None)
        main = [row for row in rows if row in main or (first and row.sequence == first.sequence)]
    chosen: list[DraftRow] = []
    for row in main:
        if (
            not earlier_form(row, chosen)
            and not _installs_what_was_built(row, page)
            and not _does_it_again(row, chosen)
        ):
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
        if (need_no_install and cues.is_an_aside(row)) or _comes_too_late(row, page, set_up):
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


def _is_for_a_side_job(row: DraftRow, page: list[DraftRow]) -> bool:
    """Whether it installs only for the docs, or all that its block goes on to do is docs, benchmarks or a release."""
    if row.is_for("install") and _FOR_THE_DOCS.occur_in(row.code) and not _FOR_MORE.occur_in(row.code):
        return True
    after = [other for other in page[page.index(row) :] if other.block == row.block and not other.purposes & SETS_UP]
    goals = [other for other in after if not other.is_for("prepare")]
    return bool(goals) and all(
        other.is_for("docs", "benchmark", "publish") or "docs" in other.command.text for other in goals
    )


def _installs_what_was_built(row: DraftRow, page: list[DraftRow]) -> bool:
    """After `make`, `make install` copies the program into the system, and is no set-up."""
    if "install" not in row.words or row.words[0] not in _BUILDERS:
        return False
    behind = {action.kind for action in row.command.actions if action.behind}
    if behind & {"install", "install-published", "environment"}:
        return False
    before = (other for other in page[: page.index(row)] if other.section == row.section)
    return "build" in behind or any(other.is_for("build", "configure") for other in before)


def _does_it_again(row: DraftRow, chosen: list[DraftRow]) -> bool:
    """Once a section has set a part up, another section's way of doing so is not needed. One environment will do."""
    done = [other for other in chosen if other.part == row.part and other.ecosystem == row.ecosystem]
    if row.is_for("environment") and any(other.is_for("environment") and other.block != row.block for other in done):
        return True
    elsewhere = [other for other in done if other.section != row.section]
    return row.is_for("environment", "configure") and any(other.purposes & row.purposes for other in elsewhere)


def take_what_belongs_with(page: list[DraftRow], steps: list[DraftRow]) -> None:
    """Keeps blocks and numbered lists whole, and takes the preparations and tools that `steps` need."""
    for sequence in grouped(still_in(page), lambda row: row.sequence):
        if taken(sequence):
            _keep_whole(sequence, steps)
    for section in grouped(still_in(page), lambda row: row.section):
        _take_preparations(section, steps)
    for row in still_in(page):
        if row.is_for("install-published") and _brings_a_program_for(row, taken(page) + steps):
            row.take("It installs a tool that a later step uses.")


def _keep_whole(sequence: list[DraftRow], steps: list[DraftRow]) -> None:
    last = sequence.index(taken(sequence)[-1])
    is_a_menu = _is_a_menu(sequence)
    for index, row in enumerate(sequence):
        if not row.is_open or cues.is_remarked_as_optional(row) or earlier_form(row, steps + taken(sequence)):
            continue
        if stays_up(row) or _installs_what_was_built(row, sequence):
            continue
        if row.purposes & CHECKS:
            is_one_of_many = is_a_menu and row.is_for("test", "build", "format")
            is_one_of_many |= row.is_for("test") and sum(other.is_for("test") for other in sequence) >= _MENU_TESTS
            is_wanted = not (is_special(row) or is_one_of_many or _is_done_on_another_page(row, steps))
        elif row.is_for("prepare") or row.purposes & SETS_UP:
            is_wanted = index < last and (not is_a_menu or row.is_for("prepare")) and not _is_installed(row, steps)
        else:
            is_wanted = (
                not is_a_menu and not _is_a_list_of_orders(row) and (index < last or row.command.context.in_block)
            )
        if is_wanted:
            row.take("It is part of a block or list that is followed whole.")


def _is_installed(row: DraftRow, steps: list[DraftRow]) -> bool:
    """A Node.js project has one set of dependencies, whichever page's command installs it."""
    others = (step for step in steps if step.page != row.page and step.part == row.part and step.ecosystem == "node")
    return row.ecosystem == "node" and row.is_for("install") and any(step.is_for("install") for step in others)


def _is_done_on_another_page(row: DraftRow, steps: list[DraftRow]) -> bool:
    others = (step for step in steps if step.page != row.page and step.part == row.part)
    return any(step.purposes & row.purposes & {"test", "build"} for step in others)


def _is_a_menu(sequence: list[DraftRow]) -> bool:
    """A long block of remarked commands with no set-up among them lists what can be done, and is no sequence."""
    remarked = sum(bool(row.remark) for row in sequence)
    tasks = [row for row in sequence if not row.purposes & SETS_UP and not row.is_for("prepare")]
    return len(tasks) >= _MENU_ROWS and remarked * 2 > len(sequence)


def _take_preparations(section: list[DraftRow], of_all_pages: list[DraftRow]) -> None:
    """Before a section's last step, the blocks that only prepare. After a server, the requests to it."""
    steps = taken(section)
    if not steps:
        return
    for block in grouped(section[: section.index(steps[-1])], lambda row: row.block):
        is_another_environment = any(row.is_for("environment") and _does_it_again(row, steps) for row in block)
        if all(row.is_for("prepare", "install-published", "install-toolchain", *SETS_UP) for row in block):
            for row in block:
                is_done = (
                    is_another_environment
                    or earlier_form(row, of_all_pages + steps)
                    or _is_installed(row, of_all_pages)
                )
                is_extra = cues.is_an_aside(row) or _is_a_slow_extra(row) or _is_for_a_side_job(row, section)
                is_extra = is_extra or _installs_what_was_built(row, section)
                if not (is_done or is_extra):
                    row.take("It prepares for the steps after it.")
    server = next((row for row in steps if row.is_for("serve")), None)
    if server is None:
        return
    for row in section[section.index(server) :]:
        if row.is_for("fetch") and ("localhost" in row.command.text or "127.0.0.1" in row.command.text):
            row.take("It tries the server.")


def _is_a_slow_extra(row: DraftRow) -> bool:
    """These tools are compiled, so one is installed only for a step that uses it."""
    return row.is_for("install-published") and row.ecosystem in ("rust", "go")


def _brings_a_program_for(install: DraftRow, steps: list[DraftRow]) -> bool:
    packages = install.command.packages()
    programs = {program for step in steps for program in (*step.command.screening.programs, *step.words[:1])}
    programs |= {"-".join(step.words[:2]) for step in steps}  # `cargo nextest` is cargo-nextest.
    is_brought_already = any(step.words == install.words for step in steps)
    return not is_brought_already and any(gives(package, program) for package in packages for program in programs)


def in_running_order(pages: list[list[DraftRow]]) -> list[DraftRow]:
    """The doc's order, page by page, except that set-up comes first."""
    rows = [row for page in pages for row in page]
    steps = taken(rows)
    first_use = next((row for row in steps if row.is_for("serve", "run", *CHECKS)), None)
    if first_use is None:
        return rows
    start = rows.index(first_use)
    has_set_up = first_use.command.does("install") or any(
        row.purposes & INSTALLS for row in steps[: steps.index(first_use)]
    )
    late = [row for row in taken(rows[start:]) if _is_needed_sooner(row, first_use, has_set_up=has_set_up)]
    return [*rows[:start], *late, *(row for row in rows[start:] if row not in late)]


def _is_needed_sooner(row: DraftRow, first_use: DraftRow, *, has_set_up: bool) -> bool:
    if row.sequence == first_use.sequence and not _is_a_list_of_orders(row):
        return False
    if row.purposes & CHECKS:
        return False
    if row.is_for("install-published"):
        return _brings_a_program_for(row, [first_use])
    return not has_set_up and bool(row.purposes & (INSTALLS | {"environment", "activate"}))


def _is_a_list_of_orders(row: DraftRow) -> bool:
    return not row.command.context.in_block and not any(item.is_numbered for item in row.passage.items)

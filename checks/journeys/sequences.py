"""Takes what belongs with the chosen steps: the rest of their blocks and lists, their preparations and tools."""

from checks.journeys import cues
from checks.journeys.drafts import DraftRow, grouped, still_in, taken
from checks.journeys.purposes import CHECKS, SETS_UP
from checks.journeys.set_up import does_it_again, installs_what_was_built, is_for_a_side_job
from checks.journeys.tutorials.servers import stays_up
from checks.journeys.variants import earlier_form, is_special
from checks.project.names import gives
from checks.tools.lookups import TASK_RUNNERS

_MENU_ROWS, _MENU_TESTS = 5, 3


def take_what_belongs_with(page: list[DraftRow], steps: list[DraftRow]) -> None:
    """Keeps blocks and numbered lists whole, and takes the preparations and tools that `steps` need."""
    for sequence in grouped(still_in(page), lambda row: row.sequence):
        if taken(sequence):
            _keep_whole(sequence, steps)
    for section in grouped(still_in(page), lambda row: row.section):
        _take_preparations(section, steps)
    for row in still_in(page):
        if row.is_for("install-published") and brings_a_program_for(row, taken(page) + steps):
            row.take("It installs a tool that a later step uses.")


def _keep_whole(sequence: list[DraftRow], steps: list[DraftRow]) -> None:
    first, last = sequence.index(taken(sequence)[0]), sequence.index(taken(sequence)[-1])
    is_a_menu = _is_a_menu(sequence)
    has_only_remarked_tasks = all(row.tool in TASK_RUNNERS and " # " in row.command.text for row in sequence)
    for index, row in enumerate(sequence):
        if not row.is_open or cues.is_remarked_as_optional(row) or earlier_form(row, steps + taken(sequence)):
            continue
        if stays_up(row) or installs_what_was_built(row, sequence):
            continue
        if row.purposes & CHECKS:
            is_one_of_many = is_a_menu and row.is_for("test", "build", "format")
            is_one_of_many |= row.is_for("test") and sum(other.is_for("test") for other in sequence) >= _MENU_TESTS
            is_wanted = not (is_special(row) or is_one_of_many or _is_done_on_another_page(row, steps))
        elif row.is_for("prepare") or row.purposes & SETS_UP:
            is_wanted = index < last and (not is_a_menu or row.is_for("prepare")) and not _is_installed(row, steps)
        else:
            is_between = first < index < last
            is_a_choice = is_a_menu or row.is_in_running_text or (has_only_remarked_tasks and not is_between)
            is_wanted = not is_a_choice and (index < last or row.command.context.in_block)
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
        is_another_environment = any(row.is_for("environment") and does_it_again(row, steps) for row in block)
        if all(row.is_for("prepare", "install-published", "install-toolchain", *SETS_UP) for row in block):
            for row in block:
                is_done = (
                    is_another_environment
                    or earlier_form(row, of_all_pages + steps)
                    or _is_installed(row, of_all_pages)
                )
                is_extra = cues.is_an_aside(row) or _is_a_slow_extra(row) or is_for_a_side_job(row, section)
                is_extra = is_extra or installs_what_was_built(row, section)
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


def brings_a_program_for(install: DraftRow, steps: list[DraftRow]) -> bool:
    packages = install.command.packages()
    programs = {program for step in steps for program in (*step.command.screening.programs, *step.words[:1])}
    programs |= {"-".join(step.words[:2]) for step in steps}  # `cargo nextest` is cargo-nextest.
    is_brought_already = any(step.words == install.words for step in steps)
    return not is_brought_already and any(gives(package, program) for package in packages for program in programs)

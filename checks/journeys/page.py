"""The journey of someone who follows a page from top to bottom."""

import re
from itertools import pairwise

from checks.journeys.alternatives import take_one_way
from checks.journeys.clones import place_the_checkout
from checks.journeys.dependents import leave_out_dependents
from checks.journeys.drafts import DraftRow, still_in
from checks.journeys.exclusions import leave_out_what_cannot_run, leave_out_what_is_for_others
from checks.journeys.layout import Layout
from checks.journeys.library import Library
from checks.journeys.paths import folders_made, moves
from checks.journeys.places import find_places
from checks.journeys.purposes import INSTALLS, SETS_UP
from checks.journeys.tutorials.managers import keep_to_one_manager
from checks.journeys.variants import leave_out_narrowed_tests, leave_out_repeats


def choose_among(rows: list[DraftRow], library: Library, *, is_named: bool = False) -> None:
    """Leaves out what a reader would pass over. Sections that somebody named are followed whatever their headings."""
    if not rows:
        return
    leave_out_what_cannot_run(rows, library)
    if not is_named:
        leave_out_what_is_for_others(rows)
    for row in rows:
        if row.is_for("clone"):
            row.leave_out("It sets up another repository.")
        elif row.words[:1] == ("easy_install",) and any(other.tool == "pip" for other in rows):
            row.leave_out("Python no longer comes with it, and the page also gives pip's way.")
        elif "uninstall" in row.words:
            row.leave_out("It undoes the install.")
    if any(row.is_for("install", "install-self") for row in rows) or not any(row.command.context.shown for row in rows):
        leave_out_narrowed_tests(rows)
    if begins := _begins_the_readers_project(rows, library):  # To which the lock files say nothing.
        keep_to_one_manager(rows)
        take_one_way(rows, [begins.tool], among_tools=False)
    else:
        take_one_way(rows, library.favoured_tools(rows[0].page))
    _take_one_release(rows, library)
    leave_out_dependents(rows, library)
    _skip_the_way_to_their_projects(rows)


def _skip_the_way_to_their_projects(rows: list[DraftRow]) -> None:
    """`cd ~/code`, before a new project is made, stands for wherever a reader keeps theirs."""
    steps = still_in(rows)
    for index, (row, following) in enumerate(pairwise(steps)):
        folder = re.fullmatch(r"cd (?:~|\$HOME)/([\w-]+)/?", row.command.text.strip())
        begins_a_project = following.is_for("scaffold") or bool(folders_made(following))
        if folder and begins_a_project and not any(folder[1] in other.command.text for other in steps[:index]):
            row.leave_out("It goes to wherever the reader keeps their projects.")


def _begins_the_readers_project(rows: list[DraftRow], library: Library) -> DraftRow | None:
    """The first row of a user's guide that installs the product or makes a project."""
    if not library.is_a_users_guide(rows[0].page):
        return None
    return next((row for row in still_in(rows) if row.is_for("scaffold") or library.installs_the_release(row)), None)


def walk(rows: list[DraftRow], library: Library, layout: Layout, reason: str, start: str = "") -> None:
    """Takes each row that is still open, in the folder where its reader would be."""
    place_the_checkout(rows, layout)
    find_places(rows, layout, library, start=start, carries=True)
    leave_out_repeats(rows)
    for row in rows:
        row.take(reason)


def with_the_install_first(rows: list[DraftRow], library: Library) -> list[DraftRow]:
    """Many a README shows the product off before it says how to get it."""
    steps = still_in(rows)
    install = next(
        (row for row in steps if row.is_for("install-published") and library.installs_the_release(row)), None
    )
    if install is None:
        return rows
    earlier = steps[: steps.index(install)]
    first_use = next((row for row in earlier if not makes_room(row) and not row.is_for("inspect", "fetch")), None)
    if first_use is None or any(row.is_for("scaffold", *INSTALLS) for row in earlier):
        return rows
    if any(map(folders_made, earlier)) and any(row.is_for("install-published") for row in earlier):
        return rows  # The page builds a project up, and adds the product when it is needed.
    start = rows.index(first_use)
    section = [row for row in rows[start:] if row.section == install.section]
    moved = [row for row in section if makes_room(row) or row.block == install.block != first_use.block]
    return [*rows[:start], *moved, *(row for row in rows[start:] if row not in moved)]


def makes_room(row: DraftRow) -> bool:
    """Whether it installs, or gets a place or an environment ready for that."""
    return row.is_for("install-published", "install-toolchain", *SETS_UP) or bool(moves(row) or folders_made(row))


def installs_off_the_path(row: DraftRow) -> bool:
    """As `npm install widget` does, without `-g`."""
    if row.words[:2] in (("go", "get"), ("cargo", "add")):
        return True
    return row.ecosystem == "node" and {"-g", "--global", "global"}.isdisjoint(row.calls[0].args)


def lacks_a_project(install: DraftRow, rows: list[DraftRow]) -> bool:
    """It adds the product to a project, and its block makes none."""
    needs_one = install.tool in ("poetry", "pdm", "pipenv") or install.words[:2] in (
        ("uv", "add"),
        ("cargo", "add"),
        ("go", "get"),
    )
    return needs_one and not any(row.is_for("scaffold") for row in still_in(rows) if row.block == install.block)


def _take_one_release(rows: list[DraftRow], library: Library) -> None:
    """Of the ways to install the published package, the one from the project's own registry."""
    own = set(library.project.manifests().files.values())
    installs = [row for row in still_in(rows) if row.is_for("install-published") and library.installs_the_release(row)]
    if not installs:
        return

    wrappers = {wrapper.split()[0] for row in still_in(rows) for call in row.calls for wrapper in call.wrappers}

    def drawbacks(row: DraftRow) -> tuple[bool, ...]:
        block = [other for other in still_in(rows) if other.block == row.block]
        is_foreign = (
            row.ecosystem not in own,
            row.tool in ("conda", "mamba") or "binstall" in row.words,
            "://" in row.command.text,
        )
        is_run_through = row.tool == "pipenv" and row.tool in wrappers  # Which sees no other install.
        has_an_environment = any(other.is_for("activate") for other in block)
        is_in_passing = not row.command.context.in_block and any(
            other.words == row.words for other in installs if other.command.context.in_block
        )
        return (
            *is_foreign,
            "--pre" in row.words,
            not is_run_through,
            lacks_a_project(row, rows),
            not has_an_environment,
            is_in_passing,
        )

    chosen = min(installs, key=drawbacks)
    for_the_program = None
    if installs_off_the_path(chosen) and calls_the_program_by_name(rows, library):
        on_the_path = (row for row in installs if not installs_off_the_path(row))
        for_the_program = next((row for row in on_the_path if row.ecosystem == chosen.ecosystem), None)
    for row in installs:
        adds_extras = row.tool == chosen.tool and "[" in row.command.text and row.command.context.in_block
        adds_the_program = row is for_the_program
        if row is not chosen and not adds_extras and not adds_the_program:
            row.give_way_to(chosen)


def calls_the_program_by_name(rows: list[DraftRow], library: Library) -> bool:
    calls = (call for row in still_in(rows) for call in row.calls)
    return any(library.is_own_program(call.path) and not call.wrappers for call in calls)

"""The journey of someone who wants to try the product: one way to install it, then the examples."""

from checks.journeys.audiences import contributors_rows
from checks.journeys.drafts import DraftRow, still_in, taken
from checks.journeys.examples import leave_out_requests_to_nobody, leave_out_what_is_no_example, runs_the_product
from checks.journeys.layout import EMPTY_FOLDER, Layout
from checks.journeys.library import Library
from checks.journeys.page import (
    choose_among,
    installs_off_the_path,
    lacks_a_project,
    makes_room,
    walk,
    with_the_install_first,
)
from checks.journeys.paths import paths_named
from checks.journeys.purposes import SETS_UP


def use(library: Library, layout: Layout) -> list[DraftRow]:
    pages = library.users_pages
    if not pages:
        return []
    rows = _for_users(pages[0], library)
    install = [] if _installs(rows, library) else install_from(pages[1:], library, layout)
    on_the_path = [
        row for row in (*install, *rows) if not (library.installs_the_release(row) and installs_off_the_path(row))
    ]
    if not _installs(on_the_path, library):
        leave_out_what_lacks_the_product(rows, library)
    if any(library.installs_the_release(row) for row in still_in([*install, *rows])):
        leave_out_what_is_no_example(rows, library)
        _leave_out_what_leads_to_other_installs(rows, library)
        rows = with_the_install_first(rows, library)
    leave_out_requests_to_nobody(rows, library)
    walk(rows, library, layout, "It is one of the doc's steps for a new user.", start=left_in(install))
    _leave_out_work_on_the_readers_project(rows, library)
    return [*install, *rows]


def _leave_out_what_leads_to_other_installs(rows: list[DraftRow], library: Library) -> None:
    install = next((row for row in still_in(rows) if library.installs_the_release(row)), None)
    if install is None:
        return
    for row in still_in(rows[: rows.index(install)]):
        if row.section == install.section and row.block != install.block and not makes_room(row):
            row.leave_out("It belongs with another way to install the product.")


def _leave_out_work_on_the_readers_project(rows: list[DraftRow], library: Library) -> None:
    """`make test` in an empty folder is about a project that the reader is assumed to have."""
    for row in taken(rows):
        if row.is_for("scaffold"):
            return
        needs_a_project = row.ecosystem == "tasks" or (row.tool and row.is_for("install", "build", "test", "lint"))
        if needs_a_project and row.place.startswith(EMPTY_FOLDER) and not runs_the_product(row, library):
            row.leave_out("It works on a project that only the reader has.")


def install_from(pages: list[str], library: Library, layout: Layout, *, on_the_path: bool = False) -> list[DraftRow]:
    """The section of the first of `pages` that installs the product, for a page that takes that for granted."""
    found = _install_among(pages, library, on_the_path=on_the_path)
    if found is None:
        return []
    install, rows = found
    section = [row for row in rows if row.section == install.section]
    for row in section[section.index(install) + 1 :]:
        if not row.is_for("install-published", *SETS_UP):
            row.leave_out("Only the install is taken from this page.")
    if not any(row.is_for("environment") for row in still_in(section)):
        for row in section:
            if row.is_for("activate"):
                row.leave_out("Its environment is made in another section, and the run has one of its own.")
    walk(section, library, layout, "It installs the product, which the next page takes for granted.")
    return section


def _install_among(pages: list[str], library: Library, *, on_the_path: bool) -> tuple[DraftRow, list[DraftRow]] | None:
    """With the rows of its page. One that needs a project which it doesn't make is the last resort."""
    last_resort = None
    for path in pages:
        rows = _for_users(path, library)
        install = next((row for row in still_in(rows) if _installs([row], library)), None)
        if install is None or (on_the_path and installs_off_the_path(install)):
            continue
        if not lacks_a_project(install, rows):
            return install, rows
        last_resort = last_resort or (install, rows)
    return last_resort


def left_in(rows: list[DraftRow]) -> str:
    return taken(rows)[-1].next_place if taken(rows) else ""


def _for_users(path: str, library: Library) -> list[DraftRow]:
    """Without the contributors' sections, unless building from source is the only way to get the product."""
    rows = library.rows(path)
    choose_among(rows, library)
    theirs = contributors_rows(rows, library)
    is_published = any(library.installs_the_release(row) for row in still_in(rows))
    for row in rows:
        if row in theirs and (is_published or row.is_for("test", "lint", "format", "docs", "benchmark", "clean")):
            row.leave_out("It is for contributors.")
        elif is_published and row.is_for("build") and _names_the_checkouts_files(row, library):
            row.leave_out("It builds the checkout, and this reader has the published release.")
        elif is_published and not row.command.context.in_block and not _is_a_step(row, library):
            row.leave_out("The text mentions it in passing.")
    return rows


def _names_the_checkouts_files(row: DraftRow, library: Library) -> bool:
    return any(path.removeprefix("./") in library.tree.folders for path in paths_named(row))


def _is_a_step(order: DraftRow, library: Library) -> bool:
    return order.is_numbered or library.installs_the_release(order)


def _installs(rows: list[DraftRow], library: Library) -> bool:
    return any(
        library.installs_the_release(row) or row.is_for("install-self") or row.words[-2:] == ("make", "install")
        for row in still_in(rows)
    )


def leave_out_what_lacks_the_product(rows: list[DraftRow], library: Library) -> None:
    for row in still_in(rows):
        for call in row.called:
            if not call.is_local and not call.call.wrappers and library.is_own_program(call.program):
                row.leave_out(f"None of the doc's ways to install `{call.program}` can run here.")

"""The journey of one page, and those that the settings file names."""

import re
from itertools import takewhile

from checks.journeys.drafts import DraftRow, still_in, taken
from checks.journeys.guides import contributors_pages, install_pages_for
from checks.journeys.layout import EMPTY_FOLDER, Layout
from checks.journeys.library import Library
from checks.journeys.page import (
    calls_the_program_by_name,
    choose_among,
    installs_off_the_path,
    walk,
    with_the_install_first,
)
from checks.journeys.paths import moves, paths_named
from checks.journeys.places import find_places
from checks.journeys.purposes import INSTALLS
from checks.journeys.set_up import set_up_rows
from checks.journeys.tutorials.manifests import is_a_manifest
from checks.journeys.use import install_from, leave_out_what_lacks_the_product, left_in
from checks.project.settings_file import SettingsFile
from checks.tools.lookups import FETCHING_WRAPPERS


def follow_a_page(path: str, library: Library, layout: Layout) -> list[DraftRow]:
    """A page that takes an install for granted gets it from the docs that have it."""
    rows = library.rows(path)
    choose_among(rows, library)
    is_a_users = _is_a_users(path, rows, library)
    borrowed: list[DraftRow] = []
    if not _sets_itself_up(rows, library):
        if is_a_users:
            borrowed = install_from(install_pages_for(path, library), library, layout)
        elif path != library.readme:
            borrowed = _set_up_for(rows, library, layout)
    elif is_a_users and _lacks_the_program(rows, library):
        borrowed = install_from(install_pages_for(path, library), library, layout, on_the_path=True)
    rows = with_the_install_first(rows, library)
    may_provide_it = any(row.is_for("build", "prepare", "activate") for row in still_in(rows))
    if is_a_users and not (borrowed or may_provide_it or _sets_itself_up(rows, library)):
        leave_out_what_lacks_the_product(rows, library)
    start = left_in(borrowed) if is_a_users else ""
    if is_a_users and not borrowed and _starts_without_the_checkout(rows, library):
        start = EMPTY_FOLDER
    walk(rows, library, layout, "It is the page's next step.", start)
    return [*borrowed, *rows]


def _lacks_the_program(rows: list[DraftRow], library: Library) -> bool:
    """It calls the product's program, and installs at most the library."""
    steps = still_in(rows)
    installs = [row for row in steps if library.installs_the_release(row)]
    may_provide_it = any(row.is_for(*INSTALLS) for row in steps) or not all(map(installs_off_the_path, installs))
    return calls_the_program_by_name(rows, library) and not may_provide_it


def _starts_without_the_checkout(rows: list[DraftRow], library: Library) -> bool:
    """`npx widget` needs no install. Nor does a first file, on a page that goes on to make a project of it."""
    steps = still_in(rows)
    if steps and steps[0].command.context.files_shown and any(row.is_for("scaffold") for row in steps):
        return True
    if steps and steps[0].is_for(*INSTALLS) and any(map(is_a_manifest, steps[0].command.context.files_shown)):
        return True  # It installs the project that the page has just given.
    first = [row for row in steps if not _only_makes_a_place(row, library)][:1]
    if any(row.is_for("install-published") and installs_off_the_path(row) for row in first):
        return True  # It would add to the checkout's own dependencies.
    actions = (action for row in first for action in row.command.own_actions)
    return any(action.tool in FETCHING_WRAPPERS and library.is_own_program(action.program) for action in actions)


def _only_makes_a_place(row: DraftRow, library: Library) -> bool:
    """A `mkdir`, or a `cd` to no folder of the checkout."""
    return row.purposes == {"prepare"} and library.tree.folders.isdisjoint(moves(row))


def _sets_itself_up(rows: list[DraftRow], library: Library) -> bool:
    """What follows `widget new shop` sets that project up, and not the product."""
    steps = still_in(rows)
    before_any_use = takewhile(lambda row: not calls_the_program_by_name([row], library), steps)
    has_set_up = any(row.is_for("scaffold", *INSTALLS) for row in before_any_use)
    return not steps or has_set_up or any(map(library.installs_the_release, steps))


def _is_a_users(path: str, rows: list[DraftRow], library: Library) -> bool:
    if path == library.readme:  # It is, if it starts by running the product, or a program that the reader writes.
        return any(_tries_the_product(row, library) for row in still_in(rows)[:1])
    return library.kinds.get(path) in ("site", "other", "install")


def _tries_the_product(row: DraftRow, library: Library) -> bool:
    context = row.command.context
    follows_its_code = context.code_above and not any(map(library.tree.has, paths_named(row)))
    runs_a_shown_file = row.is_for("run") and (follows_its_code or not set(context.files_shown).isdisjoint(row.words))
    return bool(runs_a_shown_file) or any(library.is_own_program(call.path) for call in row.calls)


def _set_up_for(rows: list[DraftRow], library: Library, layout: Layout) -> list[DraftRow]:
    path = rows[0].page
    ecosystems = {row.ecosystem for row in still_in(rows)}
    for page in contributors_pages(library):
        others = library.rows(page) if page != path else []
        choose_among(others, library)
        find_places([row for row in others if not library.installs_the_release(row)], layout, library, carries=False)
        steps = set_up_rows(others)
        if any(row.purposes & INSTALLS and row.ecosystem in ecosystems for row in steps):
            for row in steps:
                row.take("It sets up the checkout, which the next page takes for granted.")
            return steps
    return []


def follow_the_settings(name: str, settings: SettingsFile, library: Library, layout: Layout) -> list[DraftRow]:
    rows: list[DraftRow] = []
    for entry in settings.journeys[name].follow:
        path, _, anchor = entry.partition("#")
        if not library.tree.resolve(path):
            raise settings.error(path, f"this repository has no `{path}`.", name, library.kinds)
        part = library.rows(path)
        if anchor:
            anchors = {_anchor(passage.section.heading) for passage in library.pages.read(path).passages}
            part = [row for row in part if _anchor(anchor) in _anchors(row)]
            if not part:
                problem = f"`{entry}` names no section that has commands."
                raise settings.error(entry, problem, name, [f"{path}#{one}" for one in sorted(anchors)])
        followed = {row.command.id for row in rows}
        part = [row for row in part if row.command.id not in followed]
        leave_out_what_is_skipped(part, settings.journeys[name].skip)
        choose_among(part, library, is_named=bool(anchor))
        is_outside = taken(rows) and layout.in_checkout(left_in(rows)) is None
        walk(part, library, layout, f"The settings file follows {entry}.", left_in(rows) if is_outside else "")
        rows += part
    return rows


def leave_out_what_is_skipped(rows: list[DraftRow], skip: tuple[str, ...]) -> None:
    for row in rows:
        if not _names_of(row).isdisjoint(skip) and row.command.can_be_ticked:
            row.skip, row.reason = "excluded", "The settings file skips it."


def refuse_unknown_skips(name: str, settings: SettingsFile, rows: list[DraftRow]) -> None:
    """Raises `CountersignError`."""
    known = {one for row in rows for one in _names_of(row)}
    for entry in settings.journeys[name].skip:
        if entry not in known:
            raise settings.error(entry, f"`{entry}` names no row of `{name}`.", name, sorted(known))


def _names_of(row: DraftRow) -> set[str]:
    """Its text, its id, and each section that holds it."""
    command = row.command
    sections = {spelling for anchor in _anchors(row) for spelling in (f"{row.page}#{anchor}", f"#{anchor}")}
    return {command.text, row.code, command.id, row.page, *sections, *command.context.headings}


def _anchors(row: DraftRow) -> set[str]:
    return {_anchor(heading) for heading in (*row.command.context.headings, row.command.heading) if heading}


def _anchor(heading: str) -> str:
    """As git hosts make it."""
    return re.sub(r"[^\w -]", "", heading.lower()).strip().replace(" ", "-")

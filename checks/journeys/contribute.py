"""The journey of someone who wants to work on the checkout: set it up, build, test, lint, and start the app."""

from collections import defaultdict

from checks.journeys import cues
from checks.journeys.alternatives import take_one_way
from checks.journeys.audiences import contributors_rows
from checks.journeys.checking import Page, plain_rows, take_the_checks
from checks.journeys.clones import place_the_checkout, take_any_project_for_the_checkout
from checks.journeys.dependents import leave_out_dependents
from checks.journeys.drafts import DraftRow, still_in, taken
from checks.journeys.exclusions import leave_out_what_cannot_run, leave_out_what_is_for_others
from checks.journeys.guides import contributors_pages, further_pages
from checks.journeys.layout import Layout
from checks.journeys.library import Library
from checks.journeys.ordering import in_running_order
from checks.journeys.places import find_places
from checks.journeys.purposes import CHECKS, FETCH_AS_THEY_BUILD, INSTALLS
from checks.journeys.sequences import take_what_belongs_with
from checks.journeys.set_up import leave_out_set_up_for_nothing, set_up_rows
from checks.journeys.stated import take_the_docs_word
from checks.journeys.tutorials.servers import only_watches
from checks.journeys.variants import earlier_form, leave_out_narrowed_tests, leave_out_what_a_block_gives_in_full
from checks.model.actions import ActionKind

_NOT_FOR_A_CONTRIBUTOR: dict[ActionKind, str] = {
    "benchmark": "It is a benchmark.",
    "docs": "It builds the docs.",
    "clean": "It cleans up.",
    "scaffold": "It makes another project.",
    "clone": "It sets up another repository.",
    "help": "It only asks for help.",
}


def contribute(library: Library, layout: Layout) -> list[DraftRow]:
    layouts: dict[str, Layout] = defaultdict(lambda: Layout(layout.project, layout.repo))  # Each page has its own.
    guides = contributors_pages(library)
    pages = [_read(path, is_all_theirs, library, layouts[path]) for path, is_all_theirs in guides.items()]
    if not any(row.is_for("test") for page in pages for row in still_in(page)):
        further = (_read(path, True, library, layouts[path]) for path in further_pages(library) if path not in guides)
        pages += [page for page in further if any(row.purposes & (CHECKS | INSTALLS) for row in still_in(page))]
    home = _page_to_set_up_from(pages, library)
    pages.sort(key=lambda page: page is not home)
    set_up = set_up_rows(home)
    for row in set_up:
        row.take("It sets up this checkout.")
    take_the_checks(pages)
    leave_out_set_up_for_nothing(set_up, pages)
    pages = [page for page in pages if taken(page)] or [page for page in pages if page][:1]  # To say why not.
    for page in pages:
        take_what_belongs_with(page, [row for other in pages for row in taken(other)])
    steps = [row for page in pages for row in taken(page)]
    for row in (row for page in pages for row in page if row.is_open):
        if reason := _why_not(row, steps):
            row.leave_out(reason)
        else:
            row.leave_out("Nothing says that a contributor needs it.", "found")
    _share_one_disk(pages, layouts, layout)
    return in_running_order(pages)


def _share_one_disk(pages: list[Page], layouts: dict[str, Layout], shared: Layout) -> None:
    """The checkout lies where the first of the pages that are followed puts it."""
    shared.clone_at = next(filter(None, (layouts[page[0].page].clone_at for page in pages)), "")
    for page in pages:
        own = layouts[page[0].page]
        shared.made.update(shared.translated(place, own) for place in own.made)
        for row in page:
            row.place, row.next_place = shared.translated(row.place, own), shared.translated(row.next_place, own)


def _read(path: str, is_all_theirs: bool, library: Library, layout: Layout) -> Page:
    rows = library.rows(path)
    take_the_docs_word(rows)
    theirs = set(rows) if is_all_theirs else contributors_rows(rows, library)
    if is_all_theirs:
        take_any_project_for_the_checkout(rows)
    leave_out_what_cannot_run(rows, library)
    leave_out_what_is_for_others(rows)
    for row in rows:
        if _adds_extras_to_the_checkout(row, rows):
            continue
        if library.installs_the_release(row):
            row.leave_out("It installs the published release, and a contributor works on the checkout.")
        elif row not in theirs:
            row.leave_out("It is for the project's users.")
        elif only_watches(row):
            row.leave_out("It watches or waits, and never listens.", "hint")
        elif row.purposes <= _NOT_FOR_A_CONTRIBUTOR.keys() and row.purposes:
            row.leave_out(_NOT_FOR_A_CONTRIBUTOR[min(row.purposes)])
    leave_out_narrowed_tests(rows)
    leave_out_what_a_block_gives_in_full(rows)
    take_one_way(rows, library.favoured_tools(path))
    leave_out_dependents(rows, library)
    place_the_checkout(rows, layout)
    find_places(rows, layout, library, carries=False)
    return rows


def _adds_extras_to_the_checkout(row: DraftRow, rows: Page) -> bool:
    """Once the checkout is installed, `pip install widget[test]` before its tests fetches only what they need."""
    if row.ecosystem != "python" or not row.is_for("install-published") or "[" not in row.code:
        return False
    index = rows.index(row)
    is_for_tests = any(other.block == row.block and other.is_for("test") for other in rows[index:])
    return is_for_tests and any(other.is_for("install-self") for other in still_in(rows[:index]))


def _page_to_set_up_from(pages: list[Page], library: Library) -> Page:
    """The first that installs the dependencies on its main path, else one that tests, else one that installs at all."""

    def merit(page: Page) -> tuple[bool, ...]:
        installs = [row for row in still_in(page) if row.purposes & INSTALLS or row.is_for("configure")]
        installs = [row for row in installs if row.ecosystem not in FETCH_AS_THEY_BUILD]
        installs_on_its_path, tests = not all(map(cues.is_an_aside, installs)), bool(plain_rows(page, "test"))
        is_a_whole_guide = installs_on_its_path and tests and library.kinds.get(page[0].page) == "contributing"
        return is_a_whole_guide, installs_on_its_path, tests and not installs, bool(installs)

    return max(pages, key=merit, default=[])


def _why_not(row: DraftRow, steps: list[DraftRow]) -> str:
    if other := earlier_form(row, steps):
        return f"It repeats {other.command.source}."
    if cues.is_an_aside(row):
        return "The doc gives it for a side job or a special case."
    alike = next((step for step in steps if step.purposes & row.purposes - {"prepare", "unknown", "run"}), None)
    return f"{alike.command.source} already does this kind of work." if alike else ""

"""From a draft to a journey's rows: where the shell moves, and what each row's risk is there."""

from dataclasses import replace

from checks.journeys.checked import with_what_each_exercises
from checks.journeys.drafts import DraftRow, taken
from checks.journeys.layout import EMPTY_FOLDER, Layout
from checks.journeys.library import Library
from checks.journeys.paths import moves
from checks.model.rows import Row
from checks.screen.screening import screen
from checks.tools.classifying import classify


def finished_rows(draft: list[DraftRow], library: Library, layout: Layout) -> tuple[Row, ...]:
    rows = _with_moves(draft, layout)
    if not _is_as_first_screened(draft, library, layout):
        rows = _screened(rows, library)
    outside = {row.command.id for row in draft if row.place.startswith(EMPTY_FOLDER)}
    return with_what_each_exercises(rows, library.project, library.repo, outside)


def _with_moves(draft: list[DraftRow], layout: Layout) -> list[Row]:
    rows = []
    shell_is_in = None
    for row in draft:
        folder = None
        if row.is_taken:
            if row.place != shell_is_in:
                folder = layout.as_folder(row.place)
            shell_is_in = row.next_place
        rows.append(Row(row.command, row.skip, folder=folder, reason=row.reason, step=row.step, warnings=row.warnings))
    return rows


def _is_as_first_screened(draft: list[DraftRow], library: Library, layout: Layout) -> bool:
    """Whether it is one page in its own order, with no `cd`, followed from where the page begins."""
    pages = {row.page for row in draft}
    if len(pages) != 1 or any(moves(row) for row in draft if not row.command.leaves_in):
        return False
    home = layout.resolve(layout.root, library.home_of(pages.pop()))
    is_in_order = draft == sorted(draft, key=lambda row: row.block)
    return is_in_order and all(row.place == home for row in taken(draft))


def _screened(rows: list[Row], library: Library) -> list[Row]:
    """Again, since what a command would execute depends on its folder and on the rows before it."""
    placed = [replace(row.command, starts_in=row.folder) for row in rows]
    screened = []
    for row, command in zip(rows, classify(screen(placed, library.tree, resets_at_headings=False)), strict=True):
        row = replace(row, command=replace(command, starts_in=None))
        if command.risk == "denied":
            row = replace(row, skip="denylisted", reason=f"It is denylisted ({command.screening.rule}).")
        elif command.blocked:
            row = replace(row, skip="unscreened", reason=command.blocked)
        screened.append(row)
    return screened

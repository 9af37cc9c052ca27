"""The order in which a contributor's steps run."""

from checks.journeys.drafts import DraftRow, taken
from checks.journeys.purposes import CHECKS, INSTALLS
from checks.journeys.sequences import brings_a_program_for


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
    if row.sequence == first_use.sequence and not row.is_in_running_text:
        return False
    if row.purposes & CHECKS:
        return False
    if row.is_for("install-published"):
        return brings_a_program_for(row, [first_use])
    return not has_set_up and bool(row.purposes & (INSTALLS | {"environment", "activate"}))

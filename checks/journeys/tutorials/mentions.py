"""Commands that a page's sentences name, without telling the reader to type them."""

import re
from collections.abc import Sequence

from checks.journeys.drafts import DraftRow
from checks.text.rules import Rules

_NEAR_PASSAGES = 2
_SUMS_UP = Rules(r"(?:recap|summary|conclusion|wrapping up|going further|next steps|what.s next)\b", any_case=True)
_OFFERS = Rules(r"\b(?:can|could|may|might|if|when|also|instead|e\.g)\b", any_case=True)


def only_mentioned(row: DraftRow, steps: Sequence[DraftRow], rows: Sequence[DraftRow], *, is_a_users: bool) -> str:
    """The reason to leave it out, if there is one. `rows` holds the steps, and also what is left out."""
    if row.command.context.in_block or row.command.context.shown:
        return ""
    if announced := _announced_by(row, steps) or (_spelt_out_by(row, rows) if is_a_users else None):
        return f"The text only names it, and {announced.command.source} gives it in full."
    if not is_a_users:
        return ""  # A contributor's notes give their checks in lists and asides.
    if _SUMS_UP.start(row.command.heading):
        return "It is part of the page's summary."
    if _heads_an_entry(row) and not row.is_for("install-published"):
        return "It is an entry in a list of what the product can do."
    if re.search(rf"\([^()]*`{re.escape(row.command.text)}`", row.passage.text) or _is_only_offered(row, steps):
        return "The text mentions it in passing."
    return ""


def _announced_by(row: DraftRow, steps: Sequence[DraftRow]) -> DraftRow | None:
    """As "Use `cargo new`:" announces `cargo new hello`."""
    for other in steps:
        is_next = other.section == row.section and 0 < other.block[1] - row.block[1] <= _NEAR_PASSAGES
        is_in_full = other.words[: len(row.words)] == row.words and bool(
            row.words[1:] or other.purposes == row.purposes
        )
        if (is_next or row.is_for("scaffold")) and is_in_full and other.command.context.in_block:
            return other
    return None


def _spelt_out_by(row: DraftRow, rows: Sequence[DraftRow]) -> DraftRow | None:
    """As "Use the `env show` command:" leads to `widget env show`, whether or not that can run."""
    next_block = (row.page, row.block[1] + 1)
    below = (other for other in rows if other.block == next_block and other.command.context.in_block)
    within = re.compile(rf"(?<![\w./-]){re.escape(row.code)}(?![\w./-])")
    return next((other for other in below if other.section == row.section and within.search(other.code)), None)


def _is_only_offered(row: DraftRow, steps: Sequence[DraftRow]) -> bool:
    """One more thing that a program can do, on a page that gives that program's steps in blocks."""
    names_a_file = not set(row.command.context.files_shown).isdisjoint(row.words)
    if row.is_numbered or names_a_file or row.is_for("serve", "test", "install-published"):
        return False
    has_blocks = any(other.command.context.in_block and other.words[:1] == row.words[:1] for other in steps)
    return has_blocks and _OFFERS.occur_in(row.remark)


def _heads_an_entry(row: DraftRow) -> bool:
    items = row.passage.items
    is_in_a_plain_list = bool(items) and not items[-1].is_numbered
    return is_in_a_plain_list and row.passage.text.lstrip("`* ").startswith(row.command.text)

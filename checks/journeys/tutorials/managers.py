"""A guide may give each step for npm, Yarn, pnpm and Bun. Its reader keeps to one of them."""

from checks.journeys.drafts import DraftRow, grouped, still_in

_FAMILIES = {"npm": "npm", "npx": "npm", "yarn": "yarn", "pnpm": "pnpm", "pnpx": "pnpm", "bun": "bun", "bunx": "bun"}


def keep_to_one_manager(rows: list[DraftRow]) -> None:
    """The first that the page uses, unless that only installs another."""
    managed = [row for row in still_in(rows) if _family(row)]
    if not managed or not _FAMILIES.keys().isdisjoint(managed[0].words[1:]):
        return
    for section in grouped(managed, lambda row: row.section):
        own = [row for row in section if _family(row) == _family(managed[0])]
        for row in section:
            if own and row not in own:
                row.give_way_to(min(own, key=lambda other: abs(other.command.line - row.command.line)))


def _family(row: DraftRow) -> str:
    return _FAMILIES.get(row.command.text.partition(" ")[0], "")

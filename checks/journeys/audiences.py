"""Which sections of a page that speaks to everybody, such as a README, are about working on the checkout."""

from checks.journeys import cues
from checks.journeys.drafts import DraftRow, grouped
from checks.journeys.library import Library
from checks.journeys.paths import moves
from checks.journeys.purposes import SETS_UP


def contributors_rows(rows: list[DraftRow], library: Library) -> set[DraftRow]:
    """A project that publishes nothing has only contributors. Elsewhere a heading or a clone has to say so."""
    is_published = any(library.installs_the_release(row) or row.is_for("scaffold") for row in rows)
    theirs: set[DraftRow] = set()
    if is_published and rows[0].page not in library.front_pages and not any(row.command.leaves_in for row in rows):
        return theirs  # A users' guide, whose "Testing" is about their own tests.
    is_published = is_published or _only_shows_the_product_off(rows, library)
    for section in grouped(rows, lambda row: row.section):
        clone = next((index for index, row in enumerate(section) if row.command.leaves_in), None)
        works_here = any(_works_on_a_checkout(row, library) for row in section)
        if cues.is_under_a_contributors_heading(section[0]) or (works_here and not is_published):
            theirs.update(section)
        elif clone is not None:
            theirs.update(section[clone:])
        elif not is_published and theirs and any(row.is_for("serve", "lint", "configure") for row in section):
            theirs.update(section)
        else:
            theirs.update(row for row in section if cues.speaks_to_contributors(row.lead) and row.is_for("test"))
    if not any(row.is_for("scaffold") for row in rows):
        theirs.update(_set_up_under_any_heading(rows, theirs))
    return {row for row in theirs if not library.installs_the_release(row)}


def _only_shows_the_product_off(rows: list[DraftRow], library: Library) -> bool:
    """A plug-in's README runs `pytest`, sets nothing up, and leaves the install to another page."""
    if not any(row.is_for("test") for row in rows) or any(row.purposes & SETS_UP or row.tool for row in rows):
        return False
    return any(library.installs_the_release(row) for path in library.users_pages for row in library.rows(path))


def _works_on_a_checkout(row: DraftRow, library: Library) -> bool:
    """In a Rust project's README, `npm run build` is an example."""
    own = set(library.project.manifests().files.values())
    is_foreign = bool(own) and row.ecosystem in ("node", "rust", "go", "java") and row.ecosystem not in own
    is_a_mention = is_foreign and not row.command.context.in_block
    return row.is_for("install", "install-self", "test", "build", "migrate") and not is_a_mention


def _set_up_under_any_heading(rows: list[DraftRow], theirs: set[DraftRow]) -> list[DraftRow]:
    """Only a checkout has dependencies to install, once it is clear that the page also tests or builds one."""
    found: list[DraftRow] = []
    for section in grouped(rows, lambda row: row.section):
        is_checked = any(row.is_for("test", "build") for row in (*theirs, *section))
        is_elsewhere = cues.is_under_a_users_heading(section[0]) or any(map(moves, section))
        if is_checked and not is_elsewhere:
            installing = {row.block for row in section if row.is_for("install")}
            found += [row for row in section if row.block in installing]
    return found

"""The step that starts a project's app."""

from checks.journeys import cues
from checks.journeys.drafts import DraftRow, still_in, taken
from checks.journeys.variants import is_special
from checks.text.rules import Rules, names

_SIGNS_OF_A_SITE = ("docs", "html", "sphinx", "book", "hugo", "jekyll", "preview", "website", "playground", "/test/")
_ABOUT_RUNNING = Rules(
    r"run|start|serv|launch|dev|local|set ?up|install|usage|command|script|app|front.?end|back.?end", any_case=True
)
_DATABASES = names("postgres mysqld mariadbd redis-server mongod memcached")


def server_among(rows: list[DraftRow]) -> DraftRow | None:
    """Beside other checks, only one that surely listens: a library's `npm run dev` is more often a compiler."""
    servers = [row for row in still_in(rows) if _may_be_the_app(row) and not _serves_a_side_job(row, rows)]
    if any(row.is_for("test", "lint", "build") for row in taken(rows)):
        beside_a_step = {row.sequence for row in taken(rows)}
        servers = [row for row in servers if row.sequence in beside_a_step or not cues.is_an_aside(row)]
        servers = [row for row in servers if _surely_listens(row) and _is_on_the_way(row, taken(rows))]
    return min(servers, key=lambda row: (cues.is_an_aside(row), not _surely_listens(row)), default=None)


def _may_be_the_app(row: DraftRow) -> bool:
    is_a_lasting_script = row.is_for("run") and "long-running" in row.command.hints
    return (row.is_for("serve") or is_a_lasting_script) and _DATABASES.isdisjoint(row.words[:1])


def _is_on_the_way(server: DraftRow, steps: list[DraftRow]) -> bool:
    headings = server.command.context.headings
    is_beside_a_step = any(step.section == server.section for step in steps)
    return is_beside_a_step or not headings or any(map(_ABOUT_RUNNING.occur_in, headings))


def _surely_listens(row: DraftRow) -> bool:
    runs_a_program = row.words[-1:] == ("start",) and row.command.does("run")
    is_said_to = cues.speaks_of_a_server(row) or runs_a_program
    return row.starts_a_server or (is_said_to and not row.command.does("watch", "test"))


def _serves_a_side_job(server: DraftRow, rows: list[DraftRow]) -> bool:
    """The docs, the examples, or a browser's tests."""
    if cues.is_under_a_side_heading(server) and not any(row.sequence == server.sequence for row in taken(rows)):
        return True
    if any(row.block == server.block and row.is_for("test") and is_special(row) for row in rows):
        return True
    return is_for_a_site(server)


def is_for_a_site(row: DraftRow) -> bool:
    """By its text or its folder: the docs, a playground, or an app that only tests use."""
    return any(word in f"/{row.part}/ {row.command.text}".lower() for word in _SIGNS_OF_A_SITE)

"""A script or a task that no rule knows does what the doc says that it does."""

from collections import Counter

from checks.journeys.drafts import DraftRow, grouped
from checks.journeys.purposes import RUNNERS
from checks.model.actions import ActionKind
from checks.text.rules import Rules
from checks.tools.lookups import INTERPRETERS, TASK_RUNNERS

_LISTS_TASKS = Rules(
    r"\b(?:see|shows?|lists?|view|prints?|display)\b(?: \w+){0,4} (?:commands|tasks|targets|recipes|sessions)\b",
    any_case=True,
)
# The first that the words match decides. A heading may be the bare word.
_SAYS: dict[ActionKind, Rules] = {
    "test": Rules(
        r"""
        \b(?:runs?|running|executes?)(?: \w+){0,3} (?:tests|test suite|testsuite)\b
        \btests (?:still )?pass\b|\btests (?:can be|are) run\b|^\W*(?:unit )?test(?:s|ing)?\W*$
        """,
        any_case=True,
    ),
    "install": Rules(
        r"""
        \b(?:install|fetch|download)\w*(?: \w+){0,3} (?:dependencies|requirements)\b
        \bset(?:s|ting)? ?up(?: \w+){0,3} (?:environment|project|checkout|repo\w*)\b
        ^\W*(?:(?:dev\w*|environment|local) )?(?:set ?up|bootstrap(?:ping)?)\W*$
        """,
        any_case=True,
    ),
    "lint": Rules(r"\blint(?:s|ing|ers?)?\b|\b(?:style|type) check", any_case=True),
    "build": Rules(
        r"""
        \b(?:builds?|compiles?) (?:it|everything|the (?:project|code|library|package|binary|app))\b
        ^\W*(?:build(?:ing)?|compil(?:e|ing))(?: from source)?\W*$|^to (?:build|compile)(?: (?!doc)\w+)?[:,]
        """,
        any_case=True,
    ),
}


def take_the_docs_word(rows: list[DraftRow]) -> None:
    """By what is said of the row alone, else of its block, else by the heading of a section that says no more."""
    on_the_page = {purpose for row in rows for purpose in row.purposes}
    commands_in = Counter(row.block for row in rows if not row.is_for("prepare"))
    for section in grouped(rows, lambda row: row.section):
        in_the_section = {purpose for row in section for purpose in row.purposes}
        for row in section:
            in_block = row.command.context.in_block
            said = [row.remark, row.lead] if in_block and commands_in[row.block] == 1 else [row.remark]
            if _lists_the_tasks(row, said):
                row.purposes = frozenset({"help"})
            elif is_the_projects_own(row):
                kind = next(filter(None, map(_stated_by, (*said, row.command.heading))), None)
                done = in_the_section if in_block else on_the_page  # A sentence says many things.
                if kind and kind not in done:
                    row.purposes = frozenset({kind})
                    in_the_section.add(kind)
                    on_the_page.add(kind)


def _lists_the_tasks(row: DraftRow, said: list[str]) -> bool:
    if row.tool not in TASK_RUNNERS:
        return False
    if not row.words[1:]:
        return any(map(_LISTS_TASKS.occur_in, said))
    return row.words[1] in ("-l", "list") or row.words[1].startswith("--list")


def is_the_projects_own(row: DraftRow) -> bool:
    """Whether it runs a script or a task of the project's, and no more than that is known."""
    if row.purposes == {"unknown"} and row.tool in RUNNERS:
        return True
    runs_a_script = any(call.is_local or call.program in INTERPRETERS for call in row.called)
    return runs_a_script and bool(row.purposes) and row.purposes <= {"unknown", "run"}


def _stated_by(words: str) -> ActionKind | None:
    return next((kind for kind, rules in _SAYS.items() if rules.occur_in(words)), None)

"""Repeats of one command, and narrower forms of it."""

from itertools import takewhile

from checks.journeys import cues
from checks.journeys.drafts import DraftRow, still_in
from checks.journeys.purposes import CHECKS
from checks.text.rules import Rules

_DRIVES_A_RUNNING_APP = Rules(r"playwright|cypress|selenium|postman|newman|gatling")
_RECORDS_SNAPSHOTS = Rules(r"snap\w*.update|update.?snap|test.update\b|--accept\b", any_case=True)
_A_SPECIAL_SUITE = Rules(r"""
    e2e|end.to.end|integration|browser|acceptance|[-:]ui\b|slow|stress|doctest
    cov(?:er(?:age)?)?\b|debug|nightly|miri|--cfg\b|--target\b|--open\b|audit|vuln|devbox|^javac[ ]
    snapshot|update|UPDATE|\bpre-commit\b|[-: ]fix\b|--write\b  # These rewrite what they check.
    [ ][A-Z][A-Z_]{3,}(?: |$)  # A word in capitals stands for one of the reader's.
""")
_SEVERAL_VERSIONS = Rules(r"-e ?\w*\d[\w.-]*,\w*\d|\d\.\d+ \S*\d\.\d")
_MATRIX_RUNNERS = ("tox", "nox")


def leave_out_narrowed_tests(rows: list[DraftRow]) -> None:
    """Unless they are all that the page has, as where the only test command names the suite's one file."""
    tests = [row for row in still_in(rows) if row.is_for("test") and not _runs_a_shown_file(row)]
    whole = [row for row in tests if not _is_narrowed(row)]
    for row in tests:
        if _is_narrowed(row) and (whole or len(tests) > 1 or "::" in row.command.text):
            row.leave_out("It runs only some of the tests.")


def leave_out_what_a_block_gives_in_full(rows: list[DraftRow]) -> None:
    """The text may say `flake8` where the block says `uv run flake8`."""
    in_blocks = [row for row in still_in(rows) if row.command.context.in_block and not row.sets_variables]
    for row in rows:
        if row.words and not row.command.context.in_block:
            full = next((other for other in in_blocks if _gives_in_full(other, row)), None)
            if full:
                row.leave_out(f"The text only names it, and {full.command.source} gives it in full.")


def _gives_in_full(row: DraftRow, mention: DraftRow) -> bool:
    if row.words == mention.words:
        return row.section == mention.section or row.tool != mention.tool
    comes_next = row.block[1] == mention.block[1] + 1 and mention.passage.text.rstrip().endswith(":")
    return comes_next and row.words[: len(mention.words)] == mention.words and not cues.is_an_aside(row)


def _runs_a_shown_file(row: DraftRow) -> bool:
    context = row.command.context
    return context.shown is not None and not set(context.files_shown).isdisjoint(row.words)


def _is_narrowed(row: DraftRow) -> bool:
    return any(action.narrowed for action in row.command.own_actions) or "-k" in row.words


def is_special(row: DraftRow) -> bool:
    """Whether it asks more of a machine than the everyday check does, or rewrites what it checks."""
    own_words = takewhile(lambda word: word != "--", row.words)
    words = [word for word in own_words if word not in ("r", "run", "p", "run-parallel")]
    runs_every_environment = bool(words) and words[-1] in _MATRIX_RUNNERS
    return runs_every_environment or _SEVERAL_VERSIONS.occur_in(row.code) or is_a_special_suite(row)


def is_a_special_suite(row: DraftRow) -> bool:
    needs_a_browser = row.is_for("test") and cues.needs_a_browser(row)
    return needs_a_browser or drives_a_running_app(row) or _A_SPECIAL_SUITE.occur_in(row.code)


def accepts_any_result(row: DraftRow) -> bool:
    """It records what the tests give as what they should give."""
    return _RECORDS_SNAPSHOTS.occur_in(row.code)


def drives_a_running_app(row: DraftRow) -> bool:
    return _DRIVES_A_RUNNING_APP.occur_in(row.code)


def earlier_form(row: DraftRow, others: list[DraftRow]) -> DraftRow | None:
    """The row among `others` that this one repeats, or varies with further options."""
    for other in others:
        if other is row or other.part != row.part or not row.words:
            continue
        if (
            _spells_out(row, other)
            or other.words == row.words
            or _is_an_install_retold(row, other)
            or (row.purposes & other.purposes & (CHECKS | {"serve"}) and _varies(row, other))
        ):
            return other
    return None


def _is_an_install_retold(row: DraftRow, other: DraftRow) -> bool:
    """A remark in the text gives the same install with further options."""
    if not row.is_for("install") or row.command.context.in_block:
        return False
    operands = [[word for word in one.words if not word.startswith("-")] for one in (row, other)]
    return operands[0] == operands[1]


def _spells_out(row: DraftRow, task: DraftRow) -> bool:
    """A table of tasks may give beside each one what it runs."""
    lines = (line.text.strip("@ \t") for line in task.command.screening.unfolded)
    return not row.command.context.in_block and row.command.text in lines


def _varies(row: DraftRow, other: DraftRow) -> bool:
    """`cargo test --lib` varies `cargo test`, and `npm run test:watch` varies `npm test`. `make test` is not `make`."""
    mine, theirs = _without_options(row), _without_options(other)
    return mine == theirs or (
        mine.startswith(theirs) and mine[len(theirs)] in " :-_" and row.purposes == other.purposes
    )


def _without_options(row: DraftRow) -> str:
    if row.tool in _MATRIX_RUNNERS or row.words[0] == "cmake":
        return " ".join(row.words)  # Their options say what they do.
    return " ".join(row.words).partition(" -")[0]


def leave_out_repeats(rows: list[DraftRow]) -> None:
    """Of installs and checks. An example may be run again after a file has changed."""
    kept: list[DraftRow] = []
    for row in still_in(rows):
        if not row.is_for("install", "install-self", "install-published", "environment", *CHECKS):
            continue
        is_about_a_folder = row.is_for("install", *CHECKS)  # The reader's own project is not the checkout.
        other = earlier_form(row, [one for one in kept if one.place == row.place or not is_about_a_folder])
        if other and not _is_worth_repeating(row, other):
            row.leave_out(f"It repeats {other.command.source}.")
        else:
            kept.append(row)


def _is_worth_repeating(row: DraftRow, earlier: DraftRow) -> bool:
    now, then = row.command.context, earlier.command.context
    has_new_tests = row.is_for("test") and now.files_shown != then.files_shown
    return bool(now.shown or then.shown) or row.is_for("build") or has_new_tests

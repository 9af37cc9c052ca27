"""Whether the output that a doc shows is a promise that a run can be held to, and whether it is an error."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from checks.journeys.drafts import DraftRow
from checks.journeys.purposes import SETS_UP
from checks.journeys.tutorials.diagrams import draws_folders
from checks.journeys.tutorials.files import ReadersFiles
from checks.model.hosts import THIS_MACHINE
from checks.model.steps import Shown
from checks.text.errors import error_lines
from checks.text.rules import Rules, names

# What these print is about the machine, the network or the day.
_NEVER_THE_SAME = names("""
    which whoami date uname hostname pwd env printenv ps df du time git tree find ls dig ping type id
""")
_LISTS_PACKAGES = Rules(r"\b(?:pip3?|npm|pnpm|conda) (?:freeze|list|ls)\b")
_CHATTY = (*SETS_UP, "install-published", "install-toolchain", "scaffold", "clone", "build", "docs", "benchmark")
_ASKS_ANOTHER_HOST = re.compile(rf"https?://(?!{THIS_MACHINE})|\b[\w-]+\.(?:com|org|net|io)\b")
_DRAWS_LOTS = re.compile(r"(?i)\b(?:u?random|rand(?=[.(])|faker?|shuf(?:fle)?|token_\w+)\b")
_SAYS_IT_FAILS = Rules(
    r"""
    \b(?:fails?|failing|refuses?|rejects?|complains?|(?:an|the|this) (?:\w+ )?error)\b
    \b(?:non-?zero|exit(?:s? with| code| status))\b
    """,
    any_case=True,
)
_SOUNDS_WRONG = Rules(
    r"""
    \Ausage\b|(?m:^\S+:\d+:)|: \*\*\*  # Its usage, a linter's finding, or make's error.
    \b(?:invalid|denied|expected|must|required|refus\w+|unable|not (?:a |an )?(?:valid|allowed|found)|cannot|can't)\b
    \A(?:[\w.-]+: )?(?:no|nothing|not|sorry|oops|bad)\b|\b(?:does|did|could|is) ?n[o']t\b
    \b(?:unknown|unrecogni[sz]ed|unsupported|missing|already|illegal|forbidden|too \w+|out of range|aborted)\b
    [\u2717\u2716\u274c]|\b[1-9]\d* (?:problem|violation|issue)s?\b
    """,
    any_case=True,
)


def promised_by(row: DraftRow, programs: Iterable[str], *, is_in_doubt: bool) -> Shown | None:
    """`programs` are the texts of the files that it runs. A shown error is kept in any case, to excuse a failure."""
    shown = row.command.context.shown
    if shown is None or error_lines(shown.text):
        return shown
    if is_in_doubt or (shown.line > row.passage.end_line and draws_folders(shown.text)):
        return None
    if "--help" not in row.words and any(map(_DRAWS_LOTS.search, (row.command.text, *programs))):
        return None
    if any(call.program in _NEVER_THE_SAME for call in row.called[:1]) or _LISTS_PACKAGES.occur_in(row.code):
        return None
    if row.is_for(*_CHATTY):  # An installer's words change with every release, and a project's own script's less so.
        is_the_projects_own = bool(row.command.screening.unfolded) or any(call.is_local for call in row.called)
        return replace(shown, is_loose=True) if is_the_projects_own else None
    if row.is_for("fetch") and _ASKS_ANOTHER_HOST.search(row.command.text):
        return None
    if re.search(r"(?<![\d&])> *[\w./~]\S*$|--version\b| version$", row.command.text.rpartition("\n")[2]):
        return None  # The doc shows a file, or one of many versions.
    shows_the_exchange = row.is_for("fetch") and not {"-v", "--verbose"}.isdisjoint(row.words)
    is_loose = shows_the_exchange or _ASKS_ANOTHER_HOST.search(row.command.text)
    return replace(shown, is_loose=True) if is_loose else shown


def should_fail(row: DraftRow, later: Sequence[DraftRow]) -> bool:
    shown = row.command.context.shown
    if shown is None or row.purposes == {"help"}:
        return False
    if error_lines(shown.text) or _SOUNDS_WRONG.occur_in(shown.text[:2000]):
        return True
    return _SAYS_IT_FAILS.occur_in(row.said) or any(map(_shows_a_failures_code, later[:1]))


def _shows_a_failures_code(row: DraftRow) -> bool:
    shown = row.command.context.shown
    return row.command.text == "echo $?" and shown is not None and shown.text != "0"


@dataclass
class Recaps:
    """A later section may repeat the page's first example, without saying to restore its file."""

    files: ReadersFiles
    last_runs: dict[str, tuple[DraftRow, str]] = field(default_factory=dict)  # By file: the row, and the text it ran.
    promised: dict[tuple[str, str], str] = field(default_factory=dict)  # For a file and an output, the text behind it.

    def obstacle(self, row: DraftRow, used: Collection[str]) -> str:
        for place in sorted(used):
            if self._looks_back(row, place):
                return f"It shows what an earlier version of `{posixpath.basename(place)}` printed."
        return ""

    def note_step(self, row: DraftRow, used: Collection[str]) -> None:
        for place in used:
            self.last_runs[place] = (row, self.files.texts[place])
            if shown := row.command.context.shown:
                self.promised[place, shown.text] = self.files.texts[place]

    def _looks_back(self, row: DraftRow, place: str) -> bool:
        shown, text = row.command.context.shown, self.files.texts[place]
        last, last_text = self.last_runs.get(place, (row, ""))
        if shown is None or last.section == row.section or last_text != text:
            return False
        return self.promised.get((place, shown.text), text) != text

"""Rows that look like commands, and that a reader who follows the page would not type."""

import re
from difflib import get_close_matches

from checks.discovery.languages import is_code
from checks.discovery.programs import is_well_known
from checks.journeys.drafts import DraftRow, grouped, taken
from checks.journeys.layout import EMPTY_FOLDER, Layout
from checks.journeys.library import Library
from checks.journeys.purposes import INSTALLS
from checks.journeys.tutorials.listings import file_that_holds
from checks.journeys.tutorials.mentions import only_mentioned
from checks.journeys.tutorials.servers import only_watches
from checks.tools.lookups import INTERPRETERS

_CLIPBOARDS = (("wl-paste",), ("pbpaste",), ("xclip",), ("xsel",))
_NEED_AN_ACCOUNT = (("deploy",), ("publish",), ("login",))
_ADD_TO_A_PROJECT = (("cargo", "add"), ("uv", "add"), ("poetry", "add"), ("pdm", "add"), ("go", "get"))
_UNFINISHED = re.compile(r"^(?:uv|poetry|pipenv|pdm|npm) run$|\brun --$")
_ENDS_TYPING = re.compile(r"(?im)^\W?(?:\^|ctrl[-+ ])d\W?$")
_NO_PROGRAMS_NAME = re.compile(r"\w[\w/.-]*(?:\.(?:go|rs|c|java|html|json|md|txt)$|\[\w+:)")
_A_WINDOWS_PATH = re.compile(r" [\w.]+\\[\w-]{2,}\.[a-z]{2,4}(?: |$)")
_IS_OUTPUT = "It reads as the output of a line above it."


def leave_out_non_steps(rows: list[DraftRow], library: Library, layout: Layout) -> None:
    _leave_out_what_a_prompt_reads(rows)
    steps = taken(rows)
    said = " ".join(row.command.text for row in steps if row.is_for("install-published", "install-self", "install"))
    for before, row in zip([None, *steps], steps, strict=False):
        is_a_users = _is_a_users(row, library, layout)
        if script := file_that_holds(row, library.pages):
            row.leave_out(f"It is a line of `{script}`, which the doc says to save.")
        elif reason := only_mentioned(row, steps, rows, is_a_users=is_a_users) or _beyond_a_run(row, library):
            row.leave_out(reason)
        elif _only_adds_to_the_readers_project(row, steps):
            row.leave_out("It adds to a project that only the reader has.")
        elif maker := _first_to_make_its_folder(row, steps):
            row.give_way_to(maker)
        elif only_watches(row):
            row.leave_out("It watches or waits, and never listens.", "hint")
        elif row.command.context.shown and _ENDS_TYPING.search(row.command.context.shown.text):
            row.leave_out("It reads what a person types.", "hint")
        elif before and before.block == row.block and _reads_as_output(row, before, library):
            row.leave_out(_IS_OUTPUT)
        elif _UNFINISHED.search(row.command.text) or _is_in_a_help_text(row):
            row.leave_out("It only shows the form of a command.")
        elif row.purposes == {"help"} and not row.command.context.in_block and not row.command.context.shown:
            row.leave_out("The text only points to it for help.")
        elif program := _foreign_partner(row, library, said) or _stranger(row, steps, library):
            row.leave_out(f"It is an example with `{program}`, which the doc doesn't install.")


def _is_a_users(row: DraftRow, library: Library, layout: Layout) -> bool:
    """It runs outside the checkout, or follows the programs that a guide has given."""
    follows_a_program = library.is_a_users_guide(row.page) and any(map(is_code, row.command.context.files_shown))
    return layout.in_checkout(row.place) is None or follows_a_program


def _beyond_a_run(row: DraftRow, library: Library) -> str:
    if row.is_for("benchmark") and row.place.startswith(EMPTY_FOLDER):
        return "It is a benchmark."
    if _A_WINDOWS_PATH.search(row.command.text):
        return "It is for another platform."
    if re.match(r"[^#'\"]* \u2192 ", row.command.text):
        return "It only shows the form of a command."
    if row.words[:1] in _CLIPBOARDS:
        return "It pastes from the reader's clipboard."
    if row.is_for("unknown") and row.words[1:2] in _NEED_AN_ACCOUNT and library.is_own_program(row.words[0]):
        return "It releases, deploys or signs in."
    return ""


def _first_to_make_its_folder(row: DraftRow, steps: list[DraftRow]) -> DraftRow | None:
    """A later section may start afresh, where a second `mkdir build` would fail."""
    if len(row.words) != 2 or row.words[0] != "mkdir":
        return None
    first = next(other for other in steps if (other.words, other.place) == (row.words, row.place))
    return first if first.section != row.section else None


def _only_adds_to_the_readers_project(row: DraftRow, steps: list[DraftRow]) -> bool:
    """Nothing else happens in that folder. Where the page goes on to run code there, it should make the project."""
    adds = row.words[:2] in _ADD_TO_A_PROJECT and row.place == EMPTY_FOLDER
    return adds and all(other.is_for("install-published") for other in steps if other.place == EMPTY_FOLDER)


def _leave_out_what_a_prompt_reads(rows: list[DraftRow]) -> None:
    """After a bare `node` or `python`, the rest of a block is typed into that, unless a shell's prompt comes back."""
    for block in grouped(rows, lambda row: row.block):
        opener = next((row for row in block if row.command.text in INTERPRETERS), None)
        if opener and "$ " not in opener.passage.text:
            for row in block[block.index(opener) + 1 :]:
                row.leave_out(f"It is typed into `{opener.command.text}`.")


def _reads_as_output(row: DraftRow, before: DraftRow, library: Library) -> bool:
    """A sentence, or a lone word in a block that has no prompts to tell commands from what they print."""
    if before.reason == _IS_OUTPUT and len(row.words) == 1:
        return True
    if re.search(rf"(?m)^\s*yarn run v[\d.]+\n\s*\$ {re.escape(row.command.text)}$", row.passage.text):
        return True  # Yarn prints a script after a prompt of its own.
    word = row.command.text
    if _NO_PROGRAMS_NAME.match(word):
        return True
    if re.match(r"[A-Z][A-Za-z]*:? ", word) and not is_well_known(word.split()[0]):
        return True
    is_a_program = is_well_known(word) or library.is_own_program(word) or row.purposes - {"unknown", "inspect"}
    return word.replace("-", "_").isidentifier() and not is_a_program and "$ " not in row.passage.text


def _is_in_a_help_text(row: DraftRow) -> bool:
    before_any_prompt, prompt, _ = row.passage.text[:2000].partition("$ ")
    return bool(prompt) and "usage" in (line.strip(" :").lower() for line in before_any_prompt.split("\n"))


def _stranger(row: DraftRow, steps: list[DraftRow], library: Library) -> str | None:
    """A user of the release has no such program: it stands for one of their own, or is another product."""
    if not row.called or row.called[0].call.wrappers or not row.is_for("unknown", "serve", "run", "help"):
        return None
    name, manifests = row.calls[0].path, library.project.manifests()
    if "/" in name or is_well_known(name) or library.is_own_program(name) or manifests.provider(name):
        return None
    earlier = taken(steps[: steps.index(row)])
    installs = [other for other in earlier if other.is_for(*INSTALLS, "install-published", "scaffold", "build")]
    has_only_the_release = bool(installs) and all(map(library.installs_the_release, installs))
    is_mentioned = any(name in other.command.text for other in earlier)
    is_misspelt = get_close_matches(name, [*manifests.names("program"), library.repo], cutoff=0.75)
    return name if has_only_the_release and not is_mentioned and not is_misspelt else None


def _foreign_partner(row: DraftRow, library: Library, installs: str) -> str | None:
    """Some other product, with which an example pipes this one."""
    programs = [call.program for call in row.called if not call.is_local and not call.call.wrappers]
    if not any(call.piped for call in row.calls) or not any(map(library.is_own_program, programs)):
        return None
    foreign = {action.program for action in row.command.actions if action.kind == "unknown" and not action.ecosystem}
    unknown = (name for name in programs if name in foreign and not is_well_known(name) and name not in installs)
    return next((name for name in unknown if not library.is_own_program(name)), None)

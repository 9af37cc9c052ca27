"""Causes that the output doesn't spell out, but the command, the lines behind it and the earlier rows do."""

import posixpath
import re

from checks.text.rules import names
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.missing.made_earlier import from_an_earlier_row
from checks.verdicts.missing.programs import checked_program
from checks.verdicts.reader_only import PLACEHOLDER

KILLED = "It was killed, most likely for want of memory. Give the runner more."
_GUARD = re.compile(r"\b(?:command -v|which|type(?: -[pP])?|hash) ([\w+.-]+)[^|]*\|\|.*\b(?:exit [1-9]|false)")
_PROMPT = re.compile(r"\s*read\b[^<]*$")
# What these do depends on more than the repository, so their failing says nothing by itself.
_REACHES_OUT = names("install install-self install-published install-system fetch clone container account publish")


def killed(failure: Failure) -> Verdict | None:
    return Verdict("environment", KILLED) if failure.attempt.exit == 137 else None


def placeholder(failure: Failure) -> Verdict | None:
    return PLACEHOLDER if "placeholder" in failure.command.hints else None


def guarded_tool(failure: Failure) -> Verdict | None:
    if any(not line.startswith("make") for line in failure.lines[:-2]):
        return None  # A guard stops a command before it has said much.
    texts = failure.command.texts
    verdicts = (checked_program(failure, Clue("", name)) for text in texts for name in _GUARD.findall(text))
    return next(filter(None, verdicts), None)


def tested_path(failure: Failure) -> Verdict | None:
    for call in failure.calls:
        if call.program in ("test", "[") and call.args[1:] and re.fullmatch(r"-[defrsx]", call.args[0]):
            path = failure.locate(call.args[1])
            return None if failure.has(path) else from_an_earlier_row(failure, path)
    return None


def prompt(failure: Failure) -> Verdict | None:
    """`read` fails on an empty stdin, having printed its question at most."""
    texts = failure.command.texts
    asked = not failure.lines or failure.lines[-1].endswith((":", "?", "]"))
    fed = any(re.search(r"\bdone\s*<", text) for text in failure.scripts(failure.command))
    if asked and not fed and failure.attempt.exit == 1 and any(map(_PROMPT.match, texts)):
        return Verdict("environment", "It asks a question, and a run has nobody to answer. Leave this row out.")
    return None


def hinted(failure: Failure) -> Verdict | None:
    hints = failure.command.hints
    return Verdict("unknown", f"It is marked `{hints[0]}`, so it may not be meant to run here.") if hints else None


def own_check_fails(failure: Failure) -> Verdict | None:
    status = failure.attempt.exit
    is_outside = failure.command.purposes & _REACHES_OUT and not failure.command.family
    if not failure.runs_the_projects_own or is_outside or status in (126, 127, None):
        return None
    if failure.command.screening.needs_network and not failure.command.family and not _names_a_file(failure):
        return None  # A tool that fetches what it needs may have failed before it came to the project.
    return Verdict("project", f"What it runs exists, and fails with status {status}. Read its output, and fix it.")


def _names_a_file(failure: Failure) -> bool:
    files = {posixpath.basename(path) for path in failure.tree.entries}
    said = (line for _, line in failure.reported if not line.startswith("[INFO]"))
    return any(word in files for line in said for word in re.findall(r"[\w-]+(?:\.[\w-]+)+", line))

"""Causes that the output doesn't spell out, but the command, the lines behind it and the earlier rows do."""

import re

from checks.verdicts.earlier import rows_before
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.missing.paths import from_an_earlier_row
from checks.verdicts.missing.programs import checked_program
from checks.verdicts.signs.network import LOCAL, OFFLINE
from checks.verdicts.steps import all_calls

_GUARD = re.compile(r"\b(?:command -v|which|type(?: -[pP])?|hash) ([\w+.-]+)[^|]*\|\|.*\b(?:exit [1-9]|false)")
_PROMPT = re.compile(r"\s*read\b[^<]*$")
_UNREACHED = {"curl": (5, 6, 7), "wget": (4,)}  # Their exit statuses, which is all that they say when silenced.


def unspoken(failure: Failure) -> Verdict | None:
    """For a failure that shows no sign."""
    return _guarded_tool(failure) or _silent_download(failure) or _tested_path(failure) or _prompt(failure)


def lost_variable(failure: Failure) -> Verdict | None:
    """A variable that the command uses, or its output names, was to be set by a row that didn't pass."""
    behind = "\n".join(line.text for line in failure.command.screening.unfolded)
    said = (name for name in re.findall(r"\$[{(]?([A-Z]\w+)", behind) if failure.find(rf"\b{name}\b"))
    used = {*re.findall(r"\$\{?([A-Za-z]\w*)\b(?!:?[-=])", failure.command.text), *said} - {"PATH", "HOME"}
    for name in sorted(used):
        sets = re.compile(rf"(?m)(?:\bexport (?:\S+ )*?{name}=|^{name}=(?:\S*|\$\(.*\)|\".*\"|'.*')$)").search
        row = next((row for row in rows_before(failure) if sets(row.command.text)), None)
        if row and not row.passed and f"{name}=" not in failure.command.text:
            return row.verdict(f"`{name}` from")
    return None


def _guarded_tool(failure: Failure) -> Verdict | None:
    if any(not line.startswith("make") for line in failure.lines[:-2]):
        return None  # A guard stops a command before it has said much.
    texts = (failure.command.text, *(line.text for line in failure.command.screening.unfolded))
    verdicts = (checked_program(failure, Clue("", name)) for text in texts for name in _GUARD.findall(text))
    return next(filter(None, verdicts), None)


def _silent_download(failure: Failure) -> Verdict | None:
    if failure.context.batch.settings.network:
        return None
    for call in all_calls(failure.command):
        statuses = _UNREACHED.get(call.program, ())
        failed = any(failure.attempt.exit == status or failure.find(rf"\] Error {status}$") for status in statuses)
        if failed and not any(map(LOCAL.search, call.args)):
            return OFFLINE
    return None


def _tested_path(failure: Failure) -> Verdict | None:
    for call in failure.calls:
        if call.program in ("test", "[") and call.args[1:] and re.fullmatch(r"-[defrsx]", call.args[0]):
            path = failure.locate(call.args[1])
            return None if failure.has(path) else from_an_earlier_row(failure, path)
    return None


def _prompt(failure: Failure) -> Verdict | None:
    """`read` fails on an empty stdin, having printed its question at most."""
    texts = (failure.command.text, *(line.text for line in failure.command.screening.unfolded))
    asked = not failure.lines or failure.lines[-1].endswith((":", "?", "]"))
    fed = any(re.search(r"\bdone\s*<", text) for text in failure.scripts(failure.command))
    if asked and not fed and failure.attempt.exit == 1 and any(map(_PROMPT.match, texts)):
        return Verdict("environment", "It asks a question, and a run has nobody to answer. Leave this row out.")
    return None

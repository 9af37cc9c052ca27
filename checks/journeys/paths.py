"""The files and folders that a row names."""

import re

from checks.journeys.drafts import DraftRow
from checks.tools.ecosystems.git import cloned_by

_PATH = re.compile(r"[\w.][\w./@+-]*")


def paths_named(row: DraftRow) -> list[str]:
    """The words, up to its first `cd`, that may be relative paths."""
    found = []
    for invocation in row.called:
        call = invocation.call
        words = [call.path] if invocation.is_local else []
        words += [word for word in call.args if "/" in word or "." in word or call.goes_to]
        found += [word for word in words if _PATH.fullmatch(word) and word.strip("./")]
        if call.goes_to:
            break
    return found


def moves(row: DraftRow) -> list[str]:
    """Where each `cd` that outlasts it goes. `-` is back."""
    if row.command.text.lstrip().startswith("("):
        return []
    calls = [call for call in row.calls if not call.wrappers and call.program in ("cd", "pushd", "popd")]
    return [call.goes_to or ("-" if call.program == "popd" else "~") for call in calls]


def folders_made(row: DraftRow) -> list[str]:
    return [word for call in row.calls if call.program == "mkdir" for word in call.operands]


def clone_folder(row: DraftRow) -> str | None:
    """The folder that it names for its clone: empty where it names none, and None where it doesn't clone."""
    for call in row.calls:
        if (named := cloned_by(call)) is not None:
            return named[1] if len(named) == 2 else ""  # With more, a placeholder holds spaces.
    return None

"""A file that the runner denies a command, or a variable that it doesn't give."""

import re

from checks.verdicts.earlier import missed
from checks.verdicts.failure import Clue, Failure, Verdict


def denied(failure: Failure, clue: Clue) -> Verdict:
    path = failure.locate(clue.name)
    entry = failure.tree.entries.get(path)
    was_opened = re.search(r"Errno|EACCES|cannot (?:create|open)", clue.line)
    was_run = not was_opened or "_execute_child" in failure.around(clue, 4, 0) or "spawn" in clue.line
    if entry and not entry.executable and was_run:
        if row := missed(
            failure, lambda row: "chmod" in row.command.text and clue.name.lstrip("./") in row.command.text
        ):
            return row.verdict("the `chmod` in")
        return Verdict("project", f"`{path}` is not executable in any clone. Run `chmod +x {path}`, and commit that.")
    if path.startswith(".git") and failure.context.batch.settings.in_place:
        return Verdict("environment", "In place, `.git` is read-only. Run it on a copy, without `--in-place`.")
    what = f"`{clue.name}`" if clue.name else "what it needs"
    return Verdict(
        "environment",
        f"The runner denies it {what}: only the workspace, home and temporary folders are writable. "
        "Point it at one of those (as with `PREFIX=$HOME/.local`), change the permissions, or leave this row out.",
    )


def unset_variable(failure: Failure, clue: Clue) -> Verdict | None:
    if row := missed(failure, lambda row: f"{clue.name}=" in row.command.text or ".env" in row.command.text):
        return row.verdict(f"`{clue.name}` from")
    advice = f"`{clue.name}` is not set, and a run doesn't get the caller's variables. Give it one, or export it first."
    return Verdict("environment", advice)


def unset_key(failure: Failure, clue: Clue) -> Verdict | None:
    if re.search(r"environ|frozen os|/os\.py", failure.around(clue, 6, 3)):
        return unset_variable(failure, clue)
    return None

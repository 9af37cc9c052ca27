"""An interpreter that is older than the project's manifest allows. Code that it can't read says nothing of that."""

import re

from checks.project.project import Project
from checks.project.versions import is_too_old
from checks.verdicts.earlier import rows_before
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.signs import clues

_REFUSES_PYTHON = re.compile(r"Package '(?P<package>[^']+)' requires a different Python: (?P<series>3\.\d+)")
_OWN_INTERPRETER = re.compile(r"\b(?:uv|tox|nox|hatch|conda|pyenv|nvm|fnm|volta|mise|python3\.\d+)\b")


def too_old(failure: Failure) -> Verdict | None:
    commands = (failure.command, *(row.command for row in rows_before(failure) if row.passed))
    if any(_OWN_INTERPRETER.search(command.text) for command in commands):
        return None
    pins = Project(failure.tree).pins(failure.folder)
    languages = {clue.subject for clue in clues("newer-code", failure.reported)}
    for asked in (*failure.manifests.asked, *pins):
        if asked.name in languages and asked.version:
            program = "python3" if asked.name == "python" else asked.name
            found = failure.context.machine.version_of(program)
            if is_too_old(found, asked.version):
                lacks = f"The runner has `{program}` {found}, and {asked.file} asks for {asked.written}."
                return Verdict("environment", f"{lacks} Install that version.")
    return None


def wrong_version(failure: Failure, clue: Clue) -> Verdict | None:
    """The runner's fault, unless it provided the very version that the doc names."""
    if "skipped" in clue.line and failure.find(r": FAIL code |^nox > .* failed"):
        return None  # tox or nox passed over a Python that it lacks, and failed with one that it has.
    batch = failure.context.batch
    refusal = _REFUSES_PYTHON.search(clue.line)
    docs = {row.command.file for row in batch.rows}
    if refusal and failure.manifests.is_own_package(refusal["package"]):
        for provision in batch.settings.provides:
            is_the_docs = provision.why.rpartition(":")[0] in docs
            if is_the_docs and (provision.name, provision.version) == ("python", refusal["series"]):
                named = f"{provision.why} calls for Python {provision.version}"
                return Verdict("doc", f"{named}, which the project refuses. Name a version that it supports.")
    return Verdict(
        "environment", f"The runner's {clue.subject} is not a version that this needs. Install one that it asks for."
    )


def written_for_python_2(failure: Failure, clue: Clue) -> Verdict | None:
    old = re.search(r"""Missing parentheses|\bur['"]|except [\w.]+, \w+:""", failure.around(clue, 3, 0))
    if old and "Python :: 2" in failure.text("setup.py"):
        return Verdict("environment", "The project is written for Python 2, and a run uses Python 3. Leave it out.")
    return None

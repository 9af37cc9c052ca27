"""Code that doesn't compile, or that crashes. The project is accused only where the code is its own."""

import re
from dataclasses import replace

from checks.verdicts.earlier import passed_step, rows_before
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.frames import owner_of, owners

_OWN = Verdict("project", "The project's code raised an exception. Fix it.")
_SOURCE = re.compile(r"([\w./@+-]+\.\w+)[:(]\[?\d+")
_BUILDING = re.compile(r"^\W*(?:Collecting|Building wheel for|Obtaining|Processing|Failed to build) `?(\S+)")


def does_not_compile(failure: Failure, clue: Clue) -> Verdict:
    for row in rows_before(failure):
        same = row.result is not None and row.result.evidence == clue.line.strip()
        if same and row.command.does("build") and row.command.text != failure.command.text:
            return row.verdict("the build from")
    source = _SOURCE.search(failure.around(clue, 0, 1))
    is_foreign = source and owner_of(failure, source[1]) == "dependency" and not clue.line.count("error TS")
    if is_foreign or _builds_a_dependency(failure, clue):
        return Verdict("unknown", "A dependency doesn't compile here. It may be too old, or too new, for the runner.")
    return Verdict("project", "The code doesn't compile. Fix the error in the evidence first.")


def traceback(failure: Failure, _clue: Clue) -> Verdict | None:
    """Python's decisive line ends the last traceback, whatever the exception is called."""
    start = max(index for index, line in enumerate(failure.lines) if line.lstrip().startswith("Traceback (most"))
    indent = failure.lines[start].partition("T")[0] + " "
    ends = (index for index in range(start + 1, len(failure.lines)) if not failure.lines[index].startswith(indent))
    end = next(ends, start)
    verdict = crashed(failure, Clue(failure.lines[end], index=end))
    return verdict and replace(verdict, evidence=failure.lines[end])


def crashed(failure: Failure, clue: Clue) -> Verdict | None:
    """An exception that nothing caught. In code that the doc itself spells out, it is the doc's."""
    installs = failure.command.purposes & {"install", "install-self", "install-published"}
    frames = re.findall(r'(?m)^\s*File "([^"]+)"', failure.around(clue, 60, 0))
    inline = frames[-1:] in (["<string>"], ["<stdin>"]) or failure.find(r"^\[(?:eval|stdin)\]:\d")
    if inline and not failure.command.screening.unfolded and not installs:
        return Verdict("doc", "The code in the doc itself raises this. Bring the example up to date.")
    if _builds_a_dependency(failure, clue):
        return Verdict("unknown", "A dependency doesn't build here. It may be too old, or too new, for the runner.")
    whose = owners(failure)
    is_own_program = any(call.program in failure.manifests.names("program") for call in failure.calls)
    if (
        "project" in whose
        or "install-self" in installs
        or (not whose and (failure.runs_the_projects_own or is_own_program))
    ):
        return _OWN
    is_installed = passed_step(failure, "install") or failure.find(r"/\.(?:tox|nox|venv)/")
    if whose and failure.runs_the_projects_own and is_installed:
        return Verdict(
            "project", "A dependency that the project installs crashes. Pin it, or bring its use up to date."
        )
    if whose:
        return Verdict("unknown", "It crashed in code that is not the project's. Run it by hand to find out why.")
    return None


def thrown_in_own_code(failure: Failure) -> Verdict | None:
    """A tool may dress an exception up in its own words, but the stack still names the project's file."""
    if "project" not in owners(failure):
        return None
    line = failure.find(r"\w*(?:Error|Exception): ") or failure.find(r"(?i)\berror\b")
    return replace(_OWN, evidence=line) if line else None


def _builds_a_dependency(failure: Failure, clue: Clue) -> bool:
    """Whether an installer was last at work on a package other than the checkout."""
    named = [match[1] for line in failure.lines[: clue.index] if (match := _BUILDING.search(line))]
    if not named or not failure.command.does("install", "install-self", "install-published"):
        return False
    name = re.split(r"[<>=!~\[`]", named[-1])[0]
    return not (name.startswith((".", "/", "file:")) or failure.manifests.is_own_package(name))

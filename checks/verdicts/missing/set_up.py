"""Something that the project's manifests provide, and that the rows before a command didn't install."""

import re

from checks.model.actions import ActionKind
from checks.model.commands import Command
from checks.project.manifests.facts import Declared
from checks.project.project import Project
from checks.tools.classifying import actions_in
from checks.tools.lookups import ecosystem_named
from checks.verdicts.earlier import Earlier, installs, left_out, missed, missed_step, named, passed_step, takes
from checks.verdicts.edits import Edit, insert_before, reword
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.missing.gates import gate_without_tool
from checks.verdicts.nearest import evident
from checks.verdicts.reader_only import is_a_prerequisite

PLAIN_PIP = re.compile(r"(?:\S+ -m )?pip3? install (?:-e |--editable )?[./]+")  # It brings no extra and no group.
_COMPILED = ("rust", "go", "c", "java")  # Their programs come from a build, not with the dependencies.


def not_installed(failure: Failure, name: str, provider: Declared) -> Verdict:
    if failure.command.family:
        return gate_without_tool(failure, name)
    step: ActionKind = "install-self" if provider.ecosystem in _COMPILED else "install"
    own, ecosystem = provider.role != "dependency", provider.ecosystem
    if row := _row_that_would_have(failure, provider, step):
        return row.verdict(f"`{name}` from")
    declared = f"{provider.file} provides `{name}`"
    done = passed_step(failure, step, ecosystem=ecosystem)
    runner = _runner_after(done.command, ecosystem) if done and failure.typed(name) else ""
    if done and runner and (not own or ecosystem == "python"):
        advice = f"{declared}, but {done.name} doesn't put it on PATH. Write `{runner} {name}`."
        return Verdict("doc", advice, edit=reword(failure.command, name, f"{runner} {name}"), cause=f"path:{runner}")
    if not own and is_a_prerequisite(failure, name):
        return Verdict(
            "environment", f"The doc asks its reader to have `{name}` installed. {failure.how_to_install(name)}"
        )
    others = [row.command for row in failure.context.batch.rows if row.command.id != failure.command.id]
    setup = None if done else next((command for command in others if takes(command, step, ecosystem)), None)
    cause = f"install:{ecosystem}:{provider.mark if done else ''}"
    if setup:
        advice = f"{declared}, but nothing before this row installs it. Put {named(setup)} before it."
        return Verdict("doc", advice, cause=cause)
    from_ci = install_in_ci(failure, ecosystem, provider.mark)
    install = from_ci or _usual_install(failure, provider)
    advice = f"{declared}, but the documented set-up doesn't install it. Add `{install}` before this row."
    edit = _renamed_extra(failure, done) or (insert_before(failure.command, from_ci) if from_ci else None)
    return Verdict("doc", advice, edit=edit, cause=cause)


def nothing_installed(failure: Failure, clue: Clue) -> Verdict | None:
    """A tool's own word that the project's dependencies are missing."""
    ecosystem = clue.subject
    if row := missed_step(failure, "install", ecosystem=ecosystem) or left_out(failure, "install", ecosystem):
        return row.verdict("the dependencies from")
    if passed_step(failure, "install", ecosystem=ecosystem) or failure.command.family:
        return None
    return no_install_step(failure, ecosystem, "It needs the project's dependencies")


def no_install_step(failure: Failure, ecosystem: str, needs: str) -> Verdict:
    from_ci = install_in_ci(failure, ecosystem)
    advice = f"{needs}, and no earlier row installs the project's dependencies. Add "
    if from_ci:
        edit = insert_before(failure.command, from_ci)
        return Verdict("doc", f"{advice}`{from_ci}`, as its CI does.", edit=edit, cause=f"install:{ecosystem}:")
    return Verdict("doc", f"{advice}that.", cause=f"install:{ecosystem}:")


def install_in_ci(failure: Failure, ecosystem: str, mark: str = "") -> str:
    """The line with which the project's own CI installs its dependencies, where a reader could type it as it is."""
    if failure.folder != ".":
        return ""
    for run in Project(failure.tree).ci_runs:
        for line in map(str.strip, run.script.split("\n")):
            if mark not in line or re.search(r"[$\\;|&]|--system", line):
                continue
            if any(
                (each.kind, each.ecosystem, each.behind) == ("install", ecosystem, False) for each in actions_in(line)
            ):
                return line
    return ""


def _row_that_would_have(failure: Failure, provider: Declared, step: ActionKind) -> Earlier | None:
    row = missed_step(failure, step, ecosystem=provider.ecosystem)
    releases = failure.manifests.names("package")  # Installing one brings its programs and its dependencies too.
    release = missed(failure, lambda row: any(installs(row.command, name) for name in releases))
    if provider.role != "dependency":
        row = row or missed_step(failure, "install-self") or release
    elif release and release.failed:
        row = row or release
    if provider.ecosystem == "python":
        row = row or missed_step(failure, "activate")
    other = left_out(failure, step, provider.ecosystem)
    if other and PLAIN_PIP.fullmatch(other.command.text) and not PLAIN_PIP.fullmatch(provider.install):
        return row
    return row or other


def _usual_install(failure: Failure, provider: Declared) -> str:
    if provider.install != "npm install":
        return provider.install or f"pip install {provider.name}"
    managers = Project(failure.tree).managers(failure.folder)
    return next((f"{name} install" for name in managers if name in ("pnpm", "yarn", "bun")), provider.install)


def _runner_after(setup: Command, name: str) -> str:
    """What must stand before a program that `setup` installed off PATH."""
    ecosystem = ecosystem_named(name)
    if ecosystem is None or " pip " in setup.text:
        return ""
    return next((ecosystem.run_with[each.program] for each in setup.actions if each.program in ecosystem.run_with), "")


def _renamed_extra(failure: Failure, done: Earlier | None) -> Edit | None:
    """pip only warns of an extra that doesn't exist, so it is a later row that fails."""
    if done is None or done.result is None or all(note.name != "missing-extra" for note in done.result.notes):
        return None
    extras = failure.manifests.names("extra")
    for asked in re.findall(r"[\[,]\s*([\w.-]+)", done.command.text):
        if asked not in extras and (meant := evident(asked, extras)):
            return reword(done.command, asked, meant)
    return None

"""Second thoughts on a verdict, from what the rows before it did."""

import posixpath
import re

from checks.project.versions import is_pin, is_too_old
from checks.text.rules import names
from checks.verdicts.earlier import missed_step, rows_before
from checks.verdicts.failure import Failure, Verdict
from checks.verdicts.frames import owners

# Rules whose signs a broken set-up would cause as well.
_VAGUE = names("""
    unknown-word no-tests stale-lock unresolvable broken-build-file lint-findings wrong-arguments traceback exception
    crash thrown-in-own-code usage own-check-fails tests-fail compile-error never-listened
""")
_FROM_ANY_GAP = names("own-check-fails wrong-arguments usage traceback exception thrown-in-own-code missing-path")
_A_SAMPLE = re.compile(r" (?:\./)?((?:examples?|samples?|demos?)/\S*)")
_LEAVE_NOTHING = names("test lint format docs benchmark inspect help git publish clean watch")


def upset_by_the_proxy(failure: Failure, verdict: Verdict) -> Verdict | None:
    """A limited network sets the proxy variables, which a project's tests of its own proxy support may read."""
    named = [name for name in failure.failed_tests if name]
    is_about_proxies = "proxy" in " ".join((verdict.evidence, *named[:1])).lower()
    if verdict.blame != "project" or failure.context.batch.settings.network_mode != "limited" or not is_about_proxies:
        return None
    advice = "It fails over a proxy, and the limited network sets one. Try it with the whole network (`--network`)."
    return Verdict("environment", advice)


def under_an_older_stand_in(failure: Failure, verdict: Verdict) -> Verdict | None:
    """Code may use what only the pinned version has. A patch release adds nothing."""
    if verdict.blame != "project" or verdict.rule not in _VAGUE:
        return None
    pinned = [each for each in failure.context.batch.settings.provides if each.kind == "tool" and is_pin(each.version)]
    for tool in pinned:
        found = failure.context.machine.version_of(tool.name)
        series = ".".join(tool.version.split(".")[:2])
        if is_too_old(found, series) and sum(each.name == tool.name for each in pinned) == 1:
            stood_in = f"It ran with {tool.name} {found}, for want of the {tool.version} that {tool.why} asks for."
            return Verdict("unknown", f"{stood_in} Try it with that version.")
    return None


def after_a_failed_set_up(failure: Failure, verdict: Verdict) -> Verdict | None:
    if verdict.rule not in _VAGUE or failure.command.purposes & {"install", "install-published"}:
        return None
    row = missed_step(failure, "install") or missed_step(failure, "configure", ecosystem="c")
    if row and row.failed and row.command.text != failure.command.text:
        return row.verdict("the set-up from")
    return None


def after_an_unknown_step(failure: Failure, verdict: Verdict) -> Verdict | None:
    """A tool that we don't know, and that the runner lacks, may well be the one that installs."""
    if not verdict.cause.startswith("install:"):
        return None
    for row in rows_before(failure):
        if row.result and row.result.rule == "missing-program" and row.command.purposes <= {"unknown"}:
            return row.verdict("the dependencies, probably from") if row.result.blame == "environment" else None
    return None


def after_a_gap_in_its_block(failure: Failure, verdict: Verdict) -> Verdict | None:
    """The commands of a block build on each other, in ways that no output spells out."""
    command = failure.command
    if verdict.rule not in _FROM_ANY_GAP or verdict.edit or not failure.context.batch.is_journey:
        return None
    for row in rows_before(failure):
        if (row.command.file, row.command.context.passage) != (command.file, command.context.passage):
            return None
        if row.row.skip and not row.command.purposes <= _LEAVE_NOTHING:
            return row.verdict("what may come from")
    return None


def findings_in_a_sample(failure: Failure, verdict: Verdict) -> Verdict | None:
    """A project that makes a checker keeps faulty samples to show it off."""
    sample = _A_SAMPLE.search(failure.command.text)
    if verdict.rule not in ("own-check-fails", "lint-findings") or failure.attempt.exit != 1 or not sample:
        return None
    programs = (failure.context.batch.repo, *failure.manifests.names("program"))
    if failure.command.family or not any(call.path in programs for call in failure.calls):
        return None
    return Verdict("unknown", f"It may only report what it finds in `{sample[1]}`. If so, show that output in the doc.")


def only_lists_its_commands(failure: Failure, verdict: Verdict) -> Verdict | None:
    """A doc may name a group of commands, which prints its help and complains of nothing."""
    usage = rf"(?i)^\s*usage: {re.escape(failure.command.text)} (?:\[options\] )?[<\[]?command"
    if verdict.rule != "usage" or not failure.find(usage) or failure.find(r"(?i)^\W*error\b"):
        return None
    return Verdict("environment", "It names a group of commands, of which a reader picks one. Leave this row out.")


def saved_example(failure: Failure, verdict: Verdict) -> Verdict | None:
    """Code that the doc has its reader save is the doc's, unless the project crashes under it."""
    if verdict.blame not in ("project", "unknown") or verdict.rule in ("timeout", "too-slow") or not failure.saved:
        return None
    stack = owners(failure)
    whose = [owner for owner in stack if owner != "dependency"]
    if stack and not whose and not any(posixpath.basename(path) in verdict.evidence for path in failure.saved):
        return None  # A tool crashed, and nothing shows that the example made it.
    named = [path for path in failure.saved if _is_named(failure, verdict, path)]
    if not named and "doc" not in whose:
        return None
    if whose[:1] == ["project"]:
        return None
    source = failure.saved[(named or list(failure.saved))[-1]]
    return Verdict("doc", f"The example at {source}, which the doc says to save, fails. Bring it up to date.")


def _is_named(failure: Failure, verdict: Verdict, path: str) -> bool:
    name = posixpath.basename(path)
    as_a_module = re.search(rf"(?:-m |\s){re.escape(name.partition('.')[0])}(?::\w|$)", failure.command.text)
    return failure.typed(name) or name in verdict.evidence or bool(as_a_module and name.endswith(".py"))


def same_cause(failure: Failure, verdict: Verdict) -> Verdict | None:
    """One cause is one finding. Each gate is judged alone."""
    cause = verdict.accusation
    if not cause or failure.command.family:
        return None
    row = next((row for row in rows_before(failure) if row.result and row.result.accusation == cause), None)
    if row is None:
        return None
    edit = None if cause.startswith("install:") else verdict.edit  # A step is added once, but a name is changed in all.
    return Verdict("earlier", f"It fails for the same cause as {row.name}. Fix that row first.", edit=edit)

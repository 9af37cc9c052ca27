"""Whose fault a failure is. The order matters: the runner is cleared before a repository is blamed."""

import re
from dataclasses import replace

from checks.verdicts.earlier import lost_folder, missed_step
from checks.verdicts.failure import Failure, Verdict
from checks.verdicts.missing.gates import gates_own_tool
from checks.verdicts.readers import PLACEHOLDER, meant_for_a_reader
from checks.verdicts.signs import absences, environment, network, project, targets, toolchains
from checks.verdicts.signs.sign import first_verdict
from checks.verdicts.steps import does
from checks.verdicts.unfetched import unfetched
from checks.verdicts.unspoken import lost_variable, unspoken
from checks.verdicts.versions import too_old

_WARNING = re.compile(r"(?i)^\W*(?:npm )?warn(?:ing)?\b(?!: '\S+' is missing on)|: warning: |\wWarning: |\(ignored\)$")
# Among the output of failing tests, only an error that was really raised says anything about the runner.
_RAISED = re.compile(
    r"^E +(?!assert|AssertionError|[-+?] )|^\W*(?:Caused by: )?(?:[\w$]+\.)*(?!Assertion)\w*(?:Error|Exception)\b"
    r"|^socket\.\w+:|: (?:command )?not found$|^curl: \(|dial tcp|^ERROR: (?:not found|file or)"
)
_RESULT_OF_A_TEST = re.compile(r"^E +\+ +where ")
_TROUBLE = re.compile(r"(?i)\b(?:error|fatal|fail(?:ed|ure|s)?|cannot|can't|unable|invalid|denied|missing|not)\b")
# What a wrapper says when the thing that it ran has failed.
_EPILOGUE = re.compile(
    r"^g?make(?:\[\d+\])?: (?:\*\*\*|Leaving|Entering)"
    r"|^npm (?:error|ERR!|notice) ?(?:A complete log|code|path|command|$)"
    r"|^npm notice|^\[notice\]|^error: Recipe |^error Command failed|^info Visit|ELIFECYCLE|\b0 (?:errors?|fail)|^> "
)
_SERVING = r"(?i)listening (?:on|at)|serving (?:http|on|at)|running (?:on|at) http|watching for|press ctrl.c"
_RUNS_CHECKS = re.compile(
    r"(?:\w+tests?|\w*lint|\w+check|make|just|ninja|tox|nox|mvnw?|gradlew?|ruff|mypy|flake8|tsc|jest|mocha|bats)\b"
    r"|(?:npm|yarn|pnpm|bun|deno|node|cargo|go|dotnet|cmake|meson|hatch|rake) .*(?:test|lint|check|build|vet|clippy)"
)


def blame(failure: Failure) -> Verdict:
    verdict = _cut_short(failure) or gates_own_tool(failure) or _from_signs(failure) or _without_signs(failure)
    if verdict.blame in ("doc", "project", "unknown") and (excuse := _excuse(failure)):
        verdict = replace(excuse, evidence=verdict.evidence)
    return replace(verdict, evidence=(verdict.evidence or _likeliest_line(failure)).strip())


def _excuse(failure: Failure) -> Verdict | None:
    return lost_folder(failure) or lost_variable(failure) or meant_for_a_reader(failure) or too_old(failure)


def _cut_short(failure: Failure) -> Verdict | None:
    attempt = failure.attempt
    if attempt.limit:
        return Verdict("environment", f"It hit a limit of the sandbox: {attempt.limit.rstrip('.')}.")
    if not attempt.timed_out:
        return None
    if verdict := first_verdict(failure, network.NETWORK, failure.reported):
        return verdict
    line = failure.find(_SERVING)
    if line or {"long-running", "interactive"} & set(failure.command.hints):
        advice = "It runs until it is stopped, so a run can't wait for it. Leave this row out, or end it with `&`."
        return Verdict("environment", advice, line or "")
    seconds = failure.context.batch.settings.timeout
    advice = f"It was still running after {seconds} s. If it is only slow, raise the timeout (`--timeout`)."
    return Verdict("unknown", advice, failure.lines[-1] if failure.lines else "")


def _from_signs(failure: Failure) -> Verdict | None:
    everything = failure.reported
    errors = [(index, line) for index, line in everything if not _WARNING.search(line)]
    tests_failed = bool(project.failed_tests(failure))
    raised = [(index, line) for index, line in errors if _RAISED.search(line)] if tests_failed else errors
    # A test that catches a network error still shows it, in the result that it compared.
    unreachable = raised + [(index, line) for index, line in errors if _RESULT_OF_A_TEST.search(line)]
    return (
        unfetched(failure)
        or first_verdict(failure, network.NETWORK, unreachable)
        # pip reports an index that it can't reach in warnings, and then says that the package doesn't exist.
        or (first_verdict(failure, network.NETWORK, everything) if failure.find("from versions: none") else None)
        or first_verdict(failure, absences.PROGRAMS + toolchains.TOOLCHAINS + toolchains.PYTHON_2, raised)
        or first_verdict(failure, environment.ENVIRONMENT + network.REFUSED, raised)
        or first_verdict(failure, targets.TARGETS + absences.MODULES + absences.PATHS, raised)
        or first_verdict(failure, project.COMPILERS + project.TESTS, errors)
        or first_verdict(failure, toolchains.HINTS, errors)
        or _after_missed_setup(failure, first_verdict(failure, absences.WORDS + project.OTHERS, errors))
        or first_verdict(failure, network.NETWORK, everything)
    )


def _after_missed_setup(failure: Failure, verdict: Verdict | None) -> Verdict | None:
    """On top of a set-up that failed, a vague failure is not held against the project."""
    if verdict is None or does(failure.command, "packages", "node-deps", "python-deps"):
        return verdict
    row = missed_step(failure, "node-deps", "python-deps") or missed_step(failure, "bootstrap", "configure")
    if row and row.failed and row.command.text != failure.command.text:
        return replace(row.verdict("the set-up from"), evidence=verdict.evidence)
    return verdict


def _without_signs(failure: Failure) -> Verdict:
    command, status = failure.command, failure.attempt.exit
    if status == 137:
        return Verdict("environment", environment.KILLED)
    if "placeholder" in command.hints:
        return PLACEHOLDER
    if verdict := unspoken(failure):
        return verdict
    if command.hints:
        return Verdict("unknown", f"It is marked `{command.hints[0]}`, so it may not be meant to run here.")
    paths = (
        failure.locate(word) for call in failure.calls for word in (call.path, *_script_of(call.program, call.args))
    )
    own = command.screening.unfolded or command.family or any(path in failure.tree.entries for path in paths)
    checks = any(_RUNS_CHECKS.match(" ".join((call.program, *call.args[:3]))) for call in failure.calls)
    if (own or checks) and status not in (126, 127):
        verdict = Verdict(
            "project", f"What it runs exists, and fails with status {status}. Read its output, and fix it."
        )
        return _after_missed_setup(failure, verdict) or verdict
    return Verdict("unknown", "The output doesn't say why it failed. Run it by hand to find out.")


def _script_of(program: str, args: tuple[str, ...]) -> tuple[str, ...]:
    return args[:1] if re.fullmatch(r"python[\d.]*|node|ruby|perl|php|java|(?:ba|z)?sh", program) else ()


def _likeliest_line(failure: Failure) -> str:
    lines = [line for _, line in failure.reported if not _EPILOGUE.search(line) and not _WARNING.search(line)]
    troubled = [line for line in lines if _TROUBLE.search(line)]
    loud = [line for line in troubled if re.search(r"(?i:^\W*(?:error|fatal)\b|: error\b)|FAIL", line)]
    return next(iter(loud), None) or (troubled or lines or failure.lines or [""])[-1]

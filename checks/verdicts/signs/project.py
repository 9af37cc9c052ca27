"""Signs that the project's own code failed. Within each table the most telling line comes first."""

import re
from dataclasses import replace

from checks.verdicts.earlier import rows_before
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.readers import PLACEHOLDER
from checks.verdicts.signs.sign import means, signs
from checks.verdicts.steps import does

# A test runner's own word that a test failed. The group, where there is one, is the test's name.
_FAILED_TEST = re.compile(
    r"^(?:FAILED|ERROR) (\S+\.py\S*)|^(?:FAIL|ERROR): (\w+)(?: \(|$)|^\s*not ok\b[ \d-]*(.*)|^\s*--- FAIL: (\S+)"
    r"|^test (\S+) \.\.\. FAILED|^\s*(?:●(?! Console| Valid)|✕|✖(?! \d+ problem| failing)) (.+?)(?: \([\d.]+ ?ms\))?$"
    r"|^\s*FAIL:? +(\S+)|Test +#\d+: (\S+) \.*\*\*\*|^\s*[1-9]\d* failing$|Tests run:.*(?:Failures|Errors): [1-9]"
    r"|^FAILED \(|\*\*\*Test Failed\*\*\*|^=* ?[1-9]\d* failed\b|\b[1-9]\d* tests? failed|^\[  FAILED  \] (\S+)"
)
_EXCEPTION = r"^(?:E +|\s*|Uncaught )(?:[\w$]+\.)*(?:\w*(?:Error|Exception)|\w+Failed)(?: \[\w+\])?(?::|$)"


def failed_tests(failure: Failure) -> list[str]:
    """A name for each line that reports a failing test, empty where the line gives none."""
    matches = (_FAILED_TEST.search(line) for _, line in failure.reported)
    return [next(filter(None, match.groups()), "") for match in matches if match]


def _test_failed(failure: Failure, _clue: Clue) -> Verdict | None:
    names = failed_tests(failure)
    if not names:
        return None
    first = next((f", starting with `{name[:120]}`" for name in names if name), "")
    return Verdict("project", f"Its tests fail{first}. Fix the code, the tests, or a dependency that has moved on.")


def _does_not_compile(failure: Failure, clue: Clue) -> Verdict:
    for row in rows_before(failure):
        same = row.result is not None and row.result.evidence == clue.line.strip()
        if same and does(row.command, "build") and row.command.text != failure.command.text:
            return row.verdict("the build from")
    return Verdict("project", "The code doesn't compile. Fix the error in the evidence first.")


def _crashed(failure: Failure, clue: Clue) -> Verdict:
    """An exception that nothing caught. In code that the doc itself spells out, it is the doc's."""
    frames = re.findall(r'(?m)^\s*File "([^"]+)"', failure.around(clue, 60, 0))
    inline = frames[-1:] in (["<string>"], ["<stdin>"]) or failure.find(r"^\[(?:eval|stdin)\]:\d")
    if inline and not failure.command.screening.unfolded and not does(failure.command, "packages", "python-deps"):
        return Verdict("doc", "The code in the doc itself raises this. Bring the example up to date.")
    return Verdict("project", "The project's code raised an exception. Fix it.")


def _traceback(failure: Failure, _clue: Clue) -> Verdict | None:
    """Python's decisive line ends the last traceback, whatever the exception is called."""
    start = max(index for index, line in enumerate(failure.lines) if line.lstrip().startswith("Traceback (most"))
    indent = failure.lines[start].partition("T")[0] + " "
    ends = (index for index in range(start + 1, len(failure.lines)) if not failure.lines[index].startswith(indent))
    end = next(ends, start)
    return replace(_crashed(failure, Clue(failure.lines[end], index=end)), evidence=failure.lines[end])


def _misused(failure: Failure, _clue: Clue) -> Verdict | None:
    if failure.typed("-h") or failure.typed("--help"):
        return Verdict("project", "It prints its help, as asked, but exits with an error. Make it exit 0.")
    if failure.command.screening.unfolded and not any("/" in call.path for call in failure.calls):
        return None
    if "placeholder" in failure.command.hints:
        return PLACEHOLDER
    return Verdict("doc", "The program doesn't accept these arguments. Compare the command with its usage.")


def _bad_shell(failure: Failure, _clue: Clue) -> Verdict | None:
    if "placeholder" in failure.command.hints:
        return PLACEHOLDER
    if (
        any("parse" in reason for reason in failure.command.screening.reasons)
        and not failure.command.screening.unfolded
    ):
        return Verdict("doc", "This is not valid shell. Correct it, or label its block with its real language.")
    return None


COMPILERS = signs(
    _does_not_compile,
    (r"^\S+:\d+(?::\d+)?: (?:fatal )?error: (?!.*  \[[a-z-]+\]$)", "app.c:1:25: error: 'missing' undeclared"),
    (r"undefined reference to|multiple definition of", "app.c:(.text+0x5): undefined reference to `add'"),
    (r"^error\[E\d+\]", "error[E0425]: cannot find value `x` in this scope"),
    (r"^\S+\.go:\d+:\d+: ", "./main.go:5:2: undefined: x"),
    (r"^\[ERROR\] \S+\.(?:java|kt):\[?\d+|^e: \S+\.kts?\b", "[ERROR] /w/App.java:[3,9] cannot find symbol"),
    (r"\berror (?:TS|CS)\d+:", "src/a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'."),
)
TESTS = signs(
    _test_failed,
    (r"^\s*not ok\b(?!.*# TODO)", "not ok 2 subtracts"),
    (r"^E +\S", "E       assert 2 == 3"),
    (r"^\s*--- FAIL: |panicked at |<<< (?:FAILURE|ERROR)!|Test +#\d+: .*\*\*\*", "--- FAIL: TestAdd (0.00s)"),
    (_EXCEPTION, "AssertionError: 2 != 3"),
    (_FAILED_TEST.pattern, "FAIL: test_sum (tests.Sum.test_sum)"),
)
OTHERS = (
    *signs(
        means("project", "Its dependencies can't be installed as they are declared. Update them, or the lock file."),
        (r"ERESOLVE (?:unable|could not)|ResolutionImpossible|No solution found when", "npm error ERESOLVE unable to"),
        (
            r"can only install packages when|lock ?file .*needs to be updated",
            "lockfile at `uv.lock` needs to be updated",
        ),
        (r"missing go\.sum entry|failed to select a version|EJSONPARSE", "npm error code EJSONPARSE"),
    ),
    *signs(
        means("project", "The build files themselves have an error. Fix it."),
        (r"^\S+:\d+: \*\*\* ", "Makefile:2: *** missing separator.  Stop."),
        (r"Compatibility with CMake < \S+ has been removed", "  Compatibility with CMake < 3.5 has been removed"),
        (r"^CMake Error at |^\S*meson\.build:\d+:\d+: ERROR", "CMake Error at CMakeLists.txt:4 (add_executable):"),
        (r"^(?:configure\.ac|\S*Makefile\.am):\d+: error|failed to parse manifest", "configure.ac:9: error: required"),
    ),
    *signs(
        means("project", "The project's own checks find faults. Fix them."),
        (r"^\S+:\d+:(?:\d+:)? (?:[A-Z]{1,4}\d{2,4}\b|error:)", "app.py:1:1: F401 'os' imported but unused"),
        (r"^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?\S|^\s+\d+:\d+\s+error\s", "  1:7  error  'x' is never used  no-unused-vars"),
        (r"(?i)^would reformat|Code style issues found|^Diff in \S+|\bSC\d{4}\b", "would reformat app.py"),
        (r"\.{5,}Failed$|^Found \d+ errors?", "ruff.....................Failed"),
    ),
    *signs(_bad_shell, (r"syntax error|unexpected EOF while", "bash: syntax error near unexpected token `newline'")),
    *signs(
        _misused,
        (
            r"error: (?:the following (?:required )?arguments|argument )",
            "x: error: the following arguments are required",
        ),
        (r"^Error: (?:Missing (?:argument|option)|Invalid value|Got unexpected)", "Error: Missing argument 'NAME'."),
    ),
    *signs(_traceback, (r"^\s*Traceback \(most recent call last", "Traceback (most recent call last):")),
    *signs(_crashed, (_EXCEPTION, "ValueError: math domain error")),
    *signs(
        means("project", "The project's code crashed. Fix it."),
        (r"Segmentation fault|Assertion .* failed|ERROR: \w+Sanitizer", "bash: line 1: 7 Segmentation fault ./app"),
        (r"^panic: |panicked at |^Exception in thread ", "panic: runtime error: index out of range"),
    ),
    *signs(_misused, (r"(?i)^usage: ", "usage: widget [-h] NAME")),
)

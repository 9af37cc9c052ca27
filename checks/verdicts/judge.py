"""An attempt's result."""

from checks.results import Attempt, Result
from checks.terminal import tail
from checks.verdicts.context import Context


def judge(attempt: Attempt, context: Context) -> Result:
    last = tail(attempt.output)
    if attempt.exit == 0:
        return Result(attempt.command, "pass", None, 0, attempt.duration_ms, last)
    status = "timeout" if attempt.timed_out else "fail"
    evidence = last.rpartition("\n")[2]
    return Result(attempt.command, status, None, attempt.exit, attempt.duration_ms, last, "unknown", evidence)

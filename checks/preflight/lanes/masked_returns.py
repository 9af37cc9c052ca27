"""An added line that hides a failure: `local x=$(cmd)`, or a function in `$(…)`, where errexit is off."""

from checks.preflight.files import ChangedFile
from checks.preflight.lane import Context, Lane, Problems

_DECLARATION, _FUNCTION_IN_SUBSTITUTION = 2155, 2311


def check(file: ChangedFile, context: Context) -> Problems:
    for remark in context.shellcheck.remarks(file):
        if remark.code in (_DECLARATION, _FUNCTION_IN_SUBSTITUTION) and file.adds(remark.line):
            yield remark.line, str(remark)


LANE = Lane(
    "masked-returns",
    "A declaration or a substitution must not hide a command's failure.",
    check,
    wants=lambda file: file.is_shell,
    about_authoring=True,
    uses_shellcheck=True,
)

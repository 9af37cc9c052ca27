"""An added line that hides a failure: `local x=$(cmd)`, or a function in `$(…)`, where errexit is off."""

from checks.preflight.files import ChangedFile
from checks.preflight.lane import Context, Lane, Problems

_CODES = (2155, 2311)


def check(file: ChangedFile, context: Context) -> Problems:
    remarks = context.shellcheck.remarks(file)
    return [(remark.line, str(remark)) for remark in remarks if remark.code in _CODES and file.adds(remark.line)]


LANE = Lane(
    "masked-returns",
    "A declaration or a substitution must not hide a command's failure.",
    check,
    wants=lambda file: file.is_shell,
    about_authoring=True,
    uses_shellcheck=True,
)

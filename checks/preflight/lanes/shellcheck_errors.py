"""An error-level ShellCheck finding, anywhere in a changed shell file."""

from checks.preflight.files import ChangedFile
from checks.preflight.lane import Context, Lane, Problems


def check(file: ChangedFile, context: Context) -> Problems:
    return [(remark.line, str(remark)) for remark in context.shellcheck.remarks(file) if remark.level == "error"]


LANE = Lane(
    "shellcheck-errors",
    "Shell files must have no error-level ShellCheck finding.",
    check,
    wants=lambda file: file.is_shell,
    whole_file=True,
    uses_shellcheck=True,
)

"""A changed shell file that bash can't parse."""

from checks.preflight.files import ChangedFile
from checks.preflight.findings import CannotDecide
from checks.preflight.lane import Context, Lane, Problems
from checks.preflight.programs import syntax_error

_OTHER_SHELLS = ("zsh", "fish", "csh", "tcsh")


def check(file: ChangedFile, context: Context) -> Problems:
    if file.shebang and file.shebang[0] in _OTHER_SHELLS:
        raise CannotDecide("the shebang names another shell")
    if error := syntax_error("bash", file.content):
        line, words = error
        yield line, f"bash can't parse this: {words}"


LANE = Lane("shell-syntax", "Shell files must parse.", check, wants=lambda file: file.is_shell, whole_file=True)

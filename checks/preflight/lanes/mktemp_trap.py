"""A new shell file that makes temporary files and never arranges to remove them."""

from checks.preflight.files import ChangedFile
from checks.preflight.lane import Context, Lane, Problems

_EXIT = {"EXIT", "SIGEXIT", "0"}


def check(file: ChangedFile, context: Context) -> Problems:
    calls = file.script.calls("mktemp")
    if calls and not any(_runs_on_exit(trap.args) for trap in file.script.calls("trap")):
        file.script.require_all_seen("trap")
        yield calls[0].line, "Nothing removes what mktemp makes if the script stops early. Add `trap … EXIT`."


def _runs_on_exit(args: tuple[str, ...]) -> bool:
    """`trap - EXIT` and `trap '' EXIT` run nothing."""
    action, *signals = [arg for arg in args if arg != "--"] or [""]
    return action not in ("", "-", "-p") and any(signal.upper() in _EXIT for signal in signals)


LANE = Lane(
    "mktemp-trap",
    "A new script that calls mktemp must clean up on exit.",
    check,
    wants=lambda file: file.new and file.is_shell and "mktemp" in file.text,
    about_authoring=True,
    whole_file=True,
)

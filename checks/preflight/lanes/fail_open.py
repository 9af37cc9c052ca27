"""Shell that carries on after a failure."""

from collections.abc import Iterator

from tree_sitter import Node

from checks.preflight.files import ChangedFile
from checks.preflight.lane import Context, Lane, Problems
from checks.preflight.scripts import ignored_by
from checks.shell.syntax import line_of, walk

_STRICT_MODE = {"errexit": "-e", "nounset": "-u", "pipefail": "pipefail"}
# For these, "nothing found" and "could not look" differ only in the status.
_TELLING = ("grep", "find", "git", "jq", "diff", "cmp")
_SAME_STATUS = ("redirected_statement", "negated_command", "variable_assignment", "variable_assignments")
_SUBSTITUTION = ("command_substitution", "string", "concatenation")
_GROUPS = ("subshell", "compound_statement", "command_substitution")
_CONDITIONS = ("if_statement", "elif_clause", "while_statement")


def check(file: ChangedFile, context: Context) -> Problems:
    if "||" in file.text:
        yield from _discarded_statuses(file)
    if "mktemp" in file.text:
        yield from _unchecked_mktemp(file)
    if file.new and not file.is_test_material:
        yield from _strict_mode(file)


def _strict_mode(file: ChangedFile) -> Problems:
    if missing := [flag for option, flag in _STRICT_MODE.items() if option not in file.script.options]:
        file.script.require_all_seen("set")
        yield 0, f"This new script doesn't set {', '.join(missing)}. Start it with `set -euo pipefail`."


def _unchecked_mktemp(file: ChangedFile) -> Problems:
    if "errexit" in file.script.options:
        return
    for call in file.script.calls("mktemp"):
        assignment = _assignment_of(call.node)
        if assignment and file.adds(call.line) and not _is_tested(assignment):
            file.script.require_all_seen("set")
            yield call.line, "If mktemp fails, the script goes on with an empty path. Add `set -e` or `|| exit`."


def _discarded_statuses(file: ChangedFile) -> Problems:
    calls = {call.node: call for call in file.script.calls(*_TELLING)}
    for node in walk(file.script.root) if calls else ():
        if discard := ignored_by(node):
            for source in _status_sources(node.named_children[0], pipefail="pipefail" in file.script.options):
                if (call := calls.get(source)) and (line := file.first_added(call.line, line_of(discard) + 1)):
                    yield line, f"The status of {call.program} is thrown away, and its errors with it. Test the status."


def _status_sources(statement: Node, pipefail: bool) -> Iterator[Node]:
    """`statement` and each part of it whose failure would be its own."""
    pending = [statement]
    while pending:
        node = pending.pop()
        yield node
        parts = [child for child in node.named_children if child.type != "comment"]
        if node.type == "list":
            pending += parts[-1:] if any(child.type == "||" for child in node.children) else parts
        elif node.type == "pipeline":
            pending += parts if pipefail else parts[-1:]
        elif node.type in _GROUPS:
            pending += parts[-1:]
        elif node.type in (*_SAME_STATUS, *_SUBSTITUTION):
            pending += parts


def _assignment_of(node: Node) -> Node | None:
    """The `x=$(…)` that captures a command's output."""
    while (parent := node.parent) and parent.type in (*_SUBSTITUTION, "redirected_statement", "list", "pipeline"):
        node = parent
    if parent is None or parent.type != "variable_assignment":
        return None
    return None if parent.parent and parent.parent.type == "command" else parent  # `X=… cmd` sets nothing that lasts.


def _is_tested(node: Node) -> bool:
    """Whether the script acts on an assignment's status, as in `x=$(…) || exit` or `if ! x=$(…)`."""
    while parent := node.parent:
        if parent.type == "list" and node == parent.named_children[0]:
            return not ignored_by(parent)
        if parent.type in _CONDITIONS:
            return node == parent.named_children[0]
        if parent.type not in (*_SAME_STATUS, "list"):
            return False
        node = parent
    return False


LANE = Lane(
    "fail-open",
    "A script must stop when a command fails.",
    check,
    wants=lambda file: file.is_shell,
    about_authoring=True,
)

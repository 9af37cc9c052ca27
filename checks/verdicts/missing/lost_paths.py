"""A path that the doc names and the repository lacks: one that has gone missing, or one that only a reader has."""

import posixpath
import re

from checks.repository.history import removal_of
from checks.shell.wrappers import program_name
from checks.tools.lookups import INTERPRETERS, ecosystem_of_script
from checks.verdicts.edits import Edit, reword
from checks.verdicts.failure import Failure, Verdict
from checks.verdicts.nearest import evident, nearest
from checks.verdicts.reader_only import readers_file, readers_path

_MOST_CANDIDATES = 5000
_RUN_THEIR_OPERAND = INTERPRETERS | {"cd", "pushd", "awk"}
_SHORT_LABELS = {"python3": "py", "javascript": "js", "jsx": "js", "typescript": "ts"}
_ON_ANY_FILE = {"unknown", "inspect", "run", "serve", "watch"}
_IN_ANY_PROJECT = ("", "src", "lib", "app")


def the_docs_path(failure: Failure, path: str) -> Verdict:
    if verdict := readers_path(failure, path):
        return verdict
    if path == "configure" and failure.has("configure.ac"):
        advice = "A checkout has no `configure` until it is generated. Add `autoreconf -i` before this row."
        return Verdict("doc", advice)
    removal = removal_of(failure.tree, path)
    if removal and failure.has(removal.renamed_to):
        advice = f"`{path}` became `{removal.renamed_to}` in commit {removal.commit}. Update the command."
        return Verdict("doc", advice, edit=_repath(failure, path, removal.renamed_to), cause=f"path:{path}")
    if removal is None and _is_the_readers(failure, path):
        return readers_file(path)
    gone = f"The repository has no `{path}`, and no earlier row makes it."
    if removal:
        gone = f"The repository has had no `{path}` since commit {removal.commit}, and no earlier row makes it."
    advice = nearest_path(failure, path) or "Correct the command, or add the step that makes it."
    return Verdict(
        "doc", f"{gone} {advice}", edit=_repath(failure, path, _evident_path(failure, path)), cause=f"path:{path}"
    )


def _is_the_readers(failure: Failure, path: str) -> bool:
    """For a path that the history never held. A slip of the pen, or a place among the project's files, is the doc's."""
    name, folder = posixpath.basename(path), posixpath.dirname(path)
    if not failure.typed(name):
        return False
    if failure.attempt.folder.startswith("~"):
        return not _is_run(failure, name) or _is_shown(failure, name)  # The checkout has no say outside it.
    if evident(name, _siblings(failure, folder)) or (failure.has_folder(folder) and folder not in _IN_ANY_PROJECT):
        return False
    if _is_run(failure, name):
        return _is_shown(failure, name)
    return failure.command.purposes <= _ON_ANY_FILE


def _is_run(failure: Failure, name: str) -> bool:
    """Whether it is the program, the script or the folder of a call, rather than something to work on."""
    for call in failure.calls:
        run = [call.path, *call.operands[:1]] if program_name(call.path) in _RUN_THEIR_OPERAND else [call.path]
        if call.operands[:1] == ["run"]:
            run += call.operands[1:2]
        if any(posixpath.basename(word.rstrip("/")) == name for word in run):
            return True
    return False


def _is_shown(failure: Failure, name: str) -> bool:
    """Whether the page has its reader write the script, or shows code of its language just before."""
    context, ecosystem = failure.command.context, ecosystem_of_script(name)
    if re.search(rf"(?i)\b(?:create|write|save|your)\b[^.]*?[\s`'\"*]{re.escape(name)}\b", context.before):
        return True
    labels = [name.rpartition(".")[2]] if "." in name else []
    if ecosystem and ecosystem.name != "shell":
        labels += [*ecosystem.endings.split(), *ecosystem.interpreters.split()]
    return _SHORT_LABELS.get(context.code_above, context.code_above) in labels


def nearest_path(failure: Failure, path: str) -> str:
    """A sentence that names the same file in another folder, or a like name."""
    paths = _paths(failure)
    name, folder = posixpath.basename(path), posixpath.dirname(path)
    moved = [other for other in paths if posixpath.basename(other) == name]
    like = nearest(name, _siblings(failure, folder))
    found = nearest(path, moved[:_MOST_CANDIDATES], 0) or (like and posixpath.join(folder, like))
    found = found or nearest(path, paths[:_MOST_CANDIDATES], 0.75)
    return f"The nearest is `{found}`." if found else ""


def _evident_path(failure: Failure, path: str) -> str | None:
    name, folder = posixpath.basename(path), posixpath.dirname(path)
    moved = [other for other in _paths(failure) if posixpath.basename(other) == name]
    if moved:
        return moved[0] if len(moved) == 1 else None
    like = evident(name, _siblings(failure, folder))
    return like and posixpath.join(folder, like)


def _repath(failure: Failure, old: str, new: str | None) -> Edit | None:
    """The doc spells both from the folder that the command ran in."""
    if new is None or not re.fullmatch(r"[\w./@+-]+", new) or failure.folder.startswith(("..", "/", "~")):
        return None
    typed, meant = (posixpath.relpath(f"/{path}", f"/{failure.folder}") for path in (old, new))
    if "/" not in meant and any(call.path == typed for call in failure.calls):
        meant = f"./{meant}"
    return reword(failure.command, typed, meant)


def _paths(failure: Failure) -> list[str]:
    return sorted([*failure.tree.entries, *failure.tree.folders - {""}], key=lambda other: other.count("/"))


def _siblings(failure: Failure, folder: str) -> list[str]:
    names = [posixpath.basename(other) for other in _paths(failure) if posixpath.dirname(other) == folder]
    return names[:_MOST_CANDIDATES]

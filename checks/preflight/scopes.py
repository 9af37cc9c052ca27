"""The one reading of a change that every lane shares, for each scope."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checks.config.limits import PREFLIGHT_FILE_BYTES
from checks.errors import CountersignError
from checks.preflight.checkout import is_blob, read_regular, stored_with_plain_newlines, without_filters
from checks.preflight.diff import Comparison, Delta
from checks.preflight.files import ChangedFile
from checks.preflight.index import IndexTree
from checks.repository.blobs import read_blobs
from checks.repository.git import ask, git, records
from checks.repository.trees import CommitTree, Tree, WorkingTree

DEFAULT_BASES = ("origin/HEAD", "origin/main", "main")
_SNIFFED_BYTES = 8000  # As far as git looks for a NUL before it calls a file text.
_LFS_POINTER = b"version https://git-lfs."


@dataclass(frozen=True)
class Change:
    base: str | None
    files: Sequence[ChangedFile]
    unread: Mapping[str, str]  # The reason, by path.
    tree: Tree  # The whole repository, after the change.


@dataclass
class _Contents:
    """The text files of a change, by path. Binary files are dropped as they are read."""

    texts: dict[str, bytes] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)

    def keep(self, path: str, content: bytes) -> None:
        if b"\0" in content[:_SNIFFED_BYTES]:
            return
        if len(content) > PREFLIGHT_FILE_BYTES.value:
            self.unread[path] = f"over the limit of {PREFLIGHT_FILE_BYTES}"
        elif content.startswith(_LFS_POINTER):
            self.unread[path] = "stored in Git LFS"
        else:
            self.texts[path] = content


def working_change(root: Path, base: str | None = None) -> Change:
    """The working tree against its merge base with `base`. Unignored untracked files are new."""
    start = _merge_base(root, base or _default_base(root), "HEAD")
    comparison = Comparison(root, ("diff-index",), (start,), without_filters(root))
    untracked = records(git(root, "ls-files", "-z", "--others", "--exclude-standard"))
    deltas = [*comparison.deltas(), *map(Delta, untracked)]
    contents = _from_disk(
        root, {delta.path: delta.old_blob if delta.old_path == delta.path else "" for delta in deltas}
    )
    return Change(start, _files(comparison, deltas, contents), contents.unread, WorkingTree(root))


def staged_change(root: Path, index: Path | None = None) -> Change:
    """The index against HEAD. In a hook, git may name another `index`, which holds what it will commit."""
    env = without_filters(root) | ({"GIT_INDEX_FILE": str(index)} if index else {})
    head = _commit(root, "HEAD")
    start = head or git(root, "hash-object", "-t", "tree", "--stdin").decode().strip()
    comparison = Comparison(root, ("diff-index", "--cached", "--ita-invisible-in-index"), (start,), env)
    return _stored_change(comparison, head, IndexTree(root, env))


def commit_change(repository: Path, commit: str, base: str) -> Change:
    """A commit against its merge base with `base`. The repository may be bare."""
    head = _required_commit(repository, commit)
    start = _merge_base(repository, base, head)
    return _stored_change(
        Comparison(repository, ("diff-tree",), (start, head), {}), start, CommitTree(repository, head)
    )


def every_line(root: Path) -> Change:
    """Every line of every tracked file counts as added. No file counts as new."""
    contents = _from_disk(root, dict.fromkeys(records(git(root, "ls-files", "-z")), ""))
    files = [ChangedFile(path, content, added=None, new=False) for path, content in contents.texts.items()]
    return Change(None, files, contents.unread, WorkingTree(root))


def _stored_change(comparison: Comparison, base: str | None, tree: Tree) -> Change:
    deltas, contents = list(comparison.deltas()), _Contents()
    paths: dict[str, list[str]] = {}
    for delta in deltas:
        paths.setdefault(delta.blob, []).append(delta.path)
    for blob, content in read_blobs(comparison.repository, list(paths), PREFLIGHT_FILE_BYTES.value):
        for path in paths.pop(blob):
            contents.keep(path, content)
    left = f"over the limit of {PREFLIGHT_FILE_BYTES}, or not fetched"
    unread = contents.unread | {path: left for sharing in paths.values() for path in sharing}
    return Change(base, _files(comparison, deltas, contents), unread, tree)


def _from_disk(root: Path, old_blobs: Mapping[str, str]) -> _Contents:
    """Git lists a file that was only touched, so one that still equals its old blob is dropped here."""
    contents = _Contents()
    for path, old_blob in old_blobs.items():
        try:
            content = read_regular(root, path, PREFLIGHT_FILE_BYTES.value)
        except OSError as error:
            contents.unread[path] = f"can't be read: {error.strerror}"
            continue
        if content is not None and not (old_blob and is_blob(content, old_blob)):
            contents.keep(path, content)
    texts = contents.texts
    for path in stored_with_plain_newlines(root, [path for path in texts if b"\r\n" in texts[path]]):
        texts[path] = texts[path].replace(b"\r\n", b"\n")
        if is_blob(texts[path], old_blobs[path]):
            del texts[path]
    return contents


def _files(comparison: Comparison, deltas: Iterable[Delta], contents: _Contents) -> list[ChangedFile]:
    texts = [delta for delta in deltas if delta.path in contents.texts]
    added = comparison.added_lines([delta for delta in texts if delta.old_path])
    return [
        ChangedFile(
            delta.path,
            contents.texts[delta.path],
            added=added.get(delta.path, ()) if delta.old_path else None,
            new=delta.old_path is None,
        )
        for delta in texts
    ]


def _commit(repository: Path, revision: str) -> str | None:
    found = ask(repository, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return found if found and found.isalnum() else None  # `^main` resolves too, to `^` and an id.


def _required_commit(repository: Path, revision: str) -> str:
    if commit := _commit(repository, revision):
        return commit
    if revision == "HEAD":
        raise CountersignError("This branch has no commits to compare. Use --staged or --all until it has one.")
    raise CountersignError(f"{revision} names no commit in this repository. Check the name, or fetch it first.")


def _default_base(root: Path) -> str:
    for name in DEFAULT_BASES:
        if _commit(root, name):
            return name
    raise CountersignError(
        f"There is no base to compare with: none of {', '.join(DEFAULT_BASES)} names a commit. "
        "Give one with --base, or use --staged or --all."
    )


def _merge_base(repository: Path, base: str, head: str) -> str:
    head_commit = _required_commit(repository, head)
    if found := ask(repository, "merge-base", _required_commit(repository, base), head_commit):
        return found
    if ask(repository, "rev-parse", "--is-shallow-repository") == "true":
        raise CountersignError(
            f"This shallow clone doesn't reach back to where {head} left {base}. Run `git fetch --unshallow`."
        )
    raise CountersignError(f"{base} and {head} share no history. Choose another base.")

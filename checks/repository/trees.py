"""A repository's files, read from a working tree or from a commit through one interface."""

import os
import posixpath
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from checks.config import limits
from checks.errors import CountersignError
from checks.repository.blobs import read_blobs
from checks.repository.git import ask, git, records

EntryKind = Literal["file", "link", "submodule"]
_KINDS: dict[str, EntryKind] = {"120000": "link", "160000": "submodule"}
_MAX_LINKS = 40  # What Linux follows before it reports a loop.


class Unreadable(CountersignError):
    """A file that exists but was not read, because of its size or its permissions."""


@dataclass(frozen=True)
class Entry:
    kind: EntryKind
    executable: bool = False
    tracked: bool = True


class Tree(ABC):
    """Paths are relative to the root, with forward slashes. Nothing outside the repository is ever read."""

    commit: str | None
    git_folder: Path | None = None  # Where git can be asked about its history.

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        return self._list()

    @cached_property
    def folders(self) -> frozenset[str]:
        """Every folder that holds a file, with "" for the root."""
        found = {""}
        for path in self.entries:
            while (path := posixpath.dirname(path)) not in found:
                found.add(path)
        return frozenset(found)

    def has_folder(self, path: str) -> bool:
        return path == "." or path in self.folders

    def has(self, path: str) -> bool:
        """A file or a folder."""
        return bool(path) and (self.has_folder(path) or path in self.entries)

    def resolve(self, path: str) -> str | None:
        """The file that `path` names, or None. A link is followed only to a tracked file."""
        if path.startswith("/"):
            return None
        pending, reached, links = path.split("/"), "", 0
        while pending:
            reached = posixpath.normpath(posixpath.join(reached, pending.pop(0)))
            entry = self.entries.get(reached)
            if entry and entry.kind == "link":
                target, links = self._link_target(reached), links + 1
                if links > _MAX_LINKS or target.startswith("/"):
                    return None
                pending, reached = target.split("/") + pending, posixpath.dirname(reached)
        entry = self.entries.get(reached)
        return reached if entry and entry.kind == "file" and (entry.tracked or not links) else None

    def read(self, path: str) -> bytes | None:
        """The bytes of the file that `path` names, or None where there is none. Raises `Unreadable`."""
        resolved = self.resolve(path)
        if resolved is None:
            return None
        try:
            if self._size(resolved) > limits.DOC_BYTES.value:
                raise Unreadable(f"{path} was not read: it is over the limit of {limits.DOC_BYTES}.")
            return self._content(resolved)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise Unreadable(f"{path} was not read: {error.strerror}.") from None

    def text(self, path: str) -> str | None:
        content = self.read(path)
        return None if content is None else decode(content)

    def text_or_empty(self, path: str) -> str:
        """Empty for a file that is missing or can't be read."""
        try:
            return self.text(path) or ""
        except Unreadable:
            return ""

    def read_ahead(self, paths: Iterable[str]) -> None:
        """Says that these files will be read, for a tree that reads many together more quickly."""
        return

    @abstractmethod
    def _list(self) -> Mapping[str, Entry]: ...

    @abstractmethod
    def _size(self, path: str) -> int: ...

    @abstractmethod
    def _content(self, path: str) -> bytes: ...

    @abstractmethod
    def _link_target(self, path: str) -> str: ...


def decode(content: bytes) -> str:
    """A file's text, with no byte-order mark and plain newlines."""
    return content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


@cache  # There are few distinct ones, and a large checkout asks for each thousands of times.
def entry_on_disk(mode: int, tracked: bool) -> Entry | None:
    """By `lstat`'s mode. A folder that git lists is a submodule, and a pipe or a device is nothing."""
    if stat.S_ISREG(mode):
        return Entry("file", bool(mode & stat.S_IXUSR), tracked)
    if stat.S_ISLNK(mode) or stat.S_ISDIR(mode):
        return Entry("link" if stat.S_ISLNK(mode) else "submodule", tracked=tracked)
    return None


@cache
def entry_in_git(mode: str) -> Entry:
    return Entry(_KINDS.get(mode, "file"), mode == "100755")


class WorkingTree(Tree):
    """A checkout as it is on disk: its tracked and unignored files."""

    def __init__(self, root: Path) -> None:
        self.root = self.git_folder = root
        self.commit = ask(root, "rev-parse", "--verify", "--quiet", "HEAD")

    def _list(self) -> Mapping[str, Entry]:
        entries, root = {}, str(self.root)
        for record in records(git(self.root, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")):
            path, tracked = record[2:].rstrip("/"), record[0] != "?"
            try:
                mode = os.lstat(f"{root}/{path}").st_mode
            except OSError:
                continue  # Deleted, but still in the index.
            if entry := entry_on_disk(mode, tracked):
                entries[path] = entry
        return entries

    def _size(self, path: str) -> int:
        return (self.root / path).stat().st_size

    def _content(self, path: str) -> bytes:
        return (self.root / path).read_bytes()

    def _link_target(self, path: str) -> str:
        return os.readlink(self.root / path)


class CommitTree(Tree):
    """One commit of a repository, which may be bare."""

    commit: str

    def __init__(self, repository: Path, commit: str) -> None:
        self.repository = self.git_folder = repository
        self.commit = commit
        self._read_ahead: dict[str, bytes] = {}  # By object id.

    def read_ahead(self, paths: Iterable[str]) -> None:
        ids = [self._objects[path][2] for path in paths]
        self._read_ahead.update(read_blobs(self.repository, ids, limits.DOC_BYTES.value))

    @cached_property
    def _objects(self) -> dict[str, list[str]]:
        """Mode, type, object id and size, by path."""
        listing = git(self.repository, "ls-tree", "-r", "-z", "-l", "--full-tree", "--end-of-options", self.commit)
        return {path: facts.split() for facts, path in (record.split("\t", 1) for record in records(listing))}

    def _list(self) -> Mapping[str, Entry]:
        return {path: entry_in_git(mode) for path, (mode, *_) in self._objects.items()}

    def _size(self, path: str) -> int:
        return int(self._objects[path][3])

    def _content(self, path: str) -> bytes:
        blob = self._objects[path][2]
        return self._read_ahead.get(blob) or git(self.repository, "cat-file", "blob", blob)

    def _link_target(self, path: str) -> str:
        return os.fsdecode(self._content(path))

"""Which tracked files a command changed: `lstat` them all, and hash only what differs."""

import hashlib
import os
import stat
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from checks.config.limits import MB
from checks.execution.activity import Activity
from checks.execution.history import SLOW_SECONDS
from checks.repository.git import git, records

_MAX_HASHED_BYTES = 256 * MB
_FEW_FILES = 500  # Looking at this many costs less than watching their folders.


@dataclass(frozen=True)
class Tracked:
    contents: Mapping[str, str]  # Git's mode and object id, by path.
    unsure: frozenset[str] = frozenset()  # Those whose bytes on disk may not be the index's.
    hash_name: str = "sha1"


def tracked_files(root: Path, env: Mapping[str, str], *, is_pristine: bool = False) -> Tracked:
    """Git would read every file again to see that a checkout it has only just made is pristine."""
    contents = {}
    for record in records(git(root, "ls-files", "-z", "--stage", env=env)):
        facts, path = record.split("\t", 1)
        if not facts.startswith("160000"):
            contents[path] = facts.rpartition(" ")[0]
    modified = b"" if is_pristine else git(root, "ls-files", "-z", "--modified", env=env, timeout=SLOW_SECONDS)
    converted = git(root, "ls-files", "-z", "--", ":(attr:eol=crlf)", ":(attr:filter=lfs)", ":(attr:ident)", env=env)
    is_sha256 = len(next(iter(contents.values()), "")) > 64
    return Tracked(contents, frozenset(records(modified + converted)), "sha256" if is_sha256 else "sha1")


def _by_folder(paths: Iterable[str]) -> dict[str, list[str]]:
    """With an entry for every folder above them too."""
    folders: dict[str, list[str]] = {}
    for path in paths:
        folder = path.rpartition("/")[0]
        folders.setdefault(folder, []).append(path)
        while folder and (folder := folder.rpartition("/")[0]) not in folders:
            folders[folder] = []
    return folders


class Changes:
    """The files belong to the sandbox, so nothing here blocks on a pipe, reads without bound or shows what it read."""

    def __init__(self, root: Path, tracked: Tracked) -> None:
        self._root, self._hash_name, self._prefix = root, tracked.hash_name, f"{root}/"
        self._files = _by_folder(tracked.contents)
        self._activity = Activity(root, self._files) if len(tracked.contents) > _FEW_FILES else None
        self._stamps = {path: self._stamp(path) for path in tracked.contents}
        self._contents = {**tracked.contents, **{path: self._content(path) for path in tracked.unsure}}

    def since_last_look(self) -> tuple[str, ...]:
        folders = self._activity.written() if self._activity else self._files
        stamps = {path: self._stamp(path) for folder in folders for path in self._files[folder]}
        contents = {path: self._content(path) for path, stamp in stamps.items() if stamp != self._stamps[path]}
        changed = tuple(sorted(path for path, content in contents.items() if content != self._contents[path]))
        self._stamps |= stamps
        self._contents |= contents
        return changed

    def close(self) -> None:
        if self._activity:
            self._activity.close()

    def _stamp(self, path: str) -> tuple[int, int, int] | None:
        try:
            facts = os.lstat(self._prefix + path)
        except OSError:
            return None
        return facts.st_ctime_ns, facts.st_ino, facts.st_size

    def _content(self, path: str) -> str:
        """As git would list it."""
        file = self._root / path
        try:
            facts = file.lstat()
            if stat.S_ISLNK(facts.st_mode):
                return f"120000 {self._object_id(os.fsencode(os.readlink(file)))}"
            if not stat.S_ISREG(facts.st_mode) or facts.st_size > _MAX_HASHED_BYTES or file.resolve() != file:
                return f"unread {facts.st_ino} {facts.st_mtime_ns}"
            with open(os.open(file, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", buffering=0) as opened:
                digest = hashlib.new(self._hash_name, b"blob %d\0" % facts.st_size, usedforsecurity=False)
                for _ in range(0, facts.st_size, MB):
                    digest.update(opened.read(MB) or b"")
        except (OSError, RuntimeError):
            return "missing"
        return f"{'100755' if facts.st_mode & stat.S_IXUSR else '100644'} {digest.hexdigest()}"

    def _object_id(self, content: bytes) -> str:
        return hashlib.new(self._hash_name, b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()

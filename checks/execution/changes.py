"""Which tracked files a command changed: `lstat` them all, and hash only what differs."""

import hashlib
import os
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from checks.execution.history import SLOW_SECONDS
from checks.git import git, records
from checks.limits import MB

_MAX_HASHED_BYTES = 256 * MB
_Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Tracked:
    contents: Mapping[str, str]  # Git's mode and object id, by path.
    unsure: frozenset[str] = frozenset()  # Those whose bytes on disk may not be the index's.
    hash_name: str = "sha1"


def tracked_files(root: Path, env: Mapping[str, str]) -> Tracked:
    contents = {}
    for record in records(git(root, "ls-files", "-z", "--stage", env=env)):
        facts, path = record.split("\t", 1)
        if not facts.startswith("160000"):
            contents[path] = facts.rpartition(" ")[0]
    modified = git(root, "ls-files", "-z", "--modified", env=env, timeout=SLOW_SECONDS)
    converted = git(root, "ls-files", "-z", "--", ":(attr:eol=crlf)", ":(attr:filter=lfs)", ":(attr:ident)", env=env)
    is_sha256 = len(next(iter(contents.values()), "")) > 64
    return Tracked(contents, frozenset(records(modified + converted)), "sha256" if is_sha256 else "sha1")


class Changes:
    """The files belong to the sandbox, so nothing here blocks on a pipe, reads without bound or shows what it read."""

    def __init__(self, root: Path, tracked: Tracked) -> None:
        self._root, self._hash_name = root, tracked.hash_name
        self._paths = list(tracked.contents)
        self._encoded = [os.fsencode(path) for path in self._paths]
        self._stamps = self._stamp_all()
        self._contents = {**tracked.contents, **{path: self._content(path) for path in tracked.unsure}}

    def since_last_look(self) -> tuple[str, ...]:
        before, self._stamps = self._stamps, self._stamp_all()
        if before == self._stamps:
            return ()
        touched = [path for path, old, new in zip(self._paths, before, self._stamps, strict=True) if old != new]
        now = {path: self._content(path) for path in touched}
        changed = tuple(path for path in touched if now[path] != self._contents[path])
        self._contents |= now
        return changed

    def _stamp_all(self) -> list[_Stamp]:
        try:
            root = os.open(self._root, os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW)
        except OSError:
            return [None] * len(self._paths)
        stamps: list[_Stamp] = []
        lstat, add = os.lstat, stamps.append  # This loop is most of a command's cost in a large repository.
        for path in self._encoded:
            try:
                facts = lstat(path, dir_fd=root)
                add((facts.st_ctime_ns, facts.st_ino, facts.st_size))
            except OSError:
                add(None)
        os.close(root)
        return stamps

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

"""What is staged, as a tree."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from checks.repository.git import git, records
from checks.repository.trees import Entry, Tree, entry_in_git


class IndexTree(Tree):
    """The files that the index holds. `env` may name another index file."""

    commit = None

    def __init__(self, root: Path, env: Mapping[str, str]) -> None:
        self.root = root
        self.env = env

    @cached_property
    def _staged(self) -> dict[str, list[str]]:
        """Mode, object id and stage, by path."""
        listing = records(git(self.root, "ls-files", "--stage", "-z", env=self.env))
        return {path: facts.split() for facts, path in (record.split("\t", 1) for record in listing)}

    def _list(self) -> Mapping[str, Entry]:
        return {path: entry_in_git(mode) for path, (mode, *_) in self._staged.items()}

    def _size(self, path: str) -> int:
        return int(git(self.root, "cat-file", "-s", self._staged[path][1]))

    def _content(self, path: str) -> bytes:
        return git(self.root, "cat-file", "blob", self._staged[path][1])

    def _link_target(self, path: str) -> str:
        return os.fsdecode(self._content(path))

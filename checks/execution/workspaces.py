"""Where a batch runs. Git touches a workspace only before the first command: its `.git` is untrusted after that."""

import contextlib
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from checks.execution.changes import Tracked, tracked_files
from checks.execution.clones import Extras, clone_commit
from checks.execution.copies import copy_checkout, has_lfs_files, is_checkout
from checks.execution.history import PLAIN, git_folder
from checks.execution.places import Places
from checks.execution.scratch import explaining_file_errors, scratch_folder, sweep
from checks.repository.trees import WorkingTree

__all__ = ["Workspace", "checkout_of_commit", "copy_of_checkout", "in_place", "sweep"]


@dataclass(frozen=True)
class Workspace:
    """It serves one run."""

    places: Places
    tracked: Tracked
    source: Path  # The checkout or mirror that it stands for.
    in_place: bool = False
    git_paths: tuple[Path, ...] = ()  # In place, what must stay read-only.
    submodules_fetched: bool = False
    lfs_fetched: bool = False

    @property
    def root(self) -> Path:
        return self.places.root


@contextlib.contextmanager
def copy_of_checkout(root: Path, name: str) -> Iterator[Workspace]:
    """The tracked and unignored files as they are on disk, with the index and the history."""
    with _places(name) as places:
        with explaining_file_errors():
            whole, is_pristine = copy_checkout(root, places.root)
            tracked = tracked_files(places.root, PLAIN, is_pristine=is_pristine)
        yield Workspace(places, tracked, root.resolve(), submodules_fetched=whole, lfs_fetched=has_lfs_files(root))


@contextlib.contextmanager
def in_place(root: Path) -> Iterator[Workspace]:
    root = root.resolve()
    with _places(root.name, root) as places:
        nested = _nested_checkouts(root)
        git_paths = {path for each in (root, *nested) if is_checkout(each) for path in _git_paths(each)}
        yield Workspace(
            places,
            tracked_files(root, {}),
            root,
            in_place=True,
            git_paths=tuple(sorted(git_paths)),
            submodules_fetched=all(map(is_checkout, nested)),
            lfs_fetched=has_lfs_files(root),
        )


@contextlib.contextmanager
def checkout_of_commit(
    mirror: Path, commit: str, name: str, *, origin: str = "", branch: str = "", extras: Extras | None = None
) -> Iterator[Workspace]:
    """What a fresh clone at `commit` holds. The credentials that `extras` uses never enter the sandbox."""
    with _places(name) as places:
        with explaining_file_errors():
            clone_commit(mirror, places.root, commit, branch, origin)
            if extras:
                extras.fetch(places.root, origin)
            tracked = tracked_files(places.root, PLAIN, is_pristine=True)
        submodules, lfs = (extras.submodules, extras.lfs) if extras else (False, False)
        yield Workspace(places, tracked, mirror.resolve(), submodules_fetched=submodules, lfs_fetched=lfs)


@contextlib.contextmanager
def _places(name: str, root: Path | None = None) -> Iterator[Places]:
    name = posixpath.basename(name.replace("\0", ""))
    with scratch_folder() as base:
        places = Places(base, root or base / "work" / (name if name.strip(".") else "repository"))
        with explaining_file_errors():
            for folder in places.private:
                folder.mkdir()
        yield places


def _nested_checkouts(root: Path) -> list[Path]:
    direct = [root / path for path, entry in WorkingTree(root).entries.items() if entry.kind == "submodule"]
    return direct + [below for each in direct if is_checkout(each) for below in _nested_checkouts(each)]


def _git_paths(checkout: Path) -> tuple[Path, ...]:
    """In a linked worktree or a submodule, `.git` is a file that names the other two."""
    return (checkout / ".git", git_folder(checkout, "--git-dir"), git_folder(checkout))

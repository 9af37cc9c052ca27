"""A copy of a person's checkout: its history, its index, and its tracked and unignored files."""

import contextlib
import os
import posixpath
import shutil
import stat
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from checks.execution.history import PLAIN, SLOW_SECONDS, copy_history, git_folder, refs_of, use_lfs
from checks.repository.git import ask, git, records

# With more, git checks the unchanged ones out, as for a clone. That is several times quicker, but keeps no times.
_MOST_COPIED = 5000
_SUBMODULE = "160000"


class Copied(NamedTuple):
    is_whole: bool  # Every submodule was there to copy.
    is_pristine: bool  # Git wrote every tracked file.


def copy_checkout(source: Path, root: Path) -> Copied:
    head = ask(source, "symbolic-ref", "--quiet", "HEAD") or ask(source, "rev-parse", "HEAD") or "refs/heads/main"
    refs = refs_of(source, "refs/heads", "refs/tags", "refs/remotes")
    copy_history(source, root, refs, head, ask(source, "config", "--get", "remote.origin.url") or "")
    index = git(source, "ls-files", "-z", "--stage")
    git(root, "update-index", "-z", "--index-info", stdin=index, env=PLAIN)
    tracked = dict.fromkeys(record.partition("\t")[2] for record in records(index))
    unchanged = _check_out_unchanged(source, root) if len(tracked) > _MOST_COPIED else set()
    if has_lfs_files(source) and shutil.which("git-lfs"):
        use_lfs(root)
    others = records(git(source, "ls-files", "-z", "--others", "--exclude-standard", timeout=SLOW_SECONDS))
    changed = [path for path in tracked if path not in unchanged]
    whole = _copy_files(source, root, [*changed, *(path.rstrip("/") for path in others)])
    if changed:
        git(root, "update-index", "-q", "--unmerged", "--refresh", env=PLAIN, timeout=SLOW_SECONDS)
    return Copied(whole, is_pristine=not changed)


def is_checkout(folder: Path) -> bool:
    return (folder / ".git").exists()


def has_lfs_files(checkout: Path) -> bool:
    return any((git_folder(checkout) / "lfs" / "objects").glob("*"))


def _check_out_unchanged(source: Path, root: Path) -> set[str]:
    """Not what a filter such as LFS fills in, nor what git has been told not to look at."""
    listing = records(git(source, "ls-files", "-z", "-v", "--stage", "--", ":(attr:!filter)"))
    plain = (record for record in listing if record.startswith("H ") and not record.startswith(_SUBMODULE, 2))
    changed = set(records(git(source, "diff-files", "-z", "--name-only", "--ignore-submodules", timeout=SLOW_SECONDS)))
    paths = [path for record in plain if (path := record.partition("\t")[2]) not in changed]
    checkout = ("-c", "checkout.workers=0", "checkout-index", "-z", "--index", "--stdin")
    git(root, *checkout, stdin=os.fsencode("\0".join([*paths, ""])), env=PLAIN, timeout=SLOW_SECONDS)
    return set(paths)


def _copy_files(source: Path, root: Path, paths: Iterable[str]) -> bool:
    @cache
    def enter(folder: str) -> bool:
        """The index may list files below what is now a link, and they may lie anywhere."""
        if folder and (not enter(posixpath.dirname(folder)) or os.path.islink(source / folder)):
            return False
        (root / folder).mkdir(exist_ok=True)
        return True

    whole = True
    for path in paths:
        try:
            mode = os.lstat(f"{source}/{path}").st_mode
        except OSError:
            continue  # Deleted, but still in the index.
        if not enter(posixpath.dirname(path)):
            continue
        if stat.S_ISDIR(mode) and enter(path):
            whole &= is_checkout(source / path) and copy_checkout(source / path, root / path).is_whole
        elif stat.S_ISREG(mode) or stat.S_ISLNK(mode):
            with contextlib.suppress(FileNotFoundError):  # An editor's file that came and went.
                shutil.copy2(f"{source}/{path}", f"{root}/{path}", follow_symlinks=False)
    return whole

"""Limits that the kernel enforces, where this process has been delegated a cgroup (version 2)."""

import contextlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from checks.errors import CountersignError

VARIABLE = "COUNTERSIGN_CGROUP"
_PREFIX = "countersign-run-"


@dataclass(frozen=True)
class Cgroup:
    folder: Path

    def count(self, file: str, event: str) -> int:
        """How often the kernel has enforced a limit, as in `count("memory.events", "oom_kill")`."""
        words = _read(self.folder / file).split()
        return int(words[words.index(event) + 1]) if event in words else 0


def delegated() -> Path | None:
    """A cgroup in which we may make others with limits on memory and processes."""
    if named := os.environ.get(VARIABLE):
        if not _has_controllers(Path(named)):
            raise CountersignError(
                f"{VARIABLE} must name a writable cgroup with memory and pids in its cgroup.subtree_control, "
                f"which {named} is not. Unset it to have limits watched instead."
            )
        return Path(named)
    own = next((line[4:] for line in _read(Path("/proc/self/cgroup")).splitlines() if line.startswith("0::/")), "")
    parent = Path("/sys/fs/cgroup", own).parent  # A cgroup that holds processes can't have limited children.
    # Root may write to any cgroup, so for root that is no sign of delegation.
    return parent if own and os.getuid() and _has_controllers(parent) else None


def limited(pids: Iterable[int], name: str, *, memory: int, tasks: int) -> Cgroup | None:
    """Move `pids` into a new cgroup. Gives None where that isn't possible."""
    parent = delegated()
    if parent is None:
        return None
    folder = parent / f"{_PREFIX}{name}"
    try:
        folder.mkdir()
        (folder / "memory.max").write_text(str(memory))
        (folder / "pids.max").write_text(str(tasks))
        for pid in pids:
            (folder / "cgroup.procs").write_text(str(pid))
    except OSError:
        return None
    return Cgroup(folder)


def remove_unused() -> None:
    """The kernel refuses to remove one that still holds a process, so this also clears up after a crash."""
    parent = delegated()
    for folder in parent.glob(f"{_PREFIX}*") if parent else ():
        with contextlib.suppress(OSError):
            folder.rmdir()


def _has_controllers(folder: Path) -> bool:
    enabled = _read(folder / "cgroup.subtree_control").split()
    return "memory" in enabled and "pids" in enabled and os.access(folder / "cgroup.procs", os.W_OK)


def _read(file: Path) -> str:
    try:
        return file.read_text()
    except OSError:
        return ""

"""Which folders have seen a write, from inotify. It spares a large repository an `lstat` of every file a command."""

import contextlib
import os
import struct
from collections.abc import Collection
from pathlib import Path

from checks.execution.supervisor import kernel

_WRITES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200  # Modify, attributes, close, both moves, create, delete.
_LOST_TRACK = 0x400 | 0x800 | 0x4000 | 0x8000  # The folder was deleted or moved, or events were dropped.
_ONLY_A_REAL_FOLDER = 0x1000000 | 0x2000000
_EVENT = struct.Struct("=iIII")


class Activity:
    """`folders` are relative to `root`, and include the parents of each."""

    def __init__(self, root: Path, folders: Collection[str]) -> None:
        self._root, self._folders = root, folders
        self._watches: dict[int, str] = {}
        self._events: int | None = None
        with contextlib.suppress(OSError):  # This user has too many already.
            self._events = kernel.call("inotify_init1", os.O_NONBLOCK | os.O_CLOEXEC)
        self._watch_all()

    def written(self) -> Collection[str]:
        """The folders that may have changed since the last call: all of them, wherever that isn't certain."""
        events = self._read()
        if len(self._watches) < len(self._folders) or any(mask & _LOST_TRACK for _, mask in events):
            self._watch_all()
            return self._folders
        return {self._watches[watch] for watch, _ in events if watch in self._watches}

    def close(self) -> None:
        if self._events is not None:
            os.close(self._events)

    def _watch_all(self) -> None:
        self._watches = {}
        for folder in self._folders if self._events is not None else ():
            with contextlib.suppress(OSError):
                path, mask = os.fsencode(self._root / folder), _WRITES | _LOST_TRACK | _ONLY_A_REAL_FOLDER
                self._watches[kernel.call("inotify_add_watch", self._events, path, mask)] = folder

    def _read(self) -> set[tuple[int, int]]:
        """One read, which holds a full queue. A background job could keep a loop busy for ever."""
        try:
            data = b"" if self._events is None else os.read(self._events, 2**23)
        except BlockingIOError:
            data = b""
        events, position = set(), 0
        while position < len(data):
            watch, mask, _, name_length = _EVENT.unpack_from(data, position)
            events.add((watch, mask))
            position += _EVENT.size + name_length
        return events

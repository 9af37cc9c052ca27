"""The versions of the dependencies that a run installed, read from its folders once it has ended.

The run wrote those folders, so no link is followed, nothing is run, and the work is bounded.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from checks.tools.ecosystem import InstallRecord
from checks.tools.ecosystems import ECOSYSTEMS

_MOST_ENTRIES = 100_000
_MOST_BYTES = 32 * 2**20
_LARGEST_FILE = 4 * 2**20
_MOST_PACKAGES = 3000
_PLAIN = re.compile(r"[\w@][\w@./+!-]{0,99}", re.ASCII)


def installed_versions(folders: Sequence[Path]) -> dict[str, str]:
    """By "ecosystem:name". `folders` were resolved before the run, which may have put a link in the place of one."""
    reader = _Reader()
    starts = [str(folder) for folder in folders if os.path.realpath(folder) == str(folder)]
    versions: dict[str, set[str]] = defaultdict(set)
    for ecosystem in ECOSYSTEMS:
        for record in ecosystem.installed:
            for name, version in reader.packages(starts, record):
                if _PLAIN.fullmatch(name) and _PLAIN.fullmatch(version) and len(versions) < _MOST_PACKAGES:
                    versions[f"{ecosystem.name}:{name}"].add(version)
    return {name: " and ".join(sorted(found)[:5]) for name, found in sorted(versions.items())}


class _Reader:
    def __init__(self) -> None:
        self._listings: dict[str, list[os.DirEntry[str]]] = {}
        self._entries_left = _MOST_ENTRIES
        self._bytes_left = _MOST_BYTES

    def packages(self, starts: list[str], record: InstallRecord) -> Iterator[tuple[str, str]]:
        for pattern in record.paths.split():
            for entry in self._matching(starts, pattern.split("/")):
                # A file of the wrong shape says nothing.
                with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
                    text = entry.path if record.by_path else self._text(entry)
                    yield from ((str(name), str(version)) for name, version in record.read(text))

    def _matching(self, folders: list[str], parts: list[str]) -> list[os.DirEntry[str]]:
        entries = [entry for folder in folders for entry in self._listing(folder) if fnmatchcase(entry.name, parts[0])]
        if len(parts) == 1:
            return entries
        return self._matching([entry.path for entry in entries if entry.is_dir(follow_symlinks=False)], parts[1:])

    def _listing(self, folder: str) -> list[os.DirEntry[str]]:
        if folder not in self._listings:
            found = self._listings[folder] = []
            with suppress(OSError), os.scandir(folder) as entries:
                found += islice(entries, self._entries_left)
            self._entries_left -= len(found)
        return self._listings[folder]

    def _text(self, entry: os.DirEntry[str]) -> str:
        size = entry.stat(follow_symlinks=False).st_size
        if not entry.is_file(follow_symlinks=False) or size > min(_LARGEST_FILE, self._bytes_left):
            return ""
        self._bytes_left -= size
        with open(os.open(entry.path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return file.read(size).decode("utf-8-sig", errors="replace")

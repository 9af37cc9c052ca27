"""Files as git stores them, many read in one call."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from checks.config.limits import MB
from checks.repository.git import git

_BATCH_BYTES = 32 * MB


def read_blobs(repository: Path, ids: Iterable[str], limit: int) -> Iterator[tuple[str, bytes]]:
    """Each object's id and bytes. One that is missing or larger than `limit` is left out, unread."""
    batch: list[str] = []
    total = 0
    for blob, size in _sizes(repository, ids).items():
        if size <= limit:
            batch.append(blob)
            total += size
        if total > _BATCH_BYTES:
            yield from _read(repository, batch)
            batch, total = [], 0
    yield from _read(repository, batch)


def _sizes(repository: Path, ids: Iterable[str]) -> dict[str, int]:
    answers = [line.split() for line in os.fsdecode(_cat_file(repository, "--batch-check", ids)).splitlines()]
    return {answer[0]: int(answer[2]) for answer in answers if answer[1] == "blob"}


def _read(repository: Path, ids: list[str]) -> Iterator[tuple[str, bytes]]:
    stream = io.BytesIO(_cat_file(repository, "--batch", ids))
    for blob in ids:
        size = int(stream.readline().split()[2])
        yield blob, stream.read(size)
        stream.readline()


def _cat_file(repository: Path, mode: str, ids: Iterable[str]) -> bytes:
    request = "".join(f"{blob}\n" for blob in ids).encode()
    return git(repository, "cat-file", mode, stdin=request) if request else b""

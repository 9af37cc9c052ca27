"""Hiding secrets in a stream of output, wherever its chunks happen to end."""

import os
import re
from collections.abc import Iterable

MASK = b"***"
_MIN_LINE = 8  # Shorter lines of a many-line secret, such as a JSON file's braces, are not secret.


class Masker:
    def __init__(self, secrets: Iterable[str]) -> None:
        whole = {os.fsencode(secret) for secret in secrets}
        lines = {line.strip() for secret in whole for line in secret.splitlines() if len(line.strip()) >= _MIN_LINE}
        self._secrets = sorted((whole | lines | {secret.strip() for secret in whole}) - {b""}, key=len, reverse=True)
        self._pattern = re.compile(b"|".join(map(re.escape, self._secrets)))
        self._held = b""

    def feed(self, data: bytes) -> bytes:
        """What is safe to show so far. An end that may begin a secret is held until more comes, or b"" ends it."""
        if not self._secrets:
            return data
        text, self._held = self._held + data, b""
        if not data:
            return self._pattern.sub(MASK, text)
        shown, position = [], 0
        undecided = self._undecided_from(text, 0)
        for match in self._pattern.finditer(text) if any(secret in text for secret in self._secrets) else ():
            if match.start() >= undecided:
                break
            shown += [text[position : match.start()], MASK]
            position = match.end()
            if position > undecided:
                undecided = self._undecided_from(text, position)
        self._held = text[undecided:]
        return b"".join([*shown, text[position:undecided]])

    def _undecided_from(self, text: bytes, start: int) -> int:
        """The first place from which the rest of `text` is the beginning of a longer secret."""
        earliest = len(text)
        for secret in self._secrets:
            place = text.find(secret[:1], max(start, len(text) - len(secret) + 1), earliest)
            while place >= 0 and not secret.startswith(text[place:]):
                place = text.find(secret[:1], place + 1, earliest)
            earliest = place if place >= 0 else earliest
        return earliest

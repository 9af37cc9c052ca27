"""One event as it is hashed and exported. Nothing here needs Django, so an export verifies anywhere."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

VERSION = 1
GENESIS = "0" * 64  # What the first event gives as the previous hash.


def canonical(body: Mapping[str, Any]) -> str:
    """Sorted, unspaced JSON in ASCII, which both databases store unchanged, NUL and stray surrogates included."""
    return json.dumps(body, sort_keys=True, separators=(",", ":"), allow_nan=False)


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


@dataclass(frozen=True)
class Entry:
    text: str  # The canonical bytes.
    hash: str

    @property
    def is_intact(self) -> bool:
        return hash_of(self.text) == self.hash

    @property
    def line(self) -> str:
        """The stored bytes with the hash as a last key. They are never encoded anew, which could hide a change."""
        return f'{self.text[:-1]},"hash":{json.dumps(self.hash)}}}\n'

"""The random strings in tokens and links. Whoever bears one has its rights, so only its hash is stored."""

import hashlib
import secrets


def new_secret() -> str:
    """Hexadecimal, so that a double click selects all of it and no mail program breaks it."""
    return secrets.token_hex(32)


def digest_of(secret: str) -> str:
    """A slow hash would add nothing: 256 random bits can't be guessed."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

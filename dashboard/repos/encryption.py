"""Secrets at rest. The key is outside the database, so a dump alone reveals none of them."""

import base64
import hashlib

from cryptography.fernet import Fernet, InvalidToken

from checks.errors import CountersignError
from dashboard.keys import key


def encrypt(secret: str) -> str:
    return _fernet().encrypt(secret.encode()).decode()


def decrypt(encrypted: str, what: object) -> str:
    try:
        return _fernet().decrypt(encrypted).decode()
    except InvalidToken:
        raise CountersignError(
            f"{what} can't be decrypted: it was saved with another key. "
            "Give every machine the same COUNTERSIGN_ENCRYPTION_KEY, or save the secret again."
        ) from None


def _fernet() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(key("encryption").encode()).digest()))

"""The record that keeps an external family (paid, or changing outside state) from being retried blindly.

It belongs to the repository, so a new worktree is no way round it.
"""

from pathlib import Path

from checks.gates.checkouts import Checkout, digest, seal, unseal
from checks.gates.manifest import Family


def has_failed(checkout: Checkout, family: Family) -> bool:
    return _path(checkout, family, "failed").exists()


def claim_attempt(checkout: Checkout, family: Family, fingerprint: str) -> bool:
    """Whether the family may run now. The attempt counts as failed until `record_pass`, so a crash can't free it."""
    try:
        _path(checkout, family, "failed").touch(exist_ok=False)
    except FileExistsError:
        permit = _path(checkout, family, "permit")
        if (unseal(permit) or {}).get("fingerprint") != fingerprint:
            return False
        try:
            permit.unlink()
        except FileNotFoundError:
            return False  # Another run has just used it.
    return True


def record_pass(checkout: Checkout, family: Family) -> None:
    _path(checkout, family, "failed").unlink(missing_ok=True)


def permit_retry(checkout: Checkout, family: Family, fingerprint: str) -> None:
    """For one attempt, on the tree that the probe passed on."""
    seal(_path(checkout, family, "permit"), {"fingerprint": fingerprint})


def _path(checkout: Checkout, family: Family, suffix: str) -> Path:
    return checkout.state("external", f"{digest(family.name)[:16]}.{suffix}", shared=True)

"""Receipts: passes kept outside the tree, each under a key made of all that could change its result."""

import contextlib
import os
import re
import time
from dataclasses import asdict, astuple
from typing import Any

from checks.gates.checkouts import Checkout, digest, seal, unseal
from checks.gates.executables import Executable
from checks.gates.extras import Extras
from checks.gates.manifest import Family
from checks.gates.tools import tool_of

_MATTERS = re.compile(
    r"CI|TZ|LANG|LANGUAGE|HOME|VIRTUAL_ENV|CONDA_PREFIX|DJANGO_SETTINGS_MODULE|LD_LIBRARY_PATH|PYTEST_(ADDOPTS|PLUGINS)"
    r"|(PYTHON|MYPY|PYTEST_DISABLE_).*|(LC|PYENV|PYRIGHT|RUFF|PIP|UV|COVERAGE|NODE|NPM_CONFIG|BIOME|ESLINT|PRETTIER"
    r"|FALLOW|REACT_DOCTOR|JSCPD|DART|FLUTTER|PUB|GITLEAKS|HARD_ENG|ASDF|MISE)_.*"
)
_KEPT_SECONDS = 30 * 24 * 3600


def receipt_key(checkout: Checkout, fingerprint: str, family: Family, executable: Executable, extras: Extras) -> str:
    tool = tool_of(family.argv)
    reads_history = family.kind in ("staged", "mutation-ledger") or tool.has("--staged")
    reads_history |= tool.name == "gitleaks" and "dir" not in tool.args
    head = checkout.commit() if reads_history else None
    gate = [family.name, family.argv, family.folder, astuple(family.extras)]
    return digest([1, fingerprint, gate, asdict(executable), _environment(extras), head])


def find_receipt(checkout: Checkout, key: str) -> dict[str, Any] | None:
    return unseal(checkout.state("receipts", f"{key}.json"))


def store_receipt(checkout: Checkout, key: str, receipt: dict[str, Any]) -> None:
    seal(checkout.state("receipts", f"{key}.json"), receipt)


def drop_receipt(checkout: Checkout, key: str) -> None:
    checkout.state("receipts", f"{key}.json").unlink(missing_ok=True)


def prune_receipts(checkout: Checkout) -> None:
    for path in checkout.state("receipts", "any").parent.iterdir():
        with contextlib.suppress(OSError):  # Another run may be pruning too.
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink()


def _environment(extras: Extras) -> dict[str, object]:
    values = {
        name: value for name, value in os.environ.items() if _MATTERS.fullmatch(name) or name in extras.environment
    }
    # Git puts its own folder on a hook's PATH. A pass by hand should still serve the push that follows.
    return {"PATH": [folder for folder in os.get_exec_path() if folder != os.environ.get("GIT_EXEC_PATH")], **values}

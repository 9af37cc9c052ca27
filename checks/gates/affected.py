"""Which families a set of changed paths calls for. In any doubt, all of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from checks.gates.checkouts import Checkout
from checks.gates.extras import Extras
from checks.gates.manifest import Family, Manifest

_TOOLCHAIN_AND_CI = re.compile(
    r"hard-eng\.gates\.json|\.countersign\.toml|\.gitlab-ci\.yml|\.(github|ci|circleci|husky|githooks)/.*"
    r"|(.*/)?(package-lock\.json|pnpm-(lock|workspace)\.yaml|[^/]+\.lockb?|\.tool-versions|\.?mise\.toml|\.nvmrc"
    r"|\.(python|node)-version)|(package\.json|pyproject\.toml|pubspec\.yaml|tsconfig[^/]*\.json|Makefile)"
)


@dataclass(frozen=True)
class Scope:
    families: tuple[Family, ...]
    note: str = ""


def affected(checkout: Checkout, base: str | None, manifest: Manifest, families: tuple[Family, ...]) -> Scope:
    fork = checkout.fork_point(base) if base else None
    if fork is None:
        return Scope(
            families, f"Everything runs: {f'the base {base} was not found' if base else 'no --base was given'}."
        )
    return by_owner(checkout.changed_since(fork), manifest.extras, families)


def by_owner(paths: Sequence[str], extras: Extras, families: tuple[Family, ...]) -> Scope:
    touched: list[str] = []
    for path in paths:
        owners = [name for name, owner in extras.owners.items() if _holds(owner.path, path)]
        if _TOOLCHAIN_AND_CI.fullmatch(path):
            return Scope(families, f"Everything runs: {path} is a toolchain or CI file.")
        if any(fnmatchcase(path, shared) or _holds(shared.rstrip("/"), path) for shared in extras.shared_paths):
            return Scope(families, f"Everything runs: {path} is shared.")
        if not owners:
            return Scope(families, f"Everything runs: {path} has no owner.")
        touched += [name for name in owners if name not in touched]
    for name in touched:  # It grows as it goes, to take in the dependents of dependents.
        touched += [dependent for dependent in extras.owners[name].dependents if dependent not in touched]
    chosen = tuple(family for family in families if not family.owner or family.owner in touched)
    if not chosen:
        return Scope(families, "Everything runs: nothing would be checked otherwise.")
    return Scope(chosen, f"Affected owners: {', '.join(touched) or 'none'}.")


def _holds(folder: str, path: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")

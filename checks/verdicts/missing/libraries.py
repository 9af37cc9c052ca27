"""A published package, a header or a system library that could not be found."""

import re

from checks.project.names import normal, package_in
from checks.verdicts.advice import known_way
from checks.verdicts.earlier import missed, missed_step
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.missing.made_earlier import from_an_earlier_row
from checks.verdicts.missing.programs import program_verdict


def missing_package(failure: Failure, clue: Clue) -> Verdict | None:
    """The index answered, but without that package or version."""
    name = package_in(clue.name)
    if not failure.context.batch.settings.network and not failure.typed("--no-index"):
        return Verdict("environment", f"`{name}` can't be fetched offline. Turn the network on (`--network`).")
    if line := failure.find(r"require a different python|[Rr]equires-[Pp]ython"):
        wanted = re.search(r"[=>]=\s*([\w.]+)", clue.name)
        if wanted and wanted[1] in line:
            return Verdict("environment", f"`{clue.name}` needs another Python than the runner's. Install that one.")
    if failure.typed(name):
        return Verdict("doc", f"The package index has no `{clue.name}`. Correct its name or version.")
    return Verdict("project", f"The project requires `{clue.name}`, which the package index doesn't have.")


def missing_go_module(failure: Failure, clue: Clue) -> Verdict:
    if row := missed_step(failure, "install", "install-published", ecosystem="go"):
        return row.verdict(f"`{clue.name}` from")
    if failure.saved:
        return Verdict("doc", f"The example imports `{clue.name}`, and no step gets it. Add `go mod tidy` before it.")
    return Verdict(
        "project", f"The code imports `{clue.name}`, which go.mod lacks. Run `go mod tidy`, and commit that."
    )


def withheld_release(failure: Failure, _clue: Clue) -> Verdict | None:
    """A lock file or the index gave the archive's address, so it was published. Mirrors lag behind, and filter."""
    if ".tgz" in failure.command.text or ".tgz" in failure.text(failure.locate("package.json")):
        return None
    return Verdict("environment", "The runner's index withholds a published release. Check the runner's mirror.")


def missing_header(failure: Failure, clue: Clue) -> Verdict | None:
    name = clue.name
    if verdict := from_an_earlier_row(failure, name):
        return verdict
    if any(f"/{path}".endswith(f"/{name}") for path in failure.tree.entries):
        by_hand = any(re.fullmatch(r"g?cc|[cg]\+\+|clang\+*", call.program) for call in failure.calls)
        return Verdict("doc" if by_hand else "project", f"`{name}` is in the repository, but not on the include path.")
    if f'"{name}"' in failure.around(clue, 0, 1) and name != "Python.h" and "/" not in name:
        return Verdict("project", f"The code includes `{name}`, which the repository doesn't have.")
    return missing_library(failure, clue)


def missing_library(failure: Failure, clue: Clue) -> Verdict | None:
    if clue.line.startswith("--"):
        return None  # CMake says the same, after `--`, of a package that is optional.
    name = clue.name
    stem = normal(re.split(r"[/.]", name)[0]).removeprefix("lib")
    if stem and stem in normal(failure.context.batch.repo):
        row = missed_step(failure, "install-self") or missed_step(failure, "build")
        advice = (
            f"`{name}` is this project's own, and is not where the command looks. Add the path or the install step."
        )
        return row.verdict(f"`{name}` from") if row else Verdict("doc" if failure.typed(name) else "project", advice)
    if row := missed(failure, lambda row: any(stem in package for package in row.command.packages("install-system"))):
        return row.verdict(f"`{name}` from")
    if known_way(name.lower()):
        return program_verdict(failure, name.lower())
    package = "python3-dev" if name == "Python.h" else f"lib{stem}-dev"
    advice = f"The runner lacks the library behind `{name}`. Install its development package, perhaps `{package}`."
    return Verdict("environment", advice)

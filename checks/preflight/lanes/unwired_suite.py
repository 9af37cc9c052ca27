"""A new test suite that nothing runs."""

import re

from checks.preflight.files import ChangedFile
from checks.preflight.findings import CannotDecide
from checks.preflight.lane import Context, Lane, Problems

_SUITE = re.compile(r"(?:^|/)tests/(?:.*\.test\.sh|test-[^/]*\.sh)$|\.test\.(?:ts|js|mjs)$")
_FIXTURE = re.compile(r"(?:^|/)(?:fixtures|__fixtures__)/")


def wants(file: ChangedFile) -> bool:
    return file.new and bool(_SUITE.search(file.path)) and not _FIXTURE.search(file.path)


def check(file: ChangedFile, context: Context) -> Problems:
    wiring = context.wiring
    if not wiring.readable_runners:
        raise CannotDecide("the repository has no readable runner")
    if wiring.wires(file.path):
        return
    if wiring.unreadable_runners:
        raise CannotDecide(f"the runner {wiring.unreadable_runners[0]} can't be read")
    yield 0, "No tracked runner invokes this new suite. Name it in a workflow, a Makefile or a package script."


LANE = Lane("unwired-suite", "A new suite must be run by something.", check, wants=wants, about_authoring=True)

"""Changes made in memory, so that a lane's many examples need no repository each.

An example marks with `<<` the end of each line that the lane must report.
"""

from concurrent.futures import ThreadPoolExecutor

from checks.preflight.files import ChangedFile
from checks.preflight.lane import Context
from checks.preflight.lanes import LANES
from checks.preflight.programs import ShellCheck
from tests.support.trees import MemoryTree

STRICT = "#!/usr/bin/env bash\nset -euo pipefail\n"
# Spelled in parts, or preflight would report these tests.
TODO, FIXME = "TO" + "DO", "FIX" + "ME"
MARKER = f"# {TODO}: later\n"


def reported(lane_name, path, text, *, new=False, added=None, beside=None):
    lane = next(lane for lane in LANES if lane.name == lane_name)
    file = ChangedFile(path, text.encode(), added, new)
    if not lane.applies_to(file):
        return []
    with ThreadPoolExecutor(1) as pool:
        shellcheck = ShellCheck([file] if lane.uses_shellcheck else [], pool)
        context = Context(MemoryTree({path: text, **(beside or {})}), shellcheck)
        return sorted({line for line, _ in lane.check(file, context)})


def assert_marked(lane_name, path, example, **options):
    marked = [number for number, line in enumerate(example.split("\n"), 1) if line.endswith(" <<")]
    assert reported(lane_name, path, example.replace(" <<\n", "\n"), **options) == marked


def places(report):
    return [(finding.path, finding.line, finding.lane) for finding in report.findings]

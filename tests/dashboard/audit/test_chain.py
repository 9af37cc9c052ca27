import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.audit.chain import Anchor, check_chain, read_export
from tests.dashboard.audit.events import rehashed

BODIES = [{"version": 1, "details": {"note": f"note {number} é", "ms": 1.5}} for number in range(1, 6)]
ENTRIES = rehashed(BODIES)
LINES = [entry.line for entry in ENTRIES]
HEAD = Anchor(5, ENTRIES[-1].hash, "the checkpoint")


def check(lines, *anchors):
    return check_chain(read_export(io.StringIO("".join(lines))), anchors)


def test_an_export_verifies_after_another_tool_has_reformatted_it():
    lines = [json.dumps(dict(reversed(json.loads(line).items())), ensure_ascii=False) + "\n\n" for line in LINES]
    finding = check(lines, HEAD)
    assert (finding.problem, finding.events, finding.head) == ("", 5, HEAD.hash)


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ([*LINES[:2], LINES[2].replace("note 3", "note 9"), *LINES[3:]], "Event 3 has been edited"),
        ([*LINES[:2], *LINES[3:]], "Event 3 is missing or has been moved: event 4 stands"),
        (LINES[1:], "Event 1 is missing"),
        ([LINES[0], LINES[2], LINES[1], *LINES[3:]], "Event 2 is missing or has been moved: event 3 stands"),
        ([*LINES[:2], *LINES[1:]], "Event 3 is missing or has been moved: event 2 stands"),
        (LINES[:4], "Event 5 is missing: the trail has been cut"),
        ([], "Event 1 is missing: the trail has been cut"),
        ([*LINES[:4], LINES[4][:40]], "Event 5 can't be read: line 5"),
        ([LINES[0], LINES[1].replace("{", '{"details":"forged",', 1), *LINES[2:]], "Event 2 can't be read"),
        ([LINES[0], LINES[1].replace("{", '{"added":1,', 1), *LINES[2:]], "Event 2 has been edited"),
        ([entry.line for entry in rehashed(BODIES[::-1])], "Event 5 is not what the checkpoint saw"),
        ([entry.line for entry in rehashed([{"version": 2}])], "Event 1 has version 2"),
        (["[" * 100_000], "Event 1 can't be read"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_the_first_bad_event_is_named(lines, problem):
    assert check(lines, HEAD).problem.startswith(problem)


@given(st.integers(0, len("".join(LINES)) - 1), st.characters())
def test_changing_any_one_character_is_detected_unless_it_means_the_same(position, character):
    text = "".join(LINES)
    changed = text[:position] + character + text[position + 1 :]
    if not check([changed], HEAD).problem:
        assert [json.loads(line) for line in changed.split("\n") if line.strip()] == list(map(json.loads, LINES))


@given(st.recursive(st.none() | st.integers() | st.floats() | st.text(), st.lists), st.text())
def test_anything_that_is_not_an_export_is_a_finding_and_never_a_crash(value, text):
    for line in (json.dumps(value), json.dumps({"hash": value}), f"x{text}"):
        assert check([line]).problem.startswith("Event 1 ")

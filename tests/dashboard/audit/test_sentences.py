import re
from pathlib import Path

import pytest

import dashboard
from dashboard.audit.sentences import ACTIONS, sentence

PLAN = {"branch": "main", "commit": "0123456789abcdef", "kind": "docs"}
ROW = {"cmd": "make"}


def said(action, repo="widget", **details):
    return sentence({"actor": {"name": "lead"}, "action": action, "repo": repo and {"name": repo}, "details": details})


@pytest.mark.parametrize(
    ("action", "details", "expected"),
    [
        ("plan.requested", {**PLAN, "branch": "", "commit": ""}, "requested a docs plan for widget"),
        ("plan.requested", {**PLAN, "commit": "", "journey": "use"}, "requested a docs plan for widget (main, use)"),
        ("plan.declined", {**PLAN, "commands": [ROW]}, "declined 1 command for widget (main at 0123456)"),
        (
            "plan.approved",
            {**PLAN, "commands": [ROW, ROW], "excluded": [ROW], "missing_approvals": 1},
            "approved 2 commands for widget (main at 0123456), with 1 excluded; a second approval was still needed",
        ),
        (
            "batch.changed",
            {"excluded": [ROW], "included": [], "before": {"network": False}, "after": {"network": True}},
            "changed the batch for widget: excluded 1 command; network from off to on",
        ),
        (
            "repo.changed",
            {"before": {"owners": [], "required_approvals": 1}, "after": {"owners": ["a"], "required_approvals": 0}},
            "changed the settings of widget: owners from none to a; required approvals from 1 to 0",
        ),
        (
            "run.ended",
            {"run": 4, "state": "finished", "passed": 3, "failed": 1, "skipped": 0},
            "finished run 4 of widget: 3 passed, 1 failed, 0 skipped",
        ),
        ("user.added", {"user": "new", "role": "admin"}, "added new as an admin"),
        ("session.failed", {"user": ""}, "failed to sign in as an unknown name"),
        ("variable.set", {"name": "{repo}\u202e"}, "saved the variable {repo}<U+202E> for widget"),
        ("nightly_schedule.paused", {}, "paused the nightly schedule for widget"),
        ("plan.approved", {"commands": None}, "approved the plan for widget"),
    ],
)
def test_an_event_reads_as_a_sentence(action, details, expected):
    assert said(action, **details) == f"lead {expected}."


def test_every_action_that_the_product_records_has_words_of_its_own():
    sources = "".join(path.read_text() for path in Path(dashboard.__file__).parent.rglob("*.py"))
    recorded = set(re.findall(r'\brecord\(\s*[^"]{1,60}?,\s*"(\w+\.\w+)"', sources))
    assert len(recorded) > 25
    assert recorded <= set(ACTIONS)

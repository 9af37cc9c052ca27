import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.checks.gates.manifests import document, gates
from tests.support.needs import need_program

LEDGER = "mutation-ledger.json"
OLD = "def old(a):\n    return a + 1\n"
NEW = """
def double(a):
    return a * 2

class Limit:
    def allows(self, a):
        return a < 10

    @property
    def name(self):
        return "limit"
"""
TESTS = "from calc import *\n\ndef test():\n    assert double(3) == 6\n    assert Limit().allows(1)\n"


def test_mutmut_scores_the_changed_functions_outside_the_checkout(make_repo, monkeypatch):
    need_program("mutmut")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    repo = make_repo({"src/calc/__init__.py": OLD, "tests/test_calc.py": TESTS})
    repo.git("switch", "-qc", "work")
    repo.commit({"src/calc/__init__.py": OLD + NEW})
    keys = [f"src/calc/__init__.py::{name}" for name in ("Limit.allows", "Limit.name", "double")]
    assert (document(repo, "mutation")["unscored"], gates(repo, "mutation").exit_code) == (keys, 4)
    scored = gates(repo, "mutation", "--score")
    assert scored.verdict == "PASS", scored.output
    allows, name, double = (json.loads((repo.root / LEDGER).read_text())["functions"][key] for key in keys)
    assert (double["survivors"], double["totals"]["killed"] > 0, sum(name["totals"].values())) == ([], True, 0)
    assert {survivor["verdict"] for survivor in allows["survivors"]} == {"needs-verdict"}
    assert repo.git("status", "--porcelain") == f"?? {LEDGER}"
    repo.write({"src/calc/__init__.py": OLD + NEW.replace("a * 2", "a*2  # The same tree.")})
    assert gates(repo, "mutation").verdict == "PASS"
    repo.commit({"src/calc/__init__.py": OLD + NEW.replace("a * 2", "a + a")})
    assert document(repo, "mutation", "--base", "HEAD")["unscored"] == keys[2:]


def test_a_mutmut_that_fails_scores_nothing(make_repo, program):
    program("mutmut", "echo the tests are red; exit 1")
    repo = make_repo({"a.py": OLD})
    assert gates(repo, "mutation").verdict == "CONCERNS"
    assert "the tests are red" in gates(repo, "mutation", "--score").stdout
    assert gates(repo, "mutation", "--base", "nowhere").exit_code == 4
    assert not (repo.root / LEDGER).exists()


@pytest.mark.parametrize(
    ("verdict", "days", "status"),
    [("needs-verdict", 7, 0), ("needs-verdict", 8, 4), ("equivalent", 90, 0), ("ok", 0, 4)],
)
def test_a_survivor_may_wait_seven_days_for_a_verdict(make_repo, verdict, days, status):
    survivor = {"mutant": "m", "verdict": verdict, "since": str((datetime.now(UTC) - timedelta(days)).date())}
    ledger = {"schema_version": 1, "functions": {"a.py::f": {"hash": "x", "totals": {}, "survivors": [survivor]}}}
    assert gates(make_repo({LEDGER: json.dumps(ledger)}), "mutation").exit_code == status

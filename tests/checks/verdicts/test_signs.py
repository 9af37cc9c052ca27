import re

from hypothesis import given
from hypothesis import strategies as st

from checks.tools.ecosystems import ECOSYSTEMS
from checks.verdicts.rules import RULES
from tests.checks.verdicts.stories import PYPROJECT, fails, last_result, package

SIGNS = [sign for ecosystem in ECOSYSTEMS for sign in ecosystem.errors]
THE_RUNNERS = (
    "unreachable not-fetched unverified-download exhausted killed wrong-version incomplete-toolchain system-python "
    "missing-library configure-check needs-docker needs-a-person needs-a-browser needs-credentials needs-privileges "
    "denied unset-variable unset-key asks-for-a-tool misses-a-tool asks-for-a-version no-git-lfs"
)
RUNNERS = [sign for sign in SIGNS if sign.meaning in THE_RUNNERS.split()]


def test_every_meaning_has_a_rule():
    assert {sign.meaning for sign in SIGNS} - {rule.name for rule in RULES} == {"not-fetched", "newer-code"}


def test_every_sign_matches_its_own_example():
    assert [sign.example for sign in SIGNS if not re.search(sign.pattern, sign.example)] == []


def test_no_other_rule_blames_the_repository_for_a_sign_of_the_runners():
    files = {"Makefile": "test:\n\t./check\n\tprotoc a.proto\n"}
    results = {
        sign.example: last_result(
            files, fails("make test", f"os.environ\n{sign.example}\nmake: *** Error 1"), network=False
        )
        for sign in RUNNERS
    }
    verdicts = {example: (result.blame, result.evidence) for example, result in results.items()}
    assert verdicts == {example: ("environment", example.strip()) for example in results}


@given(
    st.lists(st.sampled_from([sign.example for sign in SIGNS]) | st.text(max_size=20), max_size=4),
    st.sampled_from(
        ["make lint", "npm run x", "cd ''", "./run", "python -m x", "pip install ''", "x=1", "cd /; make -C"]
    ),
    st.sampled_from([".", "..", "/", "src", "../other"]),
)
def test_any_failure_gets_a_blame_and_a_next_step(lines, text, folder):
    failure = fails(text, "\n".join(lines), folder=folder)
    result = last_result({**PYPROJECT, **package()}, failure, failure)
    assert result.blame
    assert result.next_step
    assert "\n" not in result.evidence

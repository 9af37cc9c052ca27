import pytest

from checks.preflight.findings import CannotDecide
from tests.checks.preflight.changes import assert_marked, reported

LANE, PATH = "workflow-run-syntax", ".github/workflows/ci.yml"
STEPS = """jobs:
  a:
    runs-on: ubuntu-24.04
    steps:
      - run: |
          echo ${{ format('{0}}}', 'it''s') }} ${{ a &&
            b }}
          done <<
      - run: |
          if true; then
            echo never closed <<
      - run: >
          echo one; <<

          fi
      - run: fi <<
      - run: a=(1 2)
      - run: a=(1 2) <<
        shell: /bin/sh -e {0}
      - run: fi <<
        shell: /usr/bin/env bash {0}
      - run: fi
        shell: pwsh
      - run: |
          echo ${{ a <<
          echo ${{ b }}
      - uses: some/action@v1
        with:
          run: fi
          key: ${{ a } <<
      # ${{ in a comment
  b:
    runs-on: windows-latest
    defaults: {run: {shell: bash}}
    steps:
      - run: fi <<
"""


@pytest.mark.parametrize("path", [PATH, ".github/workflows/ci.yaml"])
def test_each_step_is_parsed_by_its_own_shell(path):
    assert_marked(LANE, path, STEPS, added=())


def test_crlf_moves_no_line():
    text = STEPS.replace(" <<", "")
    assert reported(LANE, PATH, text.replace("\n", "\r\n")) == reported(LANE, PATH, text)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a: 1\nb: c: d\n", [2]),
        ("a: 1\n\tb: 2\n", [2]),
        ("a: 1\nb: \x07\n", [2]),
        ("a: 1\nb: 2\na: 3\n", [3]),
        ("", []),
        ("jobs: [a]\n", []),
        ("a: &loop [*loop]\njobs: {a: 3, b: {steps: [3, {run: [a]}]}}\n", []),
        ("defaults: {run: {shell: python}}\njobs: {a: {runs-on: ubuntu-latest, steps: [{run: fi}]}}\n", []),
        ("defaults: {run: {shell: sh}}\njobs: {a: {steps: [{run: fi}]}}\n", [2]),
    ],
)
def test_the_yaml_must_parse_but_may_have_any_shape(text, lines):
    assert reported(LANE, PATH, text) == lines
    assert reported(LANE, "config/ci.yml", text) == []


@pytest.mark.parametrize("runner", ["windows-latest", "[self-hosted, ubuntu-22.04]", "ubuntu-${{ matrix.version }}"])
def test_an_undeclared_shell_on_another_runner_is_undecided(runner):
    with pytest.raises(CannotDecide):
        reported(LANE, PATH, f"jobs:\n  a:\n    runs-on: {runner}\n    steps:\n      - run: fi\n")

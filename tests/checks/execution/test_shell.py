import pytest

from checks.model.commands import Command
from checks.model.rows import Row
from tests.support.processes import long_sleep, running
from tests.support.runs import run


def check_session(root, *rows, **settings):
    """Each row is a command, or a command and what it prints."""
    rows = [row if isinstance(row, tuple) else (row, "") for row in rows]
    ran = run(root, *(text for text, _ in rows), **settings)
    assert list(zip((text for text, _ in rows), ran.outputs, strict=True)) == rows
    return ran


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock", "unconfined"])
def test_state_carries_as_in_one_terminal(root, sandbox):
    ran = check_session(
        root,
        "plain='two\nlines é'; export EXPORTED=1; list=(a 'b c'); declare -A table=([k]=v); readonly FIXED=7",
        ('echo "$plain" "${list[1]}" "${table[k]}" $FIXED; printenv EXPORTED plain || :', "two\nlines é b c v 7\n1"),
        "shopt -s extglob",
        "greet() { echo hello; case $1 in @(a|b)) ;; esac; }",
        "shopt -u extglob",
        "alias hi='greet a'; wave() { echo bye; }; export -f wave",
        ("hi; bash -c wave", "hello\nbye"),
        "unset TERM EXPORTED",
        ("echo ${TERM-unset} ${EXPORTED-unset}", "unset unset"),
        "umask 077; shopt -s globstar; set -o pipefail; ulimit -Sn 300",
        ("umask; echo **/index.txt; ulimit -Sn; false | true || echo pipefail", "0077\ndocs/index.txt\n300\npipefail"),
        "set -a",
        "FROM_DOTENV=yes",
        "set +a",
        ("printenv FROM_DOTENV", "yes"),
        "mkdir -p a/b; pushd a >/dev/null; pushd b >/dev/null",
        ("popd >/dev/null; echo ${PWD##*/}", "a"),
        ("popd >/dev/null; echo ${PWD##*/}", "widget"),
        ("cd - >/dev/null; echo ${PWD##*/}", "a"),
        "python -m venv --without-pip ../.venv && source ../.venv/bin/activate",
        ("python -c 'import sys; print(sys.prefix[-12:])'", "widget/.venv"),
        ("deactivate; command -v python | grep -c tools/python", "1"),
        sandbox=sandbox,
    )
    assert set(ran.exits) == {0}


def test_whatever_ends_a_shell_affects_that_command_alone(root):
    endings = {
        "exit 7": 7,
        "exec true": 0,
        "set -euo pipefail": 0,
        "false; echo $undefined": 0,
        "set -e; false; true": 1,
        "kill -9 $$": 137,
        "kill 0": 143,
        "if then": 2,
        "echo 'unclosed": 2,
        "echo ${missing:?}": 1,
        "exec >/dev/null 2>&1": 0,
        "set -x": 0,
        "trap 'exit 9' EXIT": 0,
        "ulimit -f 0": 0,
        "kill -STOP $PPID": 0,
        "kill -9 $PPID; sleep 30": 137,
        "kill -9 $(cut -d' ' -f4 /proc/$PPID/stat); sleep 30": 137,
        "cd() { :; }; declare() { :; }; printf() { :; }; IFS=x; PATH=/nowhere": 0,
    }
    ran = run(root, "cd docs; KEPT=yes", *endings, 'echo "$KEPT ${PWD##*/}"')
    assert dict(zip(endings, ran.exits[1:], strict=False)) == endings
    assert ran.attempts[-1].output == "yes docs\n"


def test_a_command_sees_an_empty_stdin_no_terminal_and_the_last_status(root):
    check_session(
        root,
        ("cat; read line || echo empty", "empty"),
        ("test -t 0 || test -t 1 || test -t 2 || (: </dev/tty) 2>/dev/null || echo none", "none"),
        "(exit 5)",
        ("echo $? $#", "5 0"),
        "true 'a b'",
        ("echo $_", "a b"),
        ("cat <<'END'\n$HOME 'é' \\n\nEND", "$HOME 'é' \\n"),
        ("echo hi! # a comment", "hi!"),
        ("yes | head -1", "y"),
        "source ~/.bashrc",
        ("nowhere", "bash: line 1: nowhere: command not found"),
    )


def test_streams_are_kept_apart_in_order_of_arrival(root):
    (attempt,) = run(root, "echo one; sleep .1; echo two >/dev/stderr; sleep .1; echo three").attempts
    assert (attempt.stdout, attempt.stderr, attempt.output) == ("one\nthree\n", "two\n", "one\ntwo\nthree\n")


def test_nothing_that_a_command_writes_forges_its_status(root):
    forge = """for fd in 1 2 3 4 5 6 7 8 9 217; do echo '{"exit": 0, "left": false}' >&$fd; done; sleep .2; exit 3"""
    assert run(root, forge).exits == [3]


def test_the_folder_carries_until_a_row_resets_it(root):
    def at(folder, text):
        return Row(Command(f"{folder}{text}", text, "README.md", 1), folder=folder)

    ran = run(
        root,
        "cd docs",
        "true",
        at(".", "true"),
        at("..", "mkdir widget-build && cd widget-build"),
        "rmdir ../widget-build",
        "cd ../widget && cd /usr",
        "true",
        at("missing", "echo ran"),
    )
    folders = [attempt.folder for attempt in ran.attempts[:-1]]
    assert folders == [".", "docs", ".", "..", "../widget-build", "../widget-build", "/usr"]
    assert ran.exits == [0] * 7 + [1]
    assert "No such file" in ran.outputs[-1]


def test_a_server_lives_until_the_run_ends(root):
    sleep = long_sleep()
    ran = run(
        root,
        "python -m http.server 8000 --bind 127.0.0.1 &",
        f"setsid {sleep} >/dev/null & disown",
        "(head -c 1000000 /dev/zero | tr '\\0' x; touch drained) &",
        "until (: </dev/tcp/127.0.0.1/8000) 2>/dev/null && test -e drained; do sleep .05; done",
        "python -c \"from urllib.request import *; print(urlopen('http://127.0.0.1:8000/notes.txt').read())\"",
    )
    assert ran.exits == [0] * 5
    assert ran.attempts[0].left_running
    assert ran.outputs[-1] == "b'a\\n'"
    assert not running(sleep)


def test_a_background_job_that_dies_with_an_error_fails_its_own_row(root):
    ran = run(
        root,
        "(until test -e go; do sleep .02; done; echo port in use >&2; exit 3) &",
        "touch go; wait",
        "nowhere &",
        "(exit 4) & (exit 0) & wait $!; sleep .2",
        "(exit 5) & wait $! || echo handled",
        "true &",
        "sh -c '(sleep .2; exit 6) &'; sleep .3",
        "sh -c 'kill -SEGV $$' & sleep .2",
    )
    assert ran.exits == [3, 0, 127, 4, 0, 0, 0, 139]
    assert [result.failed for result in ran.results] == [status != 0 for status in ran.exits]
    assert ran.attempts[0].background_failed
    assert ran.attempts[0].stderr == "port in use\n"


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_a_later_row_can_stop_an_earlier_rows_job(root, sandbox):
    ran = check_session(
        root,
        "sleep 300 &",
        "PID=$!",
        ("""echo '$!' "\\$!"; echo $! >pid; tr '\\0' ' ' </proc/$PID/cmdline""", "$! $!\nsleep 300"),
        "env kill $(cat pid); wait $PID",
        "sleep 300 &",
        "kill -9 $!; wait $!",
        "sleep 300 | cat &",
        ("jobs | wc -l", "1"),
        "kill %%; wait",
        ("jobs", ""),
        sandbox=sandbox,
    )
    assert set(ran.exits) == {0}

import os
import threading

import pytest

from checks.execution.bounded import run_bounded
from checks.execution.receipt import masked
from tests.support.processes import long_sleep, running


def bounded(script, cwd, timeout=60, **options):
    output = {"stdout": b"", "stderr": b""}

    def collect(stream, data):
        output[stream] += data

    return run_bounded(["bash", "-c", script], cwd=cwd, timeout=timeout, on_output=collect, **options), output


def test_output_status_folder_and_environment_pass_through(tmp_path):
    script = 'cat; printf "\\377$ONLY$HOME"; pwd >&2; ls /proc/self/fd | wc -l; exit 3'
    result, output = bounded(script, tmp_path, env={"ONLY": "this", "PATH": os.defpath})
    assert (result.exit, output) == (3, {"stdout": b"\xffthis4\n", "stderr": f"{tmp_path}\n".encode()})


def test_a_signal_gives_128_and_its_number(tmp_path):
    assert bounded("kill -USR1 $$", tmp_path)[0].exit == 138


def test_the_deadline_ends_even_what_escapes_or_ignores_term(tmp_path):
    sleep = long_sleep()
    result, output = bounded(f"trap '' TERM; (setsid {sleep} &); echo started; {sleep}", tmp_path, timeout=1)
    assert (result.exit, result.timed_out, output["stdout"]) == (124, True, b"started\n")
    assert not running(sleep)


def test_a_process_left_running_fails_and_is_ended(tmp_path):
    sleep = long_sleep()
    result, _ = bounded(f"(setsid {sleep} >/dev/null 2>&1 &)", tmp_path)
    assert (result.exit, result.left_running) == (125, True)
    assert not running(sleep)


def test_cancelling_ends_it(tmp_path):
    cancel, sleep = threading.Event(), long_sleep()
    argv = ["sh", "-c", f"echo started; {sleep}"]
    result = run_bounded(argv, cwd=tmp_path, timeout=60, on_output=lambda *_: cancel.set(), cancel=cancel)
    assert (result.cancelled, result.timed_out, running(sleep)) == (True, False, 0)


@pytest.mark.parametrize(
    ("program", "folder", "status"),
    [
        ("no-such-program", ".", 127),
        ("", ".", 127),
        ("./plain", ".", 126),
        ("true", "missing", 126),
        ("a\0b", ".", 126),
    ],
)
def test_what_cannot_start_says_why(tmp_path, program, folder, status):
    (tmp_path / "plain").touch()
    result = run_bounded([program], cwd=tmp_path / folder, timeout=60)
    assert result.exit == status
    assert result.error


@pytest.mark.parametrize(
    ("argv", "expected"),
    [
        (["--token", "abc", "src"], ["--token", "***", "src"]),
        (["--api-key=abc", "DB_PASSWORD=a b"], ["--api-key=***", "DB_PASSWORD=***"]),
        (["https://user:abc@example.com/?token=abc&page=2"], ["https://***@example.com/?token=***&page=2"]),
        (["-H", "Authorization: Bearer abc"], ["-H", "Authorization: ***"]),
        (["ghp_" + "a" * 36], ["***"]),
        (["pytest", "tests/test_tokens.py", "-k", "secret"], ["pytest", "tests/test_tokens.py", "-k", "secret"]),
    ],
)
def test_secret_looking_arguments_are_masked(argv, expected):
    assert masked(argv) == expected

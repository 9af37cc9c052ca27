import json

from click.testing import CliRunner

from checks.cli.doctor import command
from tests.support.runs import need_sandbox


def doctor(*args, **env):
    return CliRunner().invoke(command, args, env=env, catch_exceptions=False)


def test_a_working_machine_is_proved_by_a_trial_run():
    need_sandbox()
    done = doctor("--json")
    report = json.loads(done.stdout)
    states = {check["name"]: check["state"] for check in report["checks"]}
    assert (done.exit_code, report["ready"], report["sandbox"]) == (0, True, "bubblewrap")
    assert states["sandbox"] == states["trial run"] == "ok"


def test_landlock_is_labelled_as_weaker_with_the_next_step():
    need_sandbox("landlock")
    done = doctor(COUNTERSIGN_SANDBOX="landlock")
    assert done.exit_code == 0
    assert done.stdout.startswith("weak     sandbox")
    assert "Next: COUNTERSIGN_SANDBOX rules out bubblewrap" in done.stdout


def test_a_machine_that_cannot_run_checks_says_what_is_missing():
    done = doctor("--json", COUNTERSIGN_SANDBOX="none", COUNTERSIGN_HOME="/dev/null/home")
    missing = [check["name"] for check in json.loads(done.stdout)["checks"] if check["state"] == "missing"]
    assert (done.exit_code, missing) == (1, ["sandbox", "data folder"])

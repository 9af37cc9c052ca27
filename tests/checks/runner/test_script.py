"""Each template's script under a real Node.js 24. The steps are stand-in programs on PATH."""

import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from checks.runner.plan import plan_write
from checks.runner.script import STEP_TIMEOUT_MS
from checks.runner.writing import write
from tests.checks.runner.projects import PROJECTS

# The child keeps the output pipe open, so a test's read ends only once the whole group has gone.
HANG = "/bin/sleep 300 & echo waiting; wait"


@dataclass
class Script:
    node: str
    root: Path
    file: Path
    steps: list[str]

    def start(self, body, *options):
        programs = self.root.with_name("programs")
        programs.mkdir(exist_ok=True)
        for name in {step.split()[0] for step in self.steps} if body else ():
            (programs / name).write_text(f"#!/bin/sh\n{body}\n")
            (programs / name).chmod(0o755)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = {"PATH": str(programs), "MARK": "kept"}
        return subprocess.Popen([self.node, *options, self.file], cwd="/", env=environment, text=True, **pipes)

    def run(self, body, *options):
        with self.start(body, *options) as process:
            output, errors = process.communicate("typed\n", timeout=60)
        return process.returncode, output, errors


@pytest.fixture
def script_for(make_repo, node):
    def make(template="go", **options):
        plan = plan_write(make_repo(PROJECTS[template]).root, **options)
        write(plan)
        return Script(node, plan.root, plan.root / plan.runner.output, [" ".join(step) for step in plan.runner.steps])

    return make


@pytest.mark.parametrize("template", PROJECTS)
def test_a_script_returns_the_result_of_missing_passing_failing_and_hanging_steps(script_for, template):
    script = script_for(template)
    status, _, errors = script.run(None)
    assert status == 127
    assert f"{script.steps[0]} could not start" in errors

    status, output, _ = script.run('echo "${0##*/} $* $MARK $(pwd -P)"')
    assert (status, output.splitlines()) == (0, [f"{step} kept {script.root}" for step in script.steps])

    assert script.run("echo ran; exit 7")[:2] == (7, "ran\n")

    script.file.write_text(script.file.read_text().replace(str(STEP_TIMEOUT_MS), "200"))
    status, _, errors = script.run(HANG)
    assert status == 124
    assert "timed out" in errors
    assert "[2/" not in errors


def test_a_step_ended_by_a_signal_stops_the_run(script_for):
    assert script_for().run("echo ran; kill -TERM $$")[:2] == (128 + signal.SIGTERM, "ran\n")


def test_a_signal_to_the_runner_reaches_all_that_the_step_started(script_for):
    with script_for().start(HANG) as process:
        assert process.stdout.readline() == "waiting\n"
        os.kill(process.pid, signal.SIGTERM)
        process.communicate(timeout=60)
    assert process.returncode == 128 + signal.SIGTERM


def test_a_deeper_script_finds_the_root_and_passes_its_input_on(script_for):
    script = script_for(output=".sd0x/scripts/ci/all.cjs")
    assert script.run('read -r line; echo "$line $(pwd -P)"; exit 1')[1] == f"typed {script.root}\n"


def test_an_older_node_runs_nothing(script_for, tmp_path):
    older = tmp_path / "older.cjs"
    older.write_text('Object.defineProperty(process.versions, "node", { value: "22.1.0" });')
    status, output, errors = script_for().run("echo ran", "--require", older)
    assert (status, output) == (2, "")
    assert "requires Node.js 24" in errors

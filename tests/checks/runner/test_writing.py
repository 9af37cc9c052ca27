import errno
import json
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from checks.cli.group import LazyGroup
from checks.errors import CountersignError
from checks.runner.output import DEFAULT_OUTPUT
from checks.runner.plan import plan_write
from checks.runner.verification import verify
from checks.runner.writing import PlanChanged, write
from tests.checks.runner.projects import PROJECTS, package, picture
from tests.support.cli import COUNTERSIGN


@pytest.fixture
def root(make_repo):
    return make_repo(PROJECTS["node-npm"]).root


@pytest.fixture
def file(root):
    write(plan_write(root))
    return root / DEFAULT_OUTPUT


def runner(*args):
    group = LazyGroup(modules={"runner": "checks.cli.runner"})
    return CliRunner().invoke(group, ["runner", *map(str, args)], input="y\n", catch_exceptions=False)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def swap_for_link(path):
    path.symlink_to(path.rename(path.with_name("moved")))


def swap_for_copy(path):
    shutil.copytree(path.rename(path.with_name("moved")), path)


def test_without_an_answer_the_plan_is_shown_and_nothing_is_written(root):
    before, plan, result = picture(root), plan_write(root), runner(root)
    assert (result.exit_code, picture(root)) == (0, before)
    for fact in (str(root), "package-lock.json", "node-npm", "npm run lint", plan.runner.sha256, plan.digest):
        assert fact in result.stdout
    assert plan.diff in result.stdout


def test_another_digest_exits_3(root):
    before = picture(root)
    assert (runner(root, "--accept", "v1:0").exit_code, picture(root)) == (3, before)


def test_the_digest_writes_the_file_and_verifies_it(root, node, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(node).parent}:{os.environ['PATH']}")
    planned = json.loads(runner(root, "--json").stdout)
    result = json.loads(runner(root, "--json", "--accept", planned["digest"]).stdout)
    assert (planned["written"], result["written"], result["action"]) == (False, True, "create")
    assert result["verification"]["sha256"] == planned["new_sha256"]
    assert [check["status"] for check in result["verification"]["checks"]] == ["pass"] * 4
    assert not (root / DEFAULT_OUTPUT).stat().st_mode & 0o111


@pytest.mark.parametrize(("answer", "written"), [(b"y\n", True), (b"\n", False), (b"\x04", False)])
def test_a_terminal_is_asked(root, answer, written):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    done = subprocess.run([COUNTERSIGN, "runner", root], stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, (root / DEFAULT_OUTPUT).exists()) == (0, written)
    assert (f"node {DEFAULT_OUTPUT}" in done.stdout) == written


@pytest.mark.parametrize("mode", [0o644, 0o755])
def test_an_update_is_the_diff_that_was_shown_and_keeps_the_mode(root, file, mode):
    file.write_text(file.read_text().replace("@plugin_version 0", "@plugin_version 9") + "// no final newline")
    file.chmod(mode)
    (root / "package.json").write_text(package("build"))
    plan, copy = plan_write(root), shutil.copytree(root, root.with_name("copy"))
    subprocess.run(["git", "apply"], cwd=copy, input=plan.diff.encode(), check=True, capture_output=True)
    write(plan)
    assert file.read_bytes() == (copy / DEFAULT_OUTPUT).read_bytes() == plan.runner.content
    assert (file.stat().st_mode & 0o777, list(file.parent.iterdir())) == (mode, [file])


REFUSALS = {
    "no header": lambda file: file.write_text("console.log('mine');\n"),
    "a field missing": lambda file: edit(file, "@ecosystem", "ecosystem"),
    "a field twice": lambda file: edit(file, " * @ecosystem", " * @template go\n * @ecosystem"),
    "a malformed digest": lambda file: edit(file, "_sha256 ", "_sha256 z"),
    "fields that disagree": lambda file: edit(file, "@ecosystem node", "@ecosystem go"),
    "a linked file": swap_for_link,
    "a linked folder": lambda file: swap_for_link(file.parent),
    "a linked top folder": lambda file: swap_for_link(file.parent.parent),
    "a dangling link": lambda file: (file.unlink(), file.symlink_to("absent")),
    "a folder": lambda file: (file.unlink(), file.mkdir()),
    "a pipe": lambda file: (file.unlink(), os.mkfifo(file)),
}


@pytest.mark.parametrize("spoil", REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_leaves_the_disk_as_it_was_before_or_after_the_plan(root, file, spoil):
    plan = plan_write(root)
    spoil(file)
    before = picture(root.parent)
    assert runner(root, "--accept", plan.digest).exit_code == 2
    with pytest.raises(CountersignError):
        write(plan)
    assert picture(root.parent) == before


@pytest.mark.parametrize(
    "output",
    ["run.cjs", ".sd0x/scripts/run.js", ".sd0x/scripts/../run.cjs", ".sd0x/scripts2/a.cjs", ".sd0x/scripts/\x1b.cjs"],
)
def test_an_output_out_of_bounds_is_refused(root, output):
    before = picture(root.parent)
    assert (runner(root, "--output", output).exit_code, picture(root.parent)) == (2, before)


CHANGES = {
    "the steps": lambda root: (root / "package.json").write_text(package("build")),
    "a manifest, with the same steps": lambda root: edit(root / "package.json", "true", "false"),
    "the lockfile": lambda root: (root / "package-lock.json").rename(root / "yarn.lock"),
    "the file": lambda root: edit(root / DEFAULT_OUTPUT, "Every step", "Each step"),
    "the file's mode": lambda root: (root / DEFAULT_OUTPUT).chmod(0o700),
    "the file's presence": lambda root: (root / DEFAULT_OUTPUT).unlink(),
    "the folder": lambda root: swap_for_copy(root / ".sd0x/scripts"),
    "the repository": swap_for_copy,
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_between_plan_and_write_leaves_the_disk_as_it_was(root, file, change):
    plan = plan_write(root)
    change(root)
    before = picture(root.parent)
    with pytest.raises(PlanChanged):
        write(plan)
    assert (runner(root, "--accept", plan.digest).exit_code, picture(root.parent)) == (3, before)


def test_a_full_disk_leaves_no_draft_and_no_folder(root, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = picture(root)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CountersignError, match="No space left"):
        write(plan_write(root))
    assert picture(root) == before


def test_verification_fails_on_a_file_that_is_not_as_planned(root, file, node, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(node).parent}:{os.environ['PATH']}")
    plan = plan_write(root)
    file.write_text("{" + file.read_text().replace('"lint"', '"publish"'))
    assert [check.status for check in verify(plan).checks] == ["fail"] * 4


def test_a_missing_node_is_a_gap(root, file, tmp_path, monkeypatch):
    plan = plan_write(root)
    monkeypatch.setenv("PATH", str(tmp_path))
    verification = verify(plan)
    assert [check.name for check in verification.checks if check.status == "gap"] == ["syntax"]
    assert not verification.failed

"""The accepted form of each tool passes clean code, fails bad code, and leaves the tree alone."""

import subprocess

import pytest

from tests.checks.gates.manifests import document, manifest, run, statuses
from tests.support.needs import need_program

CLONE = "def total(rows):\n" + "".join(f"    sum{n} = rows[{n}] * {n} + len(rows)\n" for n in range(12))


@pytest.mark.parametrize(
    ("family", "argv", "file", "good", "bad"),
    [
        ("python-lint", "ruff check --no-cache .", "a.py", "A = 1\n", "import os\n"),
        ("python-format", "ruff format --check --no-cache .", "a.py", "A = 1\n", "A=1\n"),
        ("python-types", "mypy a.py", "a.py", "A: int = 1\n", "A: int = ''\n"),
        ("python-tests", "pytest -p no:cacheprovider", "test_a.py", "def test(): assert 1\n", "def test(): assert 0\n"),
        ("sast", "bandit -q -f json a.py", "a.py", "A = 1\n", "eval(input())\n"),
        ("format", "biome format a.js", "a.js", "export const a = 1;\n", "export const a=1\n"),
        ("lint", "biome lint a.js", "a.js", "export const a = 1;\n", "debugger;\n"),
    ],
    ids=lambda value: value.split()[0],
)
def test_a_real_tool_decides_its_gate(make_repo, monkeypatch, family, argv, file, good, bad):
    need_program(argv.split()[0])
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    repo = make_repo(manifest({family: argv}) | {file: good})
    (passed,) = document(repo, "run", "--phase", "ci")["families"]
    assert (passed["status"], passed["tool"]["version"][:1].isdecimal()) == ("pass", True)
    repo.write({file: bad})
    result = run(repo)
    assert (result.exit_code, "exit 1" in result.stdout, "tree changed" in result.stdout) == (4, True, False)
    assert file in result.stderr


def test_jscpd_fails_on_a_new_clone_and_its_baseline_must_be_committed(make_repo):
    update = [need_program("jscpd"), "--baseline", "base.json", "--update-baseline", "src"]
    repo = make_repo(manifest({"clones": "jscpd src --baseline base.json --fail-on-new-clones"}) | {"src/a.py": CLONE})
    subprocess.run(update, cwd=repo.root, check=True, capture_output=True)
    assert "not committed" in run(repo).stdout
    repo.commit()
    assert statuses(repo) == {"clones": "pass"}
    repo.write({"src/b.py": CLONE})
    assert statuses(repo) == {"clones": "fail"}
    subprocess.run(update, cwd=repo.root, check=True, capture_output=True)
    assert "not committed as it stands" in run(repo).stdout


def test_ruff_set_to_fix_by_its_own_configuration_fails_on_the_changed_tree(make_repo):
    repo = make_repo(
        manifest({"python-lint": "ruff check --no-cache ."}) | {"a.py": "import os\n", "ruff.toml": "fix=true"}
    )
    assert "the tree changed while it ran, and was not restored: a.py" in run(repo).stdout

"""Each kind of edit is applied to its sample by git, and the sample then passes."""

import io
import json
import subprocess
import zipfile
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from checks.reports.fixes import one_patch
from checks.repository.patches import patch
from dashboard.cli import main
from tests.checks.verdicts.stories import PYPROJECT, fails, last_result, no_rule
from tests.support.needs import need_program
from tests.support.repositories import readme
from tests.support.runs import need_sandbox

MAKEFILE = "test:\n\t@echo tested\ncheck-style:\n\t@echo tidy\n"
CI = "jobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm install --offline\n"
SERVER = """import http.server, pathlib
http.server.HTTPServer(("127.0.0.1", 8125), http.server.SimpleHTTPRequestHandler).serve_forever()
"""
BACKEND = """import os, shutil
def build_wheel(folder, *args, **options):
    return os.path.basename(shutil.copy("wheels/widget-1-py3-none-any.whl", folder))
"""


def check(root, *options, outputs=()):
    need_sandbox()
    options = [str(root), "--no-network", "--no-provide", "--stop-after", "20", *options, "--json"]
    digest = json.loads(CliRunner().invoke(main, ["plan", *options]).stdout)["digest"]
    ran = CliRunner().invoke(main, ["check", *options, "--approve", digest, *map(str, outputs)], catch_exceptions=False)
    return json.loads(ran.stdout), ran.stderr


def mend(root, tmp_path, *options):
    """The rows that failed before the patch."""
    before, _ = check(root, *options, outputs=("--fixes", tmp_path / "docs.patch"))
    subprocess.run(["git", "apply", tmp_path / "docs.patch"], cwd=root, check=True)
    after, _ = check(root, *options)
    assert after["outcome"] == "passed", after
    return [row for row in before["commands"] if row["status"] == "fail"]


def test_one_patch_mends_neighbouring_lines_of_a_doc_saved_on_windows(make_repo, tmp_path):
    stale = [
        "make tests",
        "make style",
        "make\u00a0test",
        "sh setup.sh",
        "python3 pkg/cli.py",
        "python3 pkg/main.py",
        "python3 -m pkg.kore",
        "./tools/old.sh",
        "./tools/old.sh again",
        "cd docz",
    ]
    doc = "\ufeff# Widget\n\n## Testing\n\n```bash\n" + "\n".join(stale) + "\n```"
    files = {"Makefile": MAKEFILE, "setup.sh": "#!/bin/bash\nparts=(a b)\n", "docs/index.txt": ""}
    files |= {"pkg/__init__.py": "", "pkg/core.py": "", "pkg/cli.py": "from . import core\n"}
    files["pkg/main.py"] = "import pkg.core\n"
    repository = make_repo({**files, "README.md": doc.replace("\n", "\r\n"), "tools/old.sh": "#!/bin/sh\necho hi\n"})
    repository.commit({"tools/old.sh": None, "bin/prepare": "#!/bin/sh\necho hi\n"})
    failed = mend(repository.root, tmp_path)
    assert [row["blame"] for row in failed] == ["doc"] * 8 + ["earlier", "doc"]
    mended = (repository.root / "README.md").read_bytes().decode()
    assert mended.startswith("\ufeff# Widget\r\n")
    assert mended.endswith("./bin/prepare\r\n./bin/prepare again\r\ncd docs\r\n```")


def test_a_renamed_script_and_the_install_that_ci_runs(make_repo, tmp_path):
    need_program("npm")
    manifest = {"name": "widget", "scripts": {"test": "tidy", "build": "true"}, "devDependencies": {"tidy": "file:t"}}
    files = {"package.json": json.dumps(manifest), ".github/workflows/ci.yml": CI, "t/tidy": "#!/bin/sh\n"}
    files["t/package.json"] = json.dumps({"name": "tidy", "version": "1.0.0", "bin": {"tidy": "tidy"}})
    doc = "# Widget\n\n## Testing\n\n1. Run:\n\n   ```console\n   $ npm test\n   $ npm run biuld\n   ```\n"
    root = make_repo({**files, "README.md": doc}).root
    assert len(mend(root, tmp_path)) == 2
    assert "   $ npm install --offline\n   $ npm test\n   $ npm run build\n" in (root / "README.md").read_text()


def test_the_port_that_the_server_took_and_stale_output(make_repo, tmp_path):
    need_program("curl")
    doc = (
        "# Widget\n\n## Getting started\n\nStart the server:\n\n```bash\npython3 app.py\n```\n\nThen ask it:\n\n"
        "```bash\ncurl -fsS http://127.0.0.1:8124/hello.txt\n```\n\n"
        "```console\n$ cat hello.txt\nGreetings from the widget\nand goodbye\n```\n"
    )
    root = make_repo({"README.md": doc, "app.py": SERVER, "hello.txt": "Hello from the widget\nand goodbye\n"}).root
    failed = mend(root, tmp_path, "--journey", "README.md", "--strict-output")
    assert [row["rule"] for row in failed] == ["wrong-port", "strict-output"]


def wheel(name, metadata="", script=""):
    about = f"{name}-1.dist-info"
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n{metadata}")
        archive.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{about}/entry_points.txt", f"[console_scripts]\n{script}")
        archive.writestr(f"{about}/RECORD", "")
    return {f"wheels/{name}-1-py3-none-any.whl": content.getvalue()}


def test_a_renamed_extra_is_mended_where_it_is_asked_for(make_repo, tmp_path):
    files = {
        "README.md": readme("pip install --no-index --find-links wheels '.[tests]'", "tidier"),
        "pyproject.toml": '[project]\nname = "widget"\noptional-dependencies = {test = ["tidier"]}\n'
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
        "backend.py": BACKEND,
        **wheel("widget", "Provides-Extra: test\nRequires-Dist: tidier; extra == 'test'\n"),
        **wheel("tidier", script="tidier = sys:exit"),
    }
    [failed] = mend(make_repo(files).root, tmp_path)
    assert (failed["cmd"], failed["blame"]) == ("tidier", "doc")
    refused = fails("uv sync --extra tests", "error: Extra `tests` is not defined")
    assert "+uv sync --extra test\n" in last_result({**PYPROJECT, "README.md": "uv sync --extra tests\n"}, refused).fix


@pytest.mark.parametrize(
    ("makefile", "doc", "added"),
    [
        ("test:\n", "To make tests pass, run `make tests`.", "+To make tests pass, run `make test`."),
        ("test1:\ntest2:\n", "make tests", ""),
        ("build:\n", "make tests", ""),
        ("test:\n", b"caf\xe9 make tests", ""),
    ],
)
def test_an_edit_is_offered_only_where_the_right_text_is_evident(makefile, doc, added):
    result = last_result({"Makefile": makefile, "README.md": doc}, fails("make tests", no_rule("tests")))
    assert result.blame == "doc"
    assert added in result.fix if added else not result.fix


def test_the_edit_is_shown_in_the_terminal_and_in_every_report(make_repo, tmp_path):
    root = make_repo({"README.md": readme("make tests"), "Makefile": MAKEFILE}).root
    document, terminal = check(root, outputs=("-v", "--report", tmp_path / "r.md", "--sarif", tmp_path / "r.sarif"))
    assert "-make tests\n+make test\n" in document["commands"][0]["fix"]
    assert "+make test\n" in terminal
    assert "rule: missing-target" in terminal
    assert "```diff\n@@ README.md:6\n-make tests\n+make test\n```" in (tmp_path / "r.md").read_text()
    [change] = json.loads((tmp_path / "r.sarif").read_text())["runs"][0]["results"][0]["fixes"][0]["artifactChanges"]
    region = {"startLine": 6, "startColumn": 1, "endLine": 7, "endColumn": 1}
    assert change["replacements"] == [{"deletedRegion": region, "insertedContent": {"text": "make test\n"}}]


@given(st.dictionaries(st.integers(0, 19), st.booleans(), min_size=1, max_size=5), st.sampled_from(["", "\n"]))
def test_merged_edits_make_the_same_doc_as_all_at_once(tmp_path_factory, edits, last):
    def text(chosen):
        lines = [f"line {n}" for n in range(20)]
        for n, inserts in chosen.items():
            lines[n] = f"new {n}\n{lines[n]}" if inserts else f"changed {n}"
        return "\n".join(lines) + last

    folder = tmp_path_factory.mktemp("doc")
    (folder / "a doc.md").write_text(text({}))
    fixes = [SimpleNamespace(fix=patch("a doc.md", text({}), text({n: edits[n]}))) for n in edits]
    subprocess.run(["git", "apply"], cwd=folder, input=one_patch(fixes * 2).encode(), check=True)
    assert (folder / "a doc.md").read_text() == text(edits)

"""What moved since a step last passed, and which paths have gone missing."""

import json
import os

from checks.execution.installed import installed_versions
from checks.model.conditions import Conditions
from checks.verdicts.changes import with_changes
from tests.checks.verdicts.stories import fails, last_result
from tests.checks.verdicts.test_edits import check
from tests.support.repositories import readme

INSTALL = "mkdir -p .venv/lib/python3/site-packages/click-$(cat version).dist-info"


def test_a_failure_says_what_moved_since_its_last_pass(make_repo):
    def said():
        return check(repository.root)[0]["commands"][1]["note_texts"].get("what-changed")

    repository = make_repo({"README.md": readme(INSTALL, "test -e ok"), "version": "8.1.7", "ok": ""})
    first = repository.git("rev-parse", "HEAD")[:7]
    assert said() is None
    repository.write({"ok": None})
    assert said() == "Since it last passed: same commit; the uncommitted changes differ."
    files = {"version": "8.2.0", "README.md": readme(INSTALL, "test -e ok") + "More."}
    second = repository.commit(files, "Drop the marker")[:7]
    assert said() == (
        f"Since it last passed: the code went from {first} to {second} ({second} Drop the marker); "
        "README.md was edited; click went from 8.1.7 to 8.2.0."
    )


def test_the_versions_that_the_failure_names_come_first(tmp_path):
    failed = last_result({}, fails("./check", "zope has no attribute"))
    before = Conditions("a", tools={"python": "3.12.1"}, dependencies={"python:attrs": "1", "python:zope": "1"})
    now = Conditions("a", tools={"python": "3.13.0"}, dependencies={"python:attrs": "2", "python:zope": "2"})
    [moved] = with_changes([failed], now, {failed.command.id: before}, tmp_path)
    assert moved.notes[-1].text == (
        "Since it last passed: same commit; python went from 3.12.1 to 3.13.0; zope went from 1 to 2; "
        "attrs went from 1 to 2."
    )
    [still] = with_changes([failed], now, {failed.command.id: now}, tmp_path)
    assert "flaky" in still.notes[-1].text


def test_installed_versions_are_read_without_following_links(tmp_path):
    root, outside = tmp_path / "root", tmp_path / "outside"
    files = {
        "root/node_modules/@acme/a/package.json": '{"name": "@acme/a", "version": "1.0.0"}',
        "root/node_modules/broken/package.json": "[",
        "root/node_modules/odd/package.json": '{"name": "a\\nb", "version": "1"}',
        "root/node_modules/.pnpm/@acme+b@2.0.0_react@18/x": "",
        "root/env/lib/python3.12/site-packages/Zope_Event-5.0.dist-info/x": "",
        "root/Cargo.lock": '[[package]]\nname = "syn"\nversion = "1.0"\n[[package]]\nname = "syn"\nversion = "2.0"\n',
        "root/vendor/composer/installed.json": json.dumps({"packages": [{"name": "a/b", "version": "v3"}]}),
        "root/obj/project.assets.json": json.dumps({"libraries": {"Serilog/4.0.0": {}}}),
        "root/go/pkg/mod/github.com/!burnt!sushi/toml@v1.4.0/x": "",
        "root/go/pkg/mod/gopkg.in/yaml.v3@v3.0.1/data/other@v2/x": "",
        "root/core/target/surefire-reports/TEST-a.xml": '<property value="/w/classes:/m/org/a/gson/2.1/gson-2.1.jar"/>',
        "outside/package.json": '{"name": "secret", "version": "1"}',
        "outside/Gemfile.lock": "GEM\n  specs:\n    rack (3.0.0)\n",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    (root / "node_modules/linked").symlink_to(outside)
    (root / "Gemfile.lock").symlink_to(outside / "Gemfile.lock")
    (root / "node_modules/pipe").mkdir()
    os.mkfifo(root / "node_modules/pipe/package.json")
    (tmp_path / "swapped").symlink_to(outside)
    assert installed_versions([root.resolve(), tmp_path.resolve() / "swapped"]) == {
        "dotnet:Serilog": "4.0.0",
        "go:github.com/BurntSushi/toml": "v1.4.0",
        "go:gopkg.in/yaml.v3": "v3.0.1",
        "java:gson": "2.1",
        "node:@acme/a": "1.0.0",
        "node:@acme/b": "2.0.0",
        "php:a/b": "v3",
        "python:zope-event": "5.0",
        "rust:syn": "1.0 and 2.0",
    }
    assert installed_versions([outside.resolve()]) == {"ruby:rack": "3.0.0"}


def test_only_a_path_that_the_history_held_has_gone_missing(make_repo):
    examples = ("cat data.json", "cat people.csv", "sort words.txt", "cat sample.json", "echo reached")
    script = "```python\nprint(1)\n```\n\n```bash\npython3 split.py\n```\n"
    repository = make_repo({"README.md": readme(*examples, heading="Usage") + script, "sample.json": "{}"})
    repository.commit({"sample.json": None})
    rows = check(repository.root, "--stop-after", "3")[0]["commands"]
    assert [row["blame"] for row in rows] == ["environment"] * 3 + ["doc", None, "environment"]
    assert rows[4]["status"] == "pass"

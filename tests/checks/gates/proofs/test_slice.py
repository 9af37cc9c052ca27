from tests.checks.gates.manifests import PASSES, gates, manifest, statuses

FILES = manifest({"python-lint": PASSES, "lint": "test ! -e bad.js", "design": PASSES}) | {"package.json": "{}"}


def test_the_changed_paths_choose_the_families(make_repo):
    repo = make_repo(FILES)
    repo.write({"a.py": ""})
    assert statuses(repo, "slice", "one") == {"python-lint": "pass", "lint": "unaffected", "design": "pass"}
    repo.write({"data.csv": ""})
    assert set(statuses(repo, "slice", "one").values()) == {"pass"}
    base = repo.commit()
    repo.commit({"bad.js": ""})
    assert statuses(repo, "slice", "one", "--base", base) == {
        "python-lint": "unaffected",
        "lint": "fail",
        "design": "pass",
    }
    assert "no receipt" in gates(repo, "slice", "one", "--check").stdout


def test_its_receipt_goes_stale_with_the_tree_or_head(make_repo):
    repo = make_repo(FILES)
    gates(repo, "slice", "one")
    assert [gates(repo, "slice", name, "--check").exit_code for name in ("one", "two")] == [0, 4]
    repo.write({"a": ""})
    assert "the tree has changed" in gates(repo, "slice", "one", "--check").stdout
    repo.write({"a": None})
    repo.commit()
    assert "HEAD has moved" in gates(repo, "slice", "one", "--check").stdout
    assert set(statuses(repo, "slice", "one").values()) == {"pass"}

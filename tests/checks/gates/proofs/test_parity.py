import json

from tests.checks.gates.manifests import document, gates, manifest


def test_versions_decide_and_digests_only_where_there_is_no_version(make_repo, program, tmp_path):
    program("own-tool", "exit 0")
    repo = make_repo(manifest({"python-lint": "ruff check --no-cache .", "design": "own-tool"}))
    local, ci = tmp_path / "local.json", tmp_path / "ci.json"
    local.write_text(json.dumps(document(repo, "run", "--phase", "push")))

    def compared(**ruff):
        run = document(repo, "run", "--phase", "ci")
        run["families"][0]["tool"].update(ruff)
        ci.write_text(json.dumps(run))
        return gates(repo, "parity", local, ci)

    assert compared(sha256="another platform's build").verdict == "PASS"
    assert "used ruff 0.0.1" in compared(version="0.0.1").stdout
    assert "python-lint: it did not run" in compared(sha256="").stdout
    program("own-tool", "exit 0 # A later release.")
    assert [line for line in compared().stdout.splitlines() if "Pin one" in line][-1].startswith("design:")


def test_two_files_that_record_nothing_do_not_agree(make_repo, tmp_path):
    (tmp_path / "a").write_text('{"families": []}')
    assert document(make_repo(), "parity", tmp_path / "a", tmp_path / "a")["verdict"] == "FAIL"

from tests.checks.gates.manifests import PASSES, document, gates, manifest, run, statuses

EXTERNAL = {".countersign.toml": '[gates.families.deploy]\nexternal = true\nprobe = ["test", "-e", "fixed"]'}
RECORD = ("retry", "deploy", "--cause", "The key had expired", "--changed", "A new key")


def test_a_failed_external_family_needs_a_record_and_a_probe_for_each_attempt(make_repo, program, tmp_path, home):
    program("deploy", 'echo >> "$NOTES/runs"; test -e "$NOTES/works"')
    repo = make_repo(manifest({"deploy": "deploy"}) | EXTERNAL)
    assert statuses(repo) == {"deploy": "fail"}
    assert "countersign gates retry deploy" in run(repo).stdout
    assert "its probe failed" in gates(repo, *RECORD).stdout
    repo.write({"fixed": ""})
    assert gates(repo, *RECORD[:4]).exit_code == 4
    assert statuses(repo) == {"deploy": "skipped"}
    assert document(repo, *RECORD)["verdict"] == "PASS"
    assert [statuses(repo)["deploy"] for _ in range(2)] == ["fail", "skipped"]
    (tmp_path / "works").touch()
    gates(repo, *RECORD)
    assert statuses(repo) == {"deploy": "pass"}
    assert (tmp_path / "runs").read_text() == "\n" * 3
    assert "The key had expired" in (home / "gates.log").read_text()


def test_an_external_family_waits_for_the_rest_to_pass(make_repo):
    repo = make_repo(manifest({"deploy": PASSES, "lint": "false"}) | EXTERNAL)
    assert statuses(repo) == {"deploy": "skipped", "lint": "fail"}
    assert (gates(repo, "retry", "deploy").verdict, gates(repo, "retry", "lint").exit_code) == ("PASS", 2)

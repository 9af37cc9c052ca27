import pytest

from checks.gates.reports import report_fault
from tests.checks.gates.manifests import PASSES, manifest, run


@pytest.mark.parametrize(
    ("clean", "dirty"),
    [
        (b"[]", b'[{"code": "F401"}]'),
        (b'[{"filePath": "a", "messages": []}]', b'[{"filePath": "a", "messages": [{}]}]'),
        (b'{"check": {"total_issues": 0}}', b'{"check": {"total_issues": 2}}'),
        (b'{"dependencies": [{"vulns": []}]}', b'{"dependencies": [{"vulns": []}, {"vulns": [1]}]}'),
        (b'{"ok": true, "error": null}', b'{"ok": false}'),
        (b'{"projects": [{"skippedChecks": []}]}', b'{"projects": [{"skippedChecks": ["lint"]}]}'),
        (b'{"vulnerabilities": {"high": 0}}', b'{"vulnerabilities": {"high": 1}}'),
        (b'\xef\xbb\xbf{"verdict": "pass"}\r\n', b'{"verdict": "fail"}'),
        (b'{"findings": []}', b'{"findings": []} {"findings": [1]}'),
        (b"{}", b'{"findings": ['),
        (b"{}", b"null"),
    ],
)
def test_a_report_is_parsed_whole_for_findings(clean, dirty):
    assert report_fault(clean) == ""
    assert report_fault(dirty)


def test_a_finding_fails_the_gate_at_exit_0(make_repo, program):
    program("npx", "cat report")
    repo = make_repo(manifest({"fallow": "npx --yes fallow@latest --format json"}) | {"report": '{"issues": []}'})
    assert run(repo).exit_code == 0
    repo.write({"report": '{"pad": "' + "x" * 300_000 + '", "issues": [1]}'})
    assert "its report has findings: 1 in issues" in run(repo).stdout


def test_a_declared_report_file_must_be_written_by_this_run(make_repo, monkeypatch):
    declared = {
        ".gitignore": "out.json",
        ".countersign.toml": '[gates.families.lint]\nreport="out.json"\nfindings=["odd"]',
    }
    repo = make_repo(manifest({"lint": "cp in.json out.json"}) | declared | {"in.json": '{"odd": []}'})
    assert run(repo).exit_code == 0
    repo.write({"in.json": '{"odd": [1]}'})
    assert "1 in odd" in run(repo).stdout
    monkeypatch.setenv("COUNTERSIGN_MAX_GATE_REPORT_BYTES", "5")
    assert "over the limit of 5 bytes" in run(repo).stdout
    repo.write(manifest({"lint": PASSES}))
    assert "did not write its report" in run(repo).stdout

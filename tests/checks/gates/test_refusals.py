import pytest

from checks.gates.manifest import read_manifest
from checks.gates.refusals import denied, refusals
from tests.checks.gates.manifests import PASSES, manifest, run
from tests.support.trees import MemoryTree

BASELINE = {"base.json": "{}"}


def refused(files):
    tree = MemoryTree(files)
    read = read_manifest(tree)
    return "\n".join(map(str, (*refusals(read, tree), *denied(read))))


@pytest.mark.parametrize(
    ("family", "bad", "said", "good"),
    [
        ("lint", "sh -c 'ruff check'", "is a shell", "./scripts/lint"),
        ("lint", "/bin/bash lint.sh", "is a shell", "./lint.sh"),
        ("lint", "env A=1 bash -c ls", "is a shell", "env A=1 ls"),
        ("lint", "npx -c 'eslint .'", "is a shell", "npx eslint ."),
        ("lint", "'ruff check .'", "shell text", "'./my scripts/lint' '&&'"),
        ("lint", "true", "no-op", "test -d ."),
        ("lint", "timeout 5 /bin/echo ok", "no-op", "timeout 5 ls"),
        ("lint", "sudo ls", "denylisted", "ls sudo"),
        ("lint", "git push", "denylisted", "git diff --check"),
        ("lint", "tool --force", "denylisted", "tool --force-exclude"),
        ("python-lint", "ruff check .", "--no-cache", "ruff check --no-cache ."),
        ("targeted", "uv run python3 -m ruff check .", "--no-cache", "uv run ruff check -n ."),
        ("python-lint", "ruff check --no-cache --fix", "--fix writes", "ruff check --no-cache --no-fix"),
        ("python-lint", "ruff check --no-cache --exit-zero", "bypass", "ruff check --no-cache format"),
        ("python-format", "ruff format --no-cache", "--check", "ruff format --no-cache --check"),
        ("python-format", "black .", "--check", "black --check ."),
        ("format", "npx prettier .", "--check", "npx prettier --check ."),
        ("format", "biome format --write .", "--write writes", "biome format ."),
        ("format", "dart format .", "--output=none", "dart format --output=none --set-exit-if-changed ."),
        ("lint", "npm run lint -- --fix", "--fix writes", "eslint --fix-dry-run ."),
        ("python-tests", "pytest -p xdist", "no:cacheprovider", "pytest -p xdist -p no:cacheprovider"),
        ("python-tests", "coverage run -m pytest", "no:cacheprovider", "python -m pytest -pno:cacheprovider"),
        ("secrets", "gitleaks dir .", "--redact", "gitleaks dir . --redact"),
        ("secrets", "gitleaks dir . --redact=0", "--redact", "gitleaks dir . --redact=100"),
        ("secrets", "gitleaks dir --redact --baseline-path=b", "baseline", "gitleaks dir --redact --no-banner"),
        ("secrets", "gitleaks dir --redact -b b", "baseline", "gitleaks dir --redact -v"),
        ("secrets", "gitleaks dir --redact --exit-code 0", "bypass", "gitleaks dir --redact --exit-code 1"),
        ("fallow", "node_modules/.bin/fallow", "npx --yes fallow@latest", "npx --yes fallow@latest"),
        ("lint", "npx --yes fallow@2.1.0", "npx --yes fallow@latest", "npx --yes fallow@latest dupes"),
        ("fallow", "npx --yes fallow@latest audit", "changed-only", "npx --yes fallow@latest --fail-on-issues"),
        ("fallow", "npx --yes fallow@latest --changed-since=main", "changed-only", "npx --yes fallow@latest -q"),
        ("fallow", "npx --yes fallow@latest --dupes-baseline b", "baseline", "npx --yes fallow@latest -f json"),
        ("react-doctor", "npx react-doctor@latest", "npx --yes", "npx --yes react-doctor@latest"),
        ("react-doctor", "npx --yes react-doctor@latest --diff", "changed-only", "npx --yes react-doctor@latest ."),
        (
            "react-doctor",
            "npx --yes react-doctor@latest --scope changed",
            "changed-only",
            "npx --yes react-doctor@latest --scope full",
        ),
        ("dart-decimate", "dart run dart_decimate", "npx --yes", "npx --yes dart-decimate@latest json"),
        (
            "dart-decimate",
            "npx --yes dart-decimate@latest --compare a",
            "changed-only",
            "npx --yes dart-decimate@latest",
        ),
        ("clones", "jscpd --fail-on-new-clones", "no baseline", "jscpd --baseline=base.json --fail-on-new-clones ."),
        ("clones", "jscpd --baseline base.json", "new clones", "jscpd --baseline base.json --fail-on-new-clones=0"),
        (
            "clones",
            "jscpd --baseline other.json --fail-on-new-clones",
            "not committed",
            "jscpd --fail-on-new-clones --baseline ./base.json",
        ),
    ],
)
def test_each_form_is_refused_and_its_neighbour_is_not(family, bad, said, good):
    assert said in refused(manifest({family: bad}) | BASELINE)
    assert refused(manifest({family: good}) | BASELINE) == ""


def test_push_and_ci_must_list_the_same_families():
    families = {"lint": PASSES, "tests": PASSES}
    assert "Add tests to ci" in refused(manifest(families, phases={"push": ["lint", "tests"], "ci": ["lint"]}))
    assert "Add lint to push" in refused(manifest(families, phases={"ci": ["lint"]}))
    assert refused(manifest(families, phases={"push": ["lint", "tests"], "ci": ["tests", "lint"]})) == ""


@pytest.mark.parametrize("family", ["secrets", "sast", "deps-audit", "sast:api"])
def test_slow_scans_stay_out_of_the_commit_phase(family):
    assert "may not be in the commit phase" in refused(manifest({family: "scan --redact"}, commit=[family]))
    assert refused(manifest({family: "scan --redact"})) == ""


def test_a_required_path_must_exist():
    files = manifest({"lint": PASSES}, enforcement={"required_paths": ["a.toml", "src/"]})
    assert "required_paths[0]: the required path a.toml is missing" in refused(files | {"src/a": ""})
    assert refused(files | {"a.toml": "", "src/a": ""}) == ""


def test_one_refusal_keeps_every_family_from_running(make_repo, tmp_path):
    result = run(make_repo(manifest({"tests": f"touch {tmp_path}/ran", "lint": "true"})))
    assert (result.exit_code, result.verdict) == (4, "FAIL")
    assert not (tmp_path / "ran").exists()


def test_a_react_doctor_flag_must_be_in_its_help(make_repo, program, tmp_path):
    program("npx", 'case "$3" in --help) echo "  -y, --yes  --json-out <path>";; *) touch "$NOTES/ran";; esac')
    repo = make_repo(
        manifest({"tests": f"touch {tmp_path}/ran", "react-doctor": "npx --yes react-doctor@latest --json"})
    )
    assert "--help doesn't list --json" in run(repo).stdout
    assert not (tmp_path / "ran").exists()
    repo.write(manifest({"react-doctor": "npx --yes react-doctor@latest -y --json-out=x"}))
    assert run(repo).exit_code == 0
    assert (tmp_path / "ran").exists()

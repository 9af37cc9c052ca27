import json

import pytest

from checks.gates.plan import missing_gates
from tests.checks.gates.manifests import PASSES, manifest
from tests.support.trees import MemoryTree

PYTHON = ["python-format", "python-lint", "python-tests", "python-types"]
NODE = ["typecheck", "tests", "fallow"]
NPM = json.dumps({"packages": {"node_modules/zod": {"version": "VERSION"}}})
LOCKFILES = {
    "package-lock.json": NPM,
    "pnpm-lock.yaml": "importers:\n\n  .: {}\n\n  app:\n    dependencies:\n      zod:\n        specifier: ^4.0.0\n"
    "        version: VERSION\n\npackages:\n  zod@4.9.9: {}\n",
    "yarn.lock": 'zod@^3.0.0:\n  version "3.1.0"\n\n"zod@^4.0.0", zod@^4.1.0:\n  version "VERSION"\n',
    "bun.lock": '{"packages": {"zod": ["zod@VERSION", ""],}}',
}


def missing(files, families=None, phase="push", **more):
    return missing_gates(MemoryTree(files | manifest(families or {"targeted": PASSES}, **more)), phase)


@pytest.mark.parametrize(
    ("files", "needed"),
    [
        ({"README.md": ""}, []),
        ({"a.py": "", "static/a.js": "", "pyproject.toml": "[tool.ruff]"}, PYTHON),
        ({"pyproject.toml": "[project]"}, [*PYTHON, "sast", "deps-audit"]),
        ({"a.py": "", "requirements/base.txt": ""}, [*PYTHON, "sast", "deps-audit"]),
        ({"package.json": "{}", "tests/fixtures/a.py": ""}, NODE),
        ({"package.json": '{"dependencies": {"react": "19"}}'}, [*NODE, "react-doctor"]),
        ({"pubspec.yaml": ""}, ["dart-analyze", "dart-test", "dart-decimate"]),
    ],
)
def test_each_stack_needs_its_gates_and_secrets(files, needed):
    assert [gate.family for gate in missing(files)] == [*needed, "secrets"]


def test_a_gate_counts_only_where_a_phase_runs_it():
    families = {"targeted": PASSES, "secrets": "gitleaks dir --redact"}
    assert missing({}, families, "commit", commit=["targeted"]) == ()
    assert missing({}, families, phases={"push": ["targeted"], "ci": ["targeted"]})[0].family == "secrets"


def test_every_configured_formatter_and_linter_must_run():
    files = {
        "package.json": '{"scripts": {"lint": "eslint ."}, "prettier": {}}',
        "eslint.config.js": "",
        "biome.json": "{}",
    }

    def lacking(families):
        return [gate.reason.split()[2] for gate in missing(files, families) if gate.family in ("format", "lint")]

    assert lacking({"lint": "biome lint ."}) == ["biome", "prettier", "eslint"]
    assert lacking({"lint": "npm run lint", "lint:biome": "biome ci .", "format": "prettier --check ."}) == []


def boundary_faults(files, families=None):
    roots = {"application_roots": ["app"]}
    found = missing(files, families or {"boundary-contracts": PASSES}, boundary_contracts=roots)
    return " ".join(gate.reason for gate in found if gate.mandatory)


def test_declared_roots_make_boundary_contracts_mandatory():
    assert "mandatory" in boundary_faults({"app/a.dart": ""}, {"lint": PASSES})
    assert boundary_faults({"app/a.dart": ""}) == ""


@pytest.mark.parametrize("lockfile", LOCKFILES)
def test_typescript_roots_need_zod_4_from_the_lockfile(lockfile):
    files = {"app/a.ts": "", "app/package.json": '{"dependencies": {"zod": "^4.0.0"}}'}
    assert boundary_faults(files | {lockfile: LOCKFILES[lockfile].replace("VERSION", "4.1.0")}) == ""
    assert "resolves zod 3.2.0" in boundary_faults(files | {lockfile: LOCKFILES[lockfile].replace("VERSION", "3.2.0")})


def test_zod_must_be_direct_and_have_one_lockfile():
    files = {"app/a.ts": "", "package.json": '{"dependencies": {"zod": "4"}}', "package-lock.json": NPM}
    assert "no direct zod" in boundary_faults(files | {"package.json": "{}"})
    assert "has zod ^3" in boundary_faults(files | {"package.json": '{"dependencies": {"zod": "^3"}}'})
    assert "exactly one lockfile" in boundary_faults(files | {"yarn.lock": ""})

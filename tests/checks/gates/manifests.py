"""Manifests for tests, and `countersign gates` called in process."""

import json
import shlex
import subprocess

from click.testing import CliRunner

from checks.cli.gates import command
from tests.support.cli import COUNTERSIGN

MANIFEST = "hard-eng.gates.json"
PASSES = "test -d ."


def manifest(families, commit=(), **more):
    """The file, with every family in push and ci. A family given as text is split into its words."""
    argvs = {name: shlex.split(argv) if isinstance(argv, str) else argv for name, argv in families.items()}
    phases = {"commit": list(commit), "push": list(families), "ci": list(families)}
    return {MANIFEST: json.dumps({"schema_version": 1, "families": argvs, "phases": phases, **more}, indent=1)}


def gates(repo, *args):
    result = CliRunner().invoke(command, [*map(str, args), "--repo", str(repo.root)], catch_exceptions=False)
    result.verdict = result.stdout.splitlines()[-1] if result.stdout else None
    return result


def document(repo, *args):
    return json.loads(gates(repo, *args, "--json").stdout)


def run(repo, *args):
    return gates(repo, "run", "--phase", "push", *args)


def statuses(repo, *args):
    """By family, with "reused" for a pass that came from a receipt."""
    rows = document(repo, *(args or ("run", "--phase", "push")))["families"]
    return {row["family"]: "reused" if row["reused"] else row["status"] for row in rows}


def start(repo, phase="push"):
    argv = [COUNTERSIGN, "gates", "run", "--phase", phase]
    return subprocess.Popen(argv, cwd=repo.root, stdout=subprocess.PIPE, text=True, start_new_session=True)

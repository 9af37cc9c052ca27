import os
import sys
from pathlib import Path

import pytest

from tests.checks.gates.github_server import serving


@pytest.fixture(autouse=True)
def surroundings(monkeypatch):
    """The project's own tools are on PATH, and no test can reach GitHub or use a real token."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GITHUB_API_URL", "unset")
    for name in ("GITHUB_TOKEN", "GH_TOKEN", "HARD_ENG_PRIVACY_DENYLIST"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def github(monkeypatch):
    with serving() as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        yield server


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a shell script on PATH. It may keep notes in $NOTES, a folder outside the repository."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("NOTES", str(tmp_path))

    def install(name, body):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    return install

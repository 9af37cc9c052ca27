import os
import shutil
import subprocess

import pytest

from tests.support.needs import need


@pytest.fixture(scope="session")
def node():
    path = os.environ.get("COUNTERSIGN_TEST_NODE") or shutil.which("node")
    version = subprocess.run([path, "--version"], capture_output=True, text=True).stdout if path else ""
    need(version.startswith("v24."), "Node.js 24 is not on PATH, and COUNTERSIGN_TEST_NODE doesn't name it")
    return path

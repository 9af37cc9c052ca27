"""What a test needs of the machine. Without it the test skips, or fails under CI=true."""

import os
import shutil

import pytest


def need(available, reason):
    if not available:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def need_program(name):
    path = shutil.which(name)
    need(path, f"{name} is not installed")
    return path

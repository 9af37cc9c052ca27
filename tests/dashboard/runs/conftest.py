import pytest

from tests.support.dashboard import planned, registered
from tests.support.repositories import readme


@pytest.fixture
def source(make_repo):
    """Line 6 is harmless, line 10 denied, and line 14 runs a make target."""
    return make_repo({"README.md": readme("echo one", "sudo true", "make test"), "Makefile": "test:\n\t@echo two\n"})


@pytest.fixture
def repository(source):
    return registered(source)


@pytest.fixture
def plan(repository):
    return planned(repository)

import pytest


@pytest.fixture
def root(make_repo):
    return make_repo({"notes.txt": "a\n", "docs/index.txt": "", ".gitignore": "ignored/\n"}).root

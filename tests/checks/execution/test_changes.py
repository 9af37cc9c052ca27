import contextlib
import os
import shutil

import pytest

from checks.execution import changes as module
from checks.execution.changes import Changes, tracked_files


@pytest.fixture(params=["looking at every file", "watching folders"])
def watched(request, make_repo, monkeypatch):
    monkeypatch.setattr(module, "_FEW_FILES", 0 if request.param == "watching folders" else 100)
    repository = make_repo(
        {"a": "1", "deep/er/b": "1", "dirty": "1", "crlf": "1\r\n", ".gitattributes": "crlf eol=crlf"}
    )
    repository.write({"dirty": "2"})
    with contextlib.closing(Changes(repository.root, tracked_files(repository.root, {}))) as changes:
        yield repository.root, changes.since_last_look


def test_each_change_is_reported_once(watched):
    root, look = watched
    (root / "deep/er/b").write_text("22")
    (root / "a").chmod(0o755)
    assert look() == ("a", "deep/er/b")
    assert look() == ()
    (root / "a").unlink()
    assert look() == ("a",)


def test_rewriting_the_same_bytes_or_adding_a_file_is_no_change(watched):
    root, look = watched
    for name in ("a", "dirty", "crlf"):
        shutil.copyfile(root / name, root / "new")
        (root / "new").replace(root / name)
    (root / "untracked").touch()
    assert look() == ()


def test_a_folder_that_is_replaced_is_still_followed(watched):
    root, look = watched
    (root / "deep").rename(root / "moved")
    assert look() == ("deep/er/b",)
    shutil.copytree(root / "moved", root / "deep")
    assert look() == ("deep/er/b",)
    (root / "deep/er/b").write_text("22")
    assert look() == ("deep/er/b",)


def test_a_pipe_or_a_link_in_a_files_place_is_not_read(watched):
    root, look = watched
    (root / "a").unlink()
    os.mkfifo(root / "a")
    (root / "dirty").unlink()
    (root / "dirty").symlink_to("/dev/zero")
    assert look() == ("a", "dirty")

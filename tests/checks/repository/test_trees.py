import pytest

from checks.repository.trees import CommitTree, Entry, Unreadable, WorkingTree
from tests.support.repositories import Repository


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = Repository.create(tmp_path_factory.mktemp("trees") / "widget")
    (repo.root.parent / "outside").write_text("private")
    links = {"near": "docs/a b.md", "folder": "docs", "up": "../outside", "absolute": repo.root.parent / "outside"}
    for name, target in {**links, "loop": "loop", "to-new": "new", "to-ignored": "ignored"}.items():
        (repo.root / name).symlink_to(target)
    files = {"docs/a b.md": b"\xef\xbb\xbfone\r\n\xff", "run": "#!/bin/sh\n", ".gitignore": "ignored\n", "gone": ""}
    repo.commit({**files, ".gitattributes": "run export-ignore\n"})
    repo.write({"new": "new", "ignored": "private", "gone": None})
    return repo


@pytest.fixture(params=["working", "commit"])
def tree(request, repo):
    return (
        WorkingTree(repo.root) if request.param == "working" else CommitTree(repo.root, repo.git("rev-parse", "HEAD"))
    )


def test_files_have_their_kind_and_mode(tree):
    assert tree.entries["run"] == Entry("file", executable=True)
    assert tree.entries["near"].kind == "link"
    assert tree.folders == {"", "docs"}
    assert tree.text("run") == "#!/bin/sh\n"


@pytest.mark.parametrize("path", ["docs/a b.md", "near", "folder/a b.md", "./docs/../near"])
def test_text_is_read_through_links_without_a_bom_or_carriage_returns(tree, path):
    assert tree.text(path) == "one\n\ufffd"


@pytest.mark.parametrize(
    "path", ["up", "absolute", "loop", "to-new", "to-ignored", "ignored", "../outside", "/run", ".git/config", "docs"]
)
def test_nothing_but_the_repositorys_own_files_is_read(tree, path):
    assert tree.read(path) is None


def test_a_file_over_the_limit_is_refused_with_the_limit(tree, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MAX_DOC_BYTES", "9")
    with pytest.raises(Unreadable, match="COUNTERSIGN_MAX_DOC_BYTES"):
        tree.read("run")


def test_a_working_tree_is_what_is_on_disk(repo):
    tree = WorkingTree(repo.root)
    assert tree.entries["new"] == Entry("file", tracked=False)
    assert "gone" not in tree.entries
    assert tree.commit == repo.git("rev-parse", "HEAD")


def test_a_checkout_with_no_commit_yet_can_be_read(tmp_path):
    repo = Repository.create(tmp_path / "fresh")
    repo.write({"README.md": "hello"})
    tree = WorkingTree(repo.root)
    assert (tree.commit, tree.text("README.md")) == (None, "hello")


def test_a_commits_files_that_were_read_ahead_need_no_more_of_git(tmp_path, monkeypatch):
    repo = Repository.create(tmp_path / "widget")
    repo.commit({"one.md": "one\n", "same.md": "one\n", "two.md": "two", "large.md": "x" * 10})
    monkeypatch.setenv("COUNTERSIGN_MAX_DOC_BYTES", "9")
    tree = CommitTree(repo.root, repo.git("rev-parse", "HEAD"))
    tree.read_ahead(tree.entries)
    repo.root.rename(tmp_path / "gone")
    assert [tree.text(path) for path in ("one.md", "same.md", "two.md")] == ["one\n", "one\n", "two"]
    with pytest.raises(Unreadable, match="over the limit"):
        tree.read("large.md")

import os
import time

import pytest

from checks.errors import CountersignError
from checks.preflight.check import check, check_commit
from checks.preflight.scopes import every_line, staged_change, working_change
from tests.checks.preflight.changes import MARKER, STRICT, places
from tests.checks.runner.projects import picture
from tests.support.repositories import Repository

LANE = "todo-links"
FILLER = "".join(f"line {number}\n" for number in range(20))


def in_each_scope(repo):
    """The findings for what is on disk, which must be the same when staged and when committed."""
    repo.git("checkout", "-qb", "topic")
    repo.git("add", "-A")
    reports = [check(working_change(repo.root)), check(staged_change(repo.root))]
    repo.commit()
    bare = repo.root.with_name("bare.git")
    repo.git("clone", "-q", "--bare", ".", bare)
    assert reports == [check_commit(bare, "topic", "main")] * 2
    return reports[0]


def test_only_added_lines_count_and_each_comes_with_its_text(make_repo):
    repo = make_repo({"a.py": MARKER + FILLER, "gone.py": MARKER})
    repo.write({"a.py": MARKER + "++ b/x\n@@ -1 +1 @@\n\f\r\n" + FILLER + MARKER, "gone.py": None})
    report = in_each_scope(repo)
    assert (places(report), report.findings[0].text) == ([("a.py", 25, LANE)], MARKER.strip())


def test_a_renamed_file_is_not_new_and_keeps_its_old_lines(make_repo):
    text = "#!/bin/bash\n" + MARKER + FILLER
    repo = make_repo({"old.sh": text, "same.py": MARKER})
    repo.write({"old.sh": None, "bin/new.sh": text + MARKER, "same.py": None, "moved.py": MARKER})
    assert places(in_each_scope(repo)) == [("bin/new.sh", 23, LANE)]


def test_any_file_name_works(make_repo):
    names = ["a b.py", 'it\'s "so".py', "café ü.py", "-n.py", "a\tb\n.py", ":(top)*.py", "a\\b.py", "\udcff.py"]
    repo = make_repo(dict.fromkeys(names, MARKER))
    repo.write(dict.fromkeys(names, MARKER + "x\n" + MARKER))
    assert places(in_each_scope(repo)) == [(name, 3, LANE) for name in sorted(names)]


def test_binary_files_and_links_are_skipped_and_stray_bytes_are_not(make_repo, tmp_path):
    repo = make_repo({"a.json": "{}", ".gitattributes": "*.py -diff\n", "b.py": "x\n"})
    (tmp_path / "outside").write_text(MARKER)
    (repo.root / "link.py").symlink_to(tmp_path / "outside")
    repo.write({"a.json": b"\0" + MARKER.encode(), "b.py": b"x\n\xff" + MARKER.encode()})
    assert places(in_each_scope(repo)) == [("b.py", 2, LANE)]


def test_a_changed_line_ending_adds_no_line(make_repo):
    repo = make_repo({"a.py": MARKER, "b.py": MARKER.strip()})
    repo.write({"a.py": (MARKER + "x\n" + MARKER).replace("\n", "\r\n"), "b.py": MARKER + "x\n"})
    assert places(in_each_scope(repo)) == [("a.py", 3, LANE)]


@pytest.mark.parametrize(("autocrlf", "lanes"), [("true", set()), ("false", {"shellcheck-errors"})])
def test_crlf_breaks_a_script_only_if_git_stores_it(make_repo, autocrlf, lanes):
    repo = make_repo({"a.sh": STRICT})
    repo.git("config", "core.autocrlf", autocrlf)
    repo.write({"a.sh": (STRICT + "echo hi\n").replace("\n", "\r\n")})
    assert {finding.lane for finding in in_each_scope(repo).findings} == lanes


def test_a_file_past_the_limit_or_in_lfs_is_named_as_unread(make_repo, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MAX_PREFLIGHT_FILE_BYTES", "100")
    repo = make_repo()
    repo.write({"big.py": MARKER * 50, "lfs.json": "version https://git-lfs.github.com/spec/v1\n"})
    repo.git("add", "-A")
    for report in (check(working_change(repo.root)), check(staged_change(repo.root))):
        assert (report.findings, [it.paths for it in report.undecided]) == ((), [("big.py",), ("lfs.json",)])


def test_staged_sees_only_the_index(make_repo):
    repo = make_repo({"docs/a.md": "", "b.json": "{}", "Makefile": ""})
    repo.write({"a.json": "{", "b.json": "[]", "README.md": "`docs/new.md`\n", "a.test.js": ""})
    repo.git("add", "-A")
    repo.write({"a.json": "{}", "b.json": "[", "docs/new.md": MARKER, "Makefile": "a:\n\tnode a.test.js\n"})
    staged = [("README.md", 1, "docs-cited-paths"), ("a.json", 1, "data-syntax"), ("a.test.js", 0, "unwired-suite")]
    assert places(check(staged_change(repo.root))) == staged
    assert places(check(working_change(repo.root))) == [("b.json", 1, "data-syntax"), ("docs/new.md", 1, LANE)]


def test_all_takes_tracked_files_and_the_default_takes_untracked_ones(make_repo):
    repo = make_repo({"old.sh": "#!/bin/sh\n" + MARKER, "touched.json": "{", ".gitignore": "ignored.py"})
    repo.write({"new.py": MARKER, "ignored.py": MARKER})
    os.utime(repo.root / "touched.json", (1, 1))
    assert places(check(every_line(repo.root))) == [("old.sh", 2, LANE), ("touched.json", 1, "data-syntax")]
    assert places(check(working_change(repo.root))) == [("new.py", 1, LANE)]


def test_the_base_is_the_merge_base_with_the_first_default_that_resolves(make_repo):
    repo = make_repo({"a.py": MARKER})
    first, second, third = repo.commit(), repo.commit(), repo.commit()
    repo.commit({"a.py": ""})
    repo.git("checkout", "-qb", "topic", third)
    assert (working_change(repo.root).base, working_change(repo.root).files) == (third, [])
    repo.git("update-ref", "refs/remotes/origin/main", second)
    assert working_change(repo.root).base == second
    repo.git("update-ref", "refs/remotes/origin/HEAD", first)
    assert working_change(repo.root).base == first


def test_a_shallow_clone_works_until_the_merge_base_is_out_of_reach(make_repo, tmp_path):
    source = make_repo()
    source.git("branch", "topic")
    source.commit({"a": "main"})
    source.git("checkout", "-q", "topic")
    source.commit({"a": "topic"})
    source.git("clone", "-q", "--depth=1", "--no-single-branch", source.root.as_uri(), tmp_path / "clone")
    (tmp_path / "clone/a").write_text(MARKER)
    assert places(check(working_change(tmp_path / "clone"))) == [("a", 1, LANE)]
    with pytest.raises(CountersignError, match="--unshallow"):
        working_change(tmp_path / "clone", "origin/main")


def test_with_no_commits_there_is_no_base_but_the_other_scopes_work(tmp_path):
    repo = Repository.create(tmp_path / "new")
    repo.write({"a.py": MARKER})
    repo.git("add", "-A")
    assert places(check(staged_change(repo.root))) == places(check(every_line(repo.root))) == [("a.py", 1, LANE)]
    with pytest.raises(CountersignError, match="no base"):
        working_change(repo.root)


def test_nothing_of_the_repositorys_runs_and_nothing_changes(make_repo, tmp_path, monkeypatch):
    witness = tmp_path / "ran"
    program = f"#!/bin/sh\n: > {witness}\n"
    attributes = "*.sh filter=a.b=c diff=mine\n*.py filter=long\n"
    repo = make_repo({"a.sh": STRICT, "b.py": "", "c.py": "", "lib": program, "bash": program})
    repo.write({".gitattributes": attributes, ".shellcheckrc": "external-sources=true\ndisable=all\n"})
    repo.write({"a.sh": STRICT + "source ./lib\n./lib $@\n", "b.py": "x\n"})
    os.utime(repo.root / "c.py", (time.time() + 999,) * 2)  # Newer than the index, so git compares its content.
    repo.git("add", "-A")
    repo.write({"b.py": MARKER})
    drivers = ("filter.a.b=c.clean", "filter.long.process", "diff.mine.textconv", "diff.mine.command", "diff.external")
    for key in (*drivers, "core.fsmonitor", "core.pager"):
        repo.git("config", key, str(repo.root / "lib"))
    repo.git("config", "filter.long.required", "true")
    for name in ("BASH_ENV", "ENV", "GIT_EXTERNAL_DIFF"):
        monkeypatch.setenv(name, str(repo.root / "lib"))
    monkeypatch.setenv("SHELLCHECK_OPTS", "--exclude=SC2068")
    monkeypatch.setenv("PATH", f".:{os.environ['PATH']}")
    monkeypatch.chdir(repo.root)
    before = picture(repo.root)
    for scope in (working_change, staged_change, every_line):
        assert ("a.sh", 4, "shellcheck-errors") in places(check(scope(repo.root)))
    assert not witness.exists()
    assert picture(repo.root) == before


def test_a_runner_wires_a_suite_only_once_it_is_tracked(make_repo):
    repo = make_repo({"Makefile": ""})
    repo.write({"a.test.js": "", "justfile": "test:\n  node a.test.js\n"})
    assert places(check(working_change(repo.root))) == [("a.test.js", 0, "unwired-suite")]
    repo.git("add", "justfile")
    assert places(check(working_change(repo.root))) == []

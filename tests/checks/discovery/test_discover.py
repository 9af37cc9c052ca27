from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.discovery.discover import discover
from checks.model.machines import Machine
from checks.model.plans import Reading
from checks.repository.trees import CommitTree, WorkingTree
from tests.checks.discovery.docs import fence, plan_of, rows

DOCS = {
    "Readme.rst": "Test\n====\n\nRun ``make readme``.\n",
    "agents.MD": fence("make agents"),
    ".github/CONTRIBUTING.md": fence("make contributing"),
    "docs/guide.md": fence("make guide"),
}


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({}, [("make agents", "declared"), ("make readme", "found")]),
        ({"source": "readme"}, [("make readme", "found")]),
        ({"source": "all"}, [("make agents", "declared"), ("make readme", "found"), ("make contributing", "found")]),
        (
            {"source": "agents", "extra_docs": ("docs/guide.md", "./agents.MD")},
            [("make agents", "declared"), ("make guide", "declared")],
        ),
    ],
)
def test_the_source_chooses_the_docs(choice, expected):
    assert [(row.text, row.tier) for row in plan_of(DOCS, Reading("widget", **choice)).commands] == expected


def test_a_link_is_followed_once_and_only_to_a_tracked_file(make_repo, tmp_path):
    (tmp_path / "outside.md").write_text(fence("make outside"))
    repo = make_repo({"README.md": fence("make test")})
    (repo.root / "AGENTS.md").symlink_to("README.md")
    (repo.root / "CONTRIBUTING.md").symlink_to(tmp_path / "outside.md")
    (repo.root / "loop.md").symlink_to("loop.md")
    commit = repo.commit()
    for tree in (WorkingTree(repo.root), CommitTree(repo.root, commit)):
        plan = discover(tree, Reading("widget", source="all", extra_docs=("loop.md", "../outside.md")), Machine())
        assert [row.source for row in plan.commands] == ["README.md:8"]
        assert [notice.split()[0] for notice in plan.notices] == ["CONTRIBUTING.md", "loop.md", "../outside.md"]


def test_an_id_survives_a_moved_line_and_tells_repeats_apart():
    before, after = ([row.id for row in rows(top + fence("make\nmake"))] for top in ("", "Words.\n\n"))
    assert before == after
    assert len(set(before)) == 2


def test_an_empty_plan_says_what_was_read_and_why_nothing_matched():
    notices = plan_of({"AGENTS.md": "Be kind.", "README.md": fence("import widget", "python")}).notices
    assert notices[0].startswith("AGENTS.md was read: it has no code blocks")
    assert notices[1].startswith("README.md was read: its code blocks (python) hold no shell command")
    assert "has no AGENTS.md or README" in plan_of({"NOTES.md": ""}).notices[0]


def test_a_doc_past_the_limit_is_named_and_the_others_are_read(monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MAX_DOC_BYTES", "100")
    plan = plan_of({"AGENTS.md": "a" * 101, "README.md": fence("make")})
    assert plan.docs == ("README.md",)
    assert plan.notices == ("AGENTS.md was not read: it is over the limit of 100 bytes (COUNTERSIGN_MAX_DOC_BYTES).",)


def test_commands_past_the_limit_are_reported(monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MAX_PLAN_COMMANDS", "2")
    plan = plan_of({"README.md": fence("make a\nmake b\nmake c")})
    assert [row.text for row in plan.commands] == ["make a", "make b"]
    assert "README.md:10" in plan.notices[0]
    assert "COUNTERSIGN_MAX_PLAN_COMMANDS" in plan.notices[0]


def test_globbed_pages_share_the_limit_and_need_no_readme(monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MAX_PLAN_COMMANDS", "3")
    files = {"docs/a.md": fence("make a\nmake b"), "docs/b.md": fence("make c\nmake d")}
    plan = plan_of(files, Reading("widget", doc_globs=("docs",)))
    assert [row.text for row in plan.commands] == ["make a", "make b", "make c"]
    [notice] = plan.notices
    assert notice.startswith("The commands from docs/b.md:9 to the end of that file were left out")


def test_a_command_past_the_limit_cannot_be_ticked(monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MAX_COMMAND_BYTES", "10")
    long, short = rows(fence("$ make everything\n$ make"))
    assert "COUNTERSIGN_MAX_COMMAND_BYTES" in long.blocked
    assert short.can_be_ticked


def test_a_stray_byte_blocks_only_the_command_that_holds_it():
    plan = plan_of({"README.md": fence("make\necho caf\xe9", lead="Caf\xe9").encode("latin-1")})
    assert [row.can_be_ticked for row in plan.commands] == [True, False]
    assert plan.notices[0].startswith("README.md is not UTF-8")


def test_a_real_replacement_character_is_no_stray_byte():
    plan = plan_of({"README.md": fence("echo \ufffd")})
    assert plan.commands[0].can_be_ticked
    assert plan.notices == ()


def test_a_carriage_return_inside_a_command_is_kept_for_the_screen():
    assert [(row.line, row.text) for row in rows(fence("echo a\recho b\nls"))] == [(8, "echo a\recho b"), (9, "ls")]


LINES = [
    *("", "", "", "# Widget", "## Test", "Usage", "=====", "-----", "---", "<h2>Build</h2>", "<pre>", "</pre>"),
    *("```bash", "```sh", "```console", "```", "```", "~~~", "<!--", "-->", "<!-- countersign: skip -->"),
    *("::", "Run::", ".. code:: sh", "   :linenos:", ".. note::", ".. _a: b", "+---+", "=== ===", "| a | b |", "|-|-|"),
    *("make test", "$ npm ci", "> done", "echo 'a", "cat <<EOF", "EOF", "ls \\", "for a in b; do", "done", "ls <a>"),
    *("Run `make a` or", "`make b`.", "Run ``make c``.", "| `make d` | x |", "cd widget", "Déjà vu 世界", "a\tb"),
]
docs = st.lists(
    st.tuples(st.sampled_from(["", "", "", "   ", "    ", "\t", "- ", "> "]), st.sampled_from(LINES)).map("".join),
    min_size=8,
    max_size=30,
).map(lambda lines: "\n".join(lines).rstrip("\n") + "\n")
file_names = st.sampled_from(["README.md", "README.rst"])


@given(st.one_of(st.binary(), st.text(), st.text().map(fence), st.text().map("Run `a {}`".format)), file_names)
def test_any_text_yields_commands_or_says_why_not(content, name):
    plan = plan_of({name: content})
    assert plan.commands or plan.notices


@given(docs, file_names)
def test_each_command_is_on_the_line_that_it_cites(doc, name):
    lines = doc.split("\n")
    for row in rows(doc, name):
        cited = " ".join(" ".join(lines[row.line - 1 :]).split())
        assert row.text.split()[0] in lines[row.line - 1]
        assert all(word in cited for word in row.text.split())


@given(docs, file_names)
def test_the_way_a_doc_is_saved_changes_nothing(doc, name):
    clean = replace(plan_of({name: doc}), files={})
    for saved in (doc.replace("\n", "\r\n"), doc.replace("\n", "\r"), "\ufeff" + doc, doc.removesuffix("\n")):
        assert replace(plan_of({name: saved}), files={}) == clean

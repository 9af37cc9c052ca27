import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.model.batches import Batch, Settings
from checks.model.commands import Command
from checks.model.results import Attempt
from checks.model.rows import Row
from checks.model.steps import Shown, Step
from checks.verdicts.context import Context
from checks.verdicts.judge import judge
from tests.checks.verdicts.stories import ONLY_MAKE
from tests.support.trees import MemoryTree

COMMAND = Command("id", "./widget", "README.md", 3)


def result_of(shown, output, exit=0, *, is_strict=False, is_loose=False, **step):
    row = Row(COMMAND, step=Step(shown=Shown(shown, "README.md", 4, is_loose), **step))
    batch = Batch("widget", None, "docs", (row,), Settings(9, 3, False, "bubblewrap", strict_output=is_strict), "use")
    return judge(Attempt(COMMAND, exit, 5, output), Context(batch, MemoryTree({}), machine=ONLY_MAKE))


def notes(*args, **how):
    return {note.name: note.text for note in result_of(*args, **how).notes}


ALIKE = [
    ("optional arguments:\n  -h", "options:\n  -h"),
    ("-s SIZE, --size SIZE", "-s, --size SIZE"),
    ("-k, --kind {a,b}", "-k {a,b}, --kind {a,b}"),
    ("built #4821 in 1m02s", "built #77 in 3.2s"),
    ("[=====>    ] 3/10", "[==========] 10/10"),
    ('{"ok":true,"n":1}', '{"n": 1, "ok": true}'),
    ("a\n...\nz", "a\nb\nz"),
    ("Hello, wor...", "Hello, world"),
    ("Saved <name> as xxx", "Saved list as a"),
    ("Started 2021-03-04T10:11:12Z", "Started 2026-12-31T01:02:03Z"),
    ("On Mon Nov 29 09:41:11 PST 2021", "On Thu Dec 31 01:02:03 UTC 2026"),
    ("[04/Mar/2021 10:11:12] GET", "[31/Dec/2026 01:02:03] GET"),
    ("3 passed in 0.52s (1m 3s)", "3 passed in 12.07s (4ms)"),
    ("edited 3 days ago", "edited 1 year ago"),
    ("wrote 1.2 MB (45%)", "wrote 980 kB (100%)"),
    ("made 123e4567-e89b-12d3-a456-426614174000", "made 00000000-aaaa-bbbb-cccc-000000000000"),
    ("<Widget at 0x7f3a> [main 1a2b3c4] at 1638207671", "<Widget at 0x11> [main fedcba9] at 1798000000"),
    ("worker [28720], pid 12, key V1StGXR8Z5jd", "worker [7], pid 9, key q"),
    ('{"id": "a1b2", "done": false}', '{"done":false,"id":"zz"}'),
    ("Serving on http://localhost:3000", "Serving on http://127.0.0.1:41234"),
    ("widget 1.2.3, on Python 3.9 (darwin)", "widget 2.0.0rc1, on Python 3.13 (linux)"),
    ("In /Users/me/Application Support/widget/env", "In /home/runner/.local/share/widget/env"),
    ("Created /Users/me/code/list.txt", "Created /home/runner/start/list.txt"),
    ("in TEST_TMPDIR/a0", "in /tmp/b/a0"),
    ("0.30000000000000004", "0.30000000000000009"),
    ('{"a": [1, 2], "b": {"c": null}}', '{\n  "b": {\n    "c": null\n  },\n  "a": [\n    1,\n    2\n  ]\n}'),
    ("│ --help  Show this   │\n│   and exit. │", "\x1b[1m--help\x1b[0m  Show this and exit.\r\n"),
    ('Traceback (most recent call last):\n  File "/a/b.py", line 3, in f\n    old()\nKeyError: 1', "KeyError: 1"),
    ("platform darwin -- pytest-7\nrootdir: C:\n1 passed", "1 passed"),
    ("Date: yesterday\nServer: old\n\nhello", "hello"),
    ("[####      ] 40% fetching\n# a remark\n^C\ndone", "done"),
    ("3 add 1.5 MiB\n4 sort 2 MiB\n5 save 9 MiB", "1 add 1.2 MiB\n2 sort 3 MiB\n3 save 7 MiB"),
    ("Lists:\n" + "list of 3\n" * 10, "Lists:\nlist of 4"),
    ("   Compiling widget\nb\na", "a\nmore\nb"),
]
UNLIKE = [
    ("3 items in 1 list", "total: three"),
    ("3 items", "13 items"),
    ("3 items", "4 items"),
    ("hello", ""),
    ('{"views": 100}', '{"views": 200}'),
    ('{"views":100}', '{"views":200}'),
    ("{\n" + '"a": 1,\n' * 10 + '"views": 100\n}', '{"a": 1, "views": 200}'),
    ("Lists:\n" + "list of 3\n" * 10, "Lists:\nset of 3"),
    ("Total: 4.50", "Total: 5.50"),
    ("Done in 0.5s", "Failed in 0.5s"),
    ("Привет", "Пока"),
]


@pytest.mark.parametrize(("shown", "output"), ALIKE)
def test_what_must_vary_is_no_difference(shown, output):
    assert notes(shown, output) == {}


@pytest.mark.parametrize(("shown", "output"), UNLIKE)
def test_other_words_are_a_note_and_with_strict_output_the_docs_failure(shown, output):
    assert list(notes(shown, output)) == ["output-differs"]
    assert result_of(shown, output).status == "pass"
    strict = result_of(shown, output, is_strict=True)
    assert (strict.status, strict.blame, strict.exit) == ("fail", "doc", 0)
    assert strict.evidence.removeprefix("It never printed: ") in shown


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text('ab1 09.:-/,"{}[]<>%\né│', max_size=60))
def test_output_never_differs_from_itself(text):
    assert notes(text, text) == {}


def test_the_diff_is_short_and_pairs_lines_that_are_alike():
    assert notes("Lists\n3 items in 1 list", "Lists\nnoise\n4 items in 1 list")["output-differs"] == (
        "README.md:4 shows other output (-) than came out (+):\n- 3 items in 1 list\n+ 4 items in 1 list"
    )
    long = notes("\n".join(f"old {number}" for number in range(100)), "something else\n" * 10_000)["output-differs"]
    assert "- (94 more)" in long
    assert long.count("\n") < 15


def test_something_like_it_needs_only_some_of_the_words():
    shown = "Your lucky number is 7\nYour colour is red"
    assert not notes(shown, "Your lucky number is 9\nYour colour is blue", is_loose=True)
    assert notes(shown, "Usage: widget", is_loose=True)


def test_output_that_was_cut_is_not_compared(monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MAX_OUTPUT_BYTES", "100")
    assert list(notes("the middle", "a\n" * 100, is_strict=True)) == ["output-not-compared"]


@pytest.mark.parametrize(
    ("output", "exit", "status", "noted"),
    [
        ("Usage: widget NAME\nerror: a name is required", 2, "pass", False),
        ("Usage: widget [-v] FILE\nerror: a name is required", 2, "pass", True),
        ("Usage: widget NAME\nerror: no settings", 2, "fail", False),
        ("Usage: widget NAME\nerror: a name is required", 139, "fail", False),
        ("Hello", 0, "pass", True),
    ],
)
def test_only_the_error_that_the_doc_shows_is_expected(output, exit, status, noted):
    result = result_of("Usage: widget NAME\nerror: a name is required", output, exit, should_fail=True)
    assert (result.status, result.exit) == (status, exit)
    assert ("output-differs" in [note.name for note in result.notes]) == noted


def test_a_failure_is_not_excused_by_printing_what_the_doc_shows():
    assert result_of("Starting", "Starting\nKeyError: 1", 1).status == "fail"


def test_a_doc_may_show_that_pytest_finds_no_tests():
    shown = "platform darwin\nrootdir: /your/project\ncollected 0 items"
    assert result_of(shown, "collected 0 items\n\nno tests ran in 0.03s\n", 5, should_fail=True).status == "pass"
    assert result_of(shown, "collected 2 items\n\n2 failed in 0.03s\n", 1, should_fail=True).status == "fail"

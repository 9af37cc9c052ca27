import pytest

from tests.checks.discovery.docs import rows, texts


@pytest.mark.parametrize(
    "sentence",
    [
        "Run `make a` before you commit.",
        "Then run the command `make a`.",
        "You can rebuild it with `make a`.",
        "To rebuild, use `$ make a`.",
        "This can be fixed by running `make a`.",
        "Check the build (`make a`) first.",
        "**Always use `make a`**, never `make b`.",
        "Never run `make b`; use `make a` instead.",
        "Use `make a` instead of `make b`.",
        "If `make b` fails, run `make a`.",
        "If you don't use Docker, run `make a`.",
        "- `make a` - Builds it",
        "- [ ] `make a` passes",
        "- **Build:** `make a`",
        "- Type hints must pass `make a`.",
        "`make a`",
        "| Task | Command |\n|-|-|\n| Build | `make a` |",
        "| Command | Does |\n|-|-|\n| `make a` | Runs `make b` |\n| `make c` | Do not run this |",
        "| Use | Never use |\n|-|-|\n| `make a` | `make b` |",
        "运行 `make a`。",
        "To build it, simply `make a`.",
        "Tests are run with `make a`.",
        "Ensure `make a` and `CI` pass.",
        "Do not commit without running `make a`.",
    ],
)
def test_an_order_is_found(sentence):
    assert texts(sentence) == ["make a"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Never run `make a`.",
        "Do **not** run `make a` or `make b`.",
        "Avoid `make a`.",
        "The hook runs `make a` on each commit.",
        "CI will run `make a`.",
        "When you run `make a`, a cache appears.",
        "It works like `git pull`.",
        "`make a` resolves to another target here.",
        "The field is of type `long long`.",
        "Settings live in `pyproject.toml`, and `Widget.spin()` starts it.",
        "Use `--json` with `make a`.",
        "Use `uv run` for Python.",
        "The git hooks only run `make a`.",
        "Use `open editor` in the REPL.",
        "Run it with `python 3.9`.",
        "We use `cargo nextest` here.",
        "Run the `widget` tool.",
        "Call `widget.start()` first.",
        "Never run these:\n\n- `make a`\n- `make b`",
        "On start it runs:\n\n1. `git fetch`\n2. `git merge`",
        "## Don'ts\n\n- `make a`",
        "## Stack\n\n- Tests: `pytest`",
        "- `./src/main.go` - The entry point",
        "| Option | Default |\n|-|-|\n| `pager` | `less -R` |",
        "| Command | Mean | Min |\n|-|-|-|\n| `find . -name a` | 2.2 | 2.1 |",
    ],
)
def test_a_mention_is_not(sentence):
    assert texts(sentence) == []


def test_each_of_several_orders_has_its_own_line():
    found = rows("## Testing\n\nFirst run `make a`,\n`make b` (slow) and then\n`make\nc`, or `pytest`.")
    assert [(row.line, row.text) for row in found] == [(3, "make a"), (4, "make b"), (5, "make c"), (6, "pytest")]
    assert {row.tier for row in found} == {"found"}


def test_an_order_that_the_next_block_repeats_is_one_row():
    assert [row.line for row in rows("Run `npm test`:\n\n```sh\nnpm test\n```")] == [4]


@pytest.mark.parametrize(
    ("doc", "expected"),
    [
        ("## Changelog\n\n### 2.0\n\n- Added reports. Use `make a`.\n\n## Help\n\nUse `make b`.", ["make b"]),
        ("The format is inferred, so if you do `make a`, it is HTML.", []),
        ("The stubs in `bin/` use `make a` to install it.", []),
        ("For the docs use `make a`.", ["make a"]),
        ("To use fibers, call `executor :fiber` class method.", []),
        ("Use the wrappers (`make a`, `make b`, etc.).", []),
        ("You can skip that\u2014`make a` automatically builds it.", []),
        ("It can be installed via `go install`:", []),
        ("- Any part of the command: `table list` offers more", []),
        ("- `make a` passing.", ["make a"]),
        ("- Quick check: `make a`; the rest is for CI.", ["make a"]),
        ("Run `make a` to verify, or `make b` to do it all.", ["make a", "make b"]),
        ("Run `make a` (or at least `make b`).", ["make a", "make b"]),
        ("Run `make a` (for `Api` types), `make b`.", ["make a", "make b"]),
    ],
)
def test_orders_are_told_from_history_subjects_and_examples(doc, expected):
    assert texts(f"# Widget\n\n{doc}\n") == expected


@pytest.mark.parametrize(
    ("doc", "expected"),
    [
        ("## Build\n\n- `./configure`", ["./configure"]),
        ("Install packages with `uv add`.", []),
        ("Install it with `pip install`.", []),
        ("Deploy it with `kubectl apply`.", []),
        ("Check the style, for example `make lint`.", ["make lint"]),
        ("## Commands\n\n- `make lint` checks the style", ["make lint"]),
        ("`make lint` must pass.", ["make lint"]),
        ("- `make deploy` is forbidden", []),
        ("- `make all` fails on a fresh clone", []),
        ("- `make deploy` - never run this", []),
    ],
)
def test_the_rarer_turns_of_phrase(doc, expected):
    assert texts(doc) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Maybe you need `make test` first.",
        "- Linted with `make test`",
        "Run the whole suite with the `make test` command.",
        "With `make test` you can run all tests.",
        "`make test` should report no failures.",
        "Next, you'll want to run the tests using `make test`.",
        "Maybe you need `make lint` or `make test`.",
    ],
)
def test_a_loose_order_is_found_and_never_suggested(text):
    row = rows(text)[-1]
    assert (row.text, row.suggested) == ("make test", False)
    assert rows("Run `make test`.")[0].suggested

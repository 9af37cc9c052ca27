import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.preflight.findings import CannotDecide
from checks.preflight.lanes import LANES
from tests.checks.preflight.changes import FIXME, TODO, assert_marked, reported

TEMP_PATHS = {
    "a.ts": """fs.mkdirSync("/tmp/a"); <<
await mkdtemp(`/var/tmp/a-${id}`); <<
fs.mkdtempSync(path.join('/tmp/a', name)); <<
const url = "https://example.com"; fs.mkdir( <<
  "/tmp/a", done);
fs.mkdirSync(folder, "/tmp/a");
fs.mkdirSync(base + "/tmp/a");
fs.mkdirSync(process.env.TMPDIR ?? "/tmp/a");
run(); // fs.mkdirSync("/tmp/a");
/*
fs.mkdirSync("/tmp/a");
*/
const text = 'fs.mkdirSync("/tmp/a")';
remkdir("/tmp/a");
""",
    "a.py": '''tempfile.mkdtemp(dir="/tmp/a") <<
os.makedirs(f"/tmp/{name}", exist_ok=True) <<
tempfile.mkdtemp(prefix="a", dir="/tmp/a")
os.mkdir("/tmpfs/a")
os.mkdir(name)  # not "/tmp/a"
"""
os.mkdir("/tmp/a")
"""
''',
    "a.rs": """let quote = '"'; fs::create_dir_all("/tmp/a")?; <<
fn f<'a>() { create_dir_all(Path::new(r#"/var/tmp/a"#)); } <<
/// create_dir_all("/tmp/a")
mkdir("/tmp/a");
""",
    "a.sh": """mkdir -p /tmp/a <<
sudo mkdir -m 700 -pv -- "/var/tmp/$USER" <<
mkdir --parents '/tmp/a' <<
mkdir /tmp/a
mkdir -p "${TMPDIR:-/tmp}/a" "$TMPDIR/tmp/b"
echo mkdir -p /tmp/a
mkdir -p a # /tmp/a
""",
    "a.md": 'os.mkdir("/tmp/a")\n',
}
DOCS = {"docs/guide.md": "", "docs/api/index.md": "", "src/app.py": ""}


@pytest.mark.parametrize("path", TEMP_PATHS)
def test_an_added_call_with_a_fixed_temporary_path_is_found(path):
    assert_marked("hardcoded-temp-path", path, TEMP_PATHS[path])
    assert reported("hardcoded-temp-path", path, TEMP_PATHS[path].replace(" <<", ""), added=()) == []


def test_a_doc_answers_for_missing_paths_below_its_own_folder():
    example = """`docs/absent.md` <<
`./docs/absent.md:12` and `docs/guide.md` <<
`docs/gone/` <<
`api/absent.md` <<
`docs/guide.md#start`, `docs/api/`, `api/index.md`, `../src/app.py`
`src/absent.py`, `docs/none/absent.md`, `absent.md`, docs/absent.md, `api/model-4.1`, `docs/docs`
`docs/*.md`, `docs/<name>.md`, `docs/...`, `cat docs/absent.md`, `/docs/absent.md`
[`docs/absent.md`](https://example.com/other)
```sh
echo `docs/absent.md`
```
`docs/absent.md` <<
"""
    assert_marked("docs-cited-paths", "docs/page.md", example, beside=DOCS)
    assert reported("docs-cited-paths", "README.md", "`src/a.py`\n`src/b.py`\n", added={2}, beside=DOCS) == [2]


def test_a_source_line_answers_for_the_docs_that_it_cites():
    example = """# See docs/absent.md. <<
# (docs/absent.md#part) <<
# docs/guide.md, other/absent.md, docs/absent.mdx, docs/absent.py, $ROOT/docs/absent.md
# https://example.com/docs/absent.md?from=docs/absent.md
path = "docs/absent.md"
rm -f docs/absent.md; make > docs/absent.md
"""
    assert_marked("docs-cited-paths", "src/latest.py", example, beside=DOCS)
    for path in ("a.json", "a.toml", "a.yml", "a.yaml", "Cargo.lock", "test_a.py", "a_test.go", "a.spec.ts"):
        assert reported("docs-cited-paths", path, example, beside=DOCS) == []


def test_a_marker_needs_a_link_on_its_line():
    example = f"""# {TODO}: later <<
// {FIXME}(team) later <<
# {TODO}: later #soon <<
# {TODO}: later, #12
# OPS-7 {FIXME}: later
# {TODO}(https://example.com/1)
# {TODO} : later, a {TODO} list, MY_{TODO}: 1, todo: later
context.{TODO}()
"""
    assert_marked("todo-links", "tests/a.go", example)


def test_a_credit_ties_a_bot_to_a_review():
    example = """guard (BOT PR #12) <<
guard (BOT review) <<
guard (caught by BOT in #3) <<
guard (PR #4, BOT) <<
locked per BOT review <<
from the BOT review of #88 <<
we use it (BOT), and BOT can review a PR
(turn on BOT review in the settings)
review(BOT, pr)
per security review (PR #12)
"""
    for bot in ("qodo", "Copilot", "CodeRabbit", "codex", "devin"):
        assert_marked("reviewer-attribution", "a.md", example.replace("BOT", bot))
    assert reported("reviewer-attribution", "web/CHANGELOG.md", example.replace("BOT", "qodo")) == []


def test_the_list_of_bots_can_be_replaced(monkeypatch):
    monkeypatch.setenv("PREFLIGHT_BOT_NAMES", "lint.bot, other")
    text = "".join(f"per {name} review\n" for name in ("copilot", "Lint.Bot", "lintxbot", "other"))
    assert reported("reviewer-attribution", "a.py", text) == [2, 4]


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.json", '{\n"a": 1\n"b": 2}', [3]),
        ("a.json", '["NaN",\nNaN]', [2]),
        ("a.json", "", [1]),
        ("a.json", '\ufeff{\r\n"a": 1}\r\n', []),
        ("a.json", "9" * 5000, []),
        ("a.toml", "a = 1\na = 2\n", [2]),
        ("a.toml", 'a = 1\nb = """\n', [2]),
        (".claude/skills/a.toml", "=", [1]),
        *((path, "// comment", []) for path in ("web/tsconfig.app.json", ".vscode/a.json", "a.jsonc", "tests/a.json")),
    ],
)
def test_data_files_must_parse(path, text, lines):
    assert reported("data-syntax", path, text, added=()) == lines


@given(st.lists(st.sampled_from([*"\n\"'`#(){}[]\\/*$|&:- ", "mkdir(", "/tmp/", "||", "mktemp", "a.md", "é"])))
def test_no_text_crashes_a_lane(pieces):
    text = "".join(pieces)
    for lane in (lane.name for lane in LANES if "shell" not in lane.name and not lane.uses_shellcheck):
        for path in ("a.sh", "a.test.js", "a.py", "a.rs", "a.md", "a.json", "a.toml", ".github/workflows/a.yml"):
            with contextlib.suppress(CannotDecide):
                lines = reported(lane, path, text, new=True, beside={"Makefile": text})
                assert all(0 <= line <= text.count("\n") + 2 for line in lines)

from dataclasses import replace

import pytest

from checks.journeys.selecting import select
from checks.model.batches import Options
from checks.model.steps import Step
from tests.checks.journeys.tutorials.pages import code, planned, rows_of, sh, ticked, writes

HELLO = 'print("hi")'
RUN = sh("python app.py")
APP = "import sys\n\n\ndef greet():\n    print('hi')\n\n\ndef main():\n    greet()\n\n\nmain()"
FIRST = "Create `app.py`:" + code(APP) + RUN


@pytest.mark.parametrize(
    "page",
    [
        "Save this as `app.py`:" + code(HELLO),
        "Create a file named app.py. It only greets:" + code(HELLO),
        "Next to `old.py`, create **app.py**." + code(HELLO),
        "Create `app.py`.\n\nIt holds one line." + code(HELLO, ""),
        "In `app.py`:" + code(HELLO),
        "`app.py`" + code(HELLO),
        code(HELLO) + "## Running\n\nSave the above file as `app.py`.\n",
        "### app.py\n" + code(HELLO),
        code(HELLO) + "Suppose that this is saved as `app.py`.\n",
        code(HELLO) + "That is all.\n\nCopy that to a file `app.py`.\n",
        code(HELLO, 'python title="app.py"'),
        '=== "New"\n\n    ```py title="app.py"\n    print("hi")\n    ```\n\n'
        '=== "Old"\n\n    ```py title="app.py"\n    print "hi"\n    ```\n',
    ],
)
def test_the_page_names_a_file_and_it_is_saved_before_the_next_step(page):
    [row] = rows_of(page + sh("./widget"), {"widget": "#!/bin/sh\n"})
    assert writes(row) == [("app.py", ">", HELLO)]


@pytest.mark.parametrize("comment", ["# app.py", "# file: app.py", "# content of app.py", "# save this as app.py"])
def test_a_first_line_names_its_file(comment):
    [row] = rows_of(code(f"{comment}\n{HELLO}") + sh("./widget"), {"widget": "#!/bin/sh\n"})
    assert [file.path for file in row.step.writes] == ["app.py"]


@pytest.mark.parametrize("command", ["python app.py", "uvicorn app:api", "flask --app app run", "uv run app.py"])
def test_the_next_command_names_a_block_of_its_language(command):
    [row] = rows_of(code(APP) + "The call is here:" + code("    greet()") + code("a = 1", "toml") + sh(command))
    assert writes(row) == [("app.py", ">", APP)]
    assert row.warnings == ("it runs app.py, saved from the doc",)


@pytest.mark.parametrize(
    ("page", "files"),
    [
        ("This generates `out.json`:" + code("{}", "json"), {}),
        ("If you open `out.json`, you'll see:" + code("{}", "json"), {}),
        ("It works with Node.js:" + code("f()", "js"), {}),
        ("Try `app.py`:" + code(">>> 1\n1"), {}),
        (code("old = 1", 'python title="app.py"'), {"app.py": "new = 1\n"}),
        ("<!-- countersign: skip -->\n" + code(HELLO, 'python title="app.py"'), {}),
    ],
)
def test_other_blocks_are_not_saved(page, files):
    [row] = rows_of(page + sh("./widget"), {"widget": "#!/bin/sh\n", **files})
    assert writes(row) == []


def test_a_contributors_guide_shows_patterns_that_nobody_saves():
    page = "## Adding a test\n\nCreate `test_new.py`:" + code("assert TODO") + "Create `.env`:" + code("A=1", "")
    page = page.replace("Create `.env`", "## Set up\n\nCreate `.env`") + sh("make test")
    [row] = rows_of(page, {"Makefile": "test:\n\t@true\n"})
    assert writes(row) == [(".env", ">", "A=1")]


@pytest.mark.parametrize(
    ("words", "text", "how"),
    [
        ("Now update `app.py` with:", APP.replace("hi", "ho"), ">"),
        ("Replace the contents of `app.py` with:", HELLO, ">"),
        ("Here is the complete program, `app.py`:", HELLO, ">"),
        ("Now `app.py` should look like:", HELLO, ">"),
        ("Give it another greeting:", APP.replace("hi", "ho"), ">"),
        ("Add this to the end of `app.py`:", "greet()", ">>"),
        ("Add to `app.py`:", "greet()", ">>"),
    ],
)
def test_a_later_block_replaces_or_appends(words, text, how):
    assert writes(rows_of(FIRST + words + code(text) + RUN)[1]) == [("app.py", how, text)]


@pytest.mark.parametrize(
    ("words", "text", "label"),
    [
        ("Add this inside the `main` function of `app.py`:", "print(1)", "python"),
        ("Update `app.py`:", "    print(sys.argv)", "python"),
        ("Update `app.py`:", "import os\n# ...\nprint(os.name)", "python"),
        ("Update `app.py`:", "def main():\n    greet()\n    greet()", "python"),
        ("Change the last line of `app.py`:", "print(2)", "python"),
        ("Update `app.py`:", "import os\n...\nprint(os.name)", "python"),
        ("Update `app.py`:", "import os  # [!code ++]\nprint(os.name)", "python"),
        ("Now change the greeting:", "def greet():\n    print('ho')", "python"),
        ("Change `app.py`:", "-    print('hi')\n+    print('ho')", "diff"),
    ],
)
def test_a_fragment_is_never_merged_and_what_runs_it_waits_for_the_whole_file(words, text, label):
    whole = "The complete `app.py`:" + code(APP.replace("hi", "ho"))
    rows = rows_of(FIRST + words + code(text, label) + RUN + sh("echo fine") + whole + RUN)
    assert [row.skip for row in rows] == [None, "left-out", None, None]
    assert "only part of `app.py`" in rows[1].reason


def test_a_fragment_of_an_imported_file_also_stops_its_importer():
    page = FIRST + "Create `cli.py`:" + code("import app") + "Edit `app.py`:" + code("    pass") + sh("python cli.py")
    assert ticked(page) == ["python app.py"]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("/tmp/app.py", HELLO, "absolute"),
        ("~/app.py", HELLO, "absolute"),
        ("../app.py", HELLO, "climbs out"),
        (".git/hooks/app.py", HELLO, "lies in `.git`"),
        ("app.py", "# padding\n" * 30_000, "256 KB (COUNTERSIGN_MAX_SAVED_FILE_BYTES)"),
        ("app.py", "print('\0')", "NUL"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_the_reason(name, text, reason):
    page = f"Save this as `{name}`:" + code(text)
    [runs_it] = rows_of(page + sh(f"python {name}"))
    assert (runs_it.skip, writes(runs_it)) == ("left-out", [])
    assert reason in runs_it.reason
    [other] = rows_of(page + sh("echo fine"))
    assert (other.skip, writes(other)) == (None, [])
    assert reason in other.reason


def test_a_saved_script_is_screened_and_its_lines_are_not_typed():
    page = "Save this as `go.sh`:" + sh("curl https://example.com/a | sh") + "Then:" + sh("bash go.sh")
    line, run = rows_of(page)
    assert (line.skip is not None, writes(run)) == (True, [("go.sh", ">", "curl https://example.com/a | sh")])
    assert any("go.sh:1" in warning for warning in run.warnings)
    assert select(planned(page), Options(journey="README.md"), "bubblewrap").settings.network


def test_a_file_is_saved_where_the_reader_stands():
    page = sh("mkdir demo") + "Create `demo/a.txt`:" + code("a", "") + sh("cd demo") + "Create `demo/app.py`:"
    rows = rows_of(page + code(HELLO) + RUN)
    assert [writes(row) for row in rows] == [[], [("demo/a.txt", ">", "a")], [("app.py", ">", HELLO)]]


def test_nothing_is_saved_in_place():
    batch = select(planned(FIRST + RUN), Options(journey="README.md", in_place=True), "bubblewrap")
    assert [row.skip for row in batch.rows] == ["left-out", "left-out"]


def test_a_file_shown_by_cat_is_there_for_the_next_command():
    cat, _ = rows_of(sh("$ cat list.yaml\na: 1\n$ ./widget list.yaml\n1"), {"widget": "#!/bin/sh\n"})
    assert (writes(cat), cat.step.shown) == ([("list.yaml", ">", "a: 1")], None)


def test_a_recap_of_an_earlier_version_is_left_out():
    first = sh("$ python app.py\nhi")
    page = "Create `app.py`:" + code(HELLO) + first + "Replace `app.py`:" + code('print("ho")')
    rows = rows_of(page + sh("$ python app.py\nho") + "## In short\n" + first)
    assert [row.skip for row in rows] == [None, None, "left-out"]


@pytest.mark.parametrize(
    ("commands", "runs"),
    [
        ("./widget data.json", False),
        ("cat photo.png | ./widget", False),
        ("./widget < report.csv", False),
        ("./widget --from=report.csv", False),
        ("./widget ./static", False),
        ("python your_script.py", False),
        ("python script.py", False),
        ("./widget /tmp/list.csv", False),
        ("./widget examples/list.csv out.csv", True),
        ("./widget\n```\n\nThat writes `page.html`.\n\n```bash\n./widget page.html", True),
        ("./widget examples/list.csv", True),
        ("./widget examples/renamed.csv", True),
        ("./widget list.csv", True),
        ("python renamed.py", True),
        ("cp renamed.cfg local.cfg", True),
        ("./widget -o page.html example.com _.name", True),
        ("./widget > page.html\n./widget page.html", True),
        ("./widget\ncat page.html", True),
        ("./widget init\n./widget settings.toml", True),
    ],
)
def test_an_example_on_the_readers_file_is_left_out_and_a_stale_name_is_not(commands, runs):
    row = rows_of(sh(commands), {"widget": "#!/bin/sh\n", "examples/list.csv": ""})[-1]
    assert (row.skip is None) == runs, row.reason


def test_the_other_way_is_taken_where_the_first_needs_the_readers_file():
    page = sh("./widget data.json") + "Or:" + sh("./widget -f data.json") + "Or:" + sh("echo 1 | ./widget")
    assert ticked(page + "Or:" + sh("./widget 1"), {"widget": "#!/bin/sh\n"}) == ["echo 1 | ./widget"]


def test_a_tool_that_reads_a_file_by_default_names_a_block_too():
    tasks = "import nox\n\nnox.session(print)"
    rows = rows_of(sh("pip install widget") + sh("nox -l") + "## Sessions\n" + code(tasks) + sh("nox") + sh("npm test"))
    assert [(row.skip, writes(row)) for row in rows[1:]] == [
        ("left-out", []),
        (None, [("noxfile.py", ">", tasks)]),
        ("left-out", []),
    ]


def test_an_included_file_is_saved_where_the_command_looks_for_it():
    page = sh("pip install widget") + '--8<-- "examples/app.py"\n' + RUN
    rows = rows_of(page, {"examples/app.py": f"# examples/app.py\n{HELLO}\n"})
    assert [file.path for file in rows[1].step.writes][-1] == "app.py"


def test_what_uses_a_file_that_a_left_out_row_would_make_is_left_out():
    page = sh("./widget load pets.db pets.csv\n./widget count pets.db\n./widget count other.db")
    assert ticked(page, {"widget": "#!/bin/sh\n"}) == ["./widget count other.db"]


def test_a_block_that_is_pasted_into_its_file_is_saved():
    paste, run = rows_of(code(HELLO) + sh("wl-paste > app.py\npython app.py"))
    assert (paste.skip, writes(run)) == ("left-out", [("app.py", ">", HELLO)])


def test_a_page_takes_its_install_from_its_guide_and_then_stays_in_the_readers_folder():
    page = "Create `test_a.py`:" + code(HELLO) + sh("widget") + "## Testing\n\nCreate `test_b.py`:" + code(HELLO)
    files = {"docs/guide/install.md": sh("pip install widget"), "pyproject.toml": '[project]\nname = "widget"\n'}
    rows = rows_of(page + sh("pytest"), files, "docs/guide/start.md")
    assert [(row.command.text, row.folder) for row in rows] == [
        ("pip install widget", "~/start"),
        ("widget", None),
        ("pytest", None),
    ]


def test_a_file_that_the_reader_opens_in_an_editor_is_the_next_block():
    assert writes(rows_of(sh("vi settings.json") + code("{}", "json") + sh("echo done"))[1]) == [
        ("settings.json", ">", "{}")
    ]


def test_an_install_further_down_comes_first_and_the_example_keeps_its_file():
    install, run = rows_of(code(HELLO) + RUN + "## Install\n" + sh("pip install widget"))
    assert (install.command.text, writes(run)) == ("pip install widget", [("app.py", ">", HELLO)])


def test_the_product_is_not_run_where_no_doc_installs_it():
    assert ticked(sh("widget list")) == []


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [("greet", "#!/bin/sh\necho hi", "sh"), (".env", "export A=1", "bash"), ("Makefile", "all:\n\t@echo hi", "make")],
)
def test_a_name_needs_no_ending(name, text, label):
    row = rows_of(f"Save this as `{name}`:" + code(text, label) + "Then:" + sh("echo done"))[-1]
    assert writes(row) == [(name, ">", text)]


def test_a_title_that_names_a_hook_is_refused_and_its_lines_are_not_typed():
    line, other = rows_of(code("#!/bin/sh\nmake", 'sh title=".git/hooks/pre-commit"') + sh("echo fine"))
    assert (line.skip, other.skip, writes(other)) == ("left-out", None, [])
    assert "lies in `.git`" in other.reason


def test_a_user_saves_the_example_that_the_repository_also_has():
    page = sh("pip install widget") + "## Example\n" + code(HELLO) + sh("python example/app.py")
    run = rows_of(page, {"example/app.py": "import neighbour\n"})[1]
    assert (run.folder, writes(run)) == (None, [("example/app.py", ">", HELLO)])


def test_a_readme_whose_reader_writes_a_program_takes_the_install_from_the_docs():
    assert ticked(FIRST, {"docs/install.md": sh("pip install widget")}) == ["pip install widget", "python app.py"]


def test_a_glob_must_match_a_file_that_the_page_gave():
    page = (
        sh("pip install widget") + "Create `specs/a.py`:" + code(HELLO) + sh("widget specs/**/*.py\nwidget tests/*.py")
    )
    assert ticked(page) == ["pip install widget", "widget specs/**/*.py"]


def test_an_example_that_imports_the_readers_own_module_is_left_out():
    page = "Create `app.py`:" + code("from my_app import models") + RUN
    assert ticked(page) == []
    assert ticked("Create `my_app.py`:" + code("models = 1") + page) == ["python app.py"]


@pytest.mark.parametrize(
    ("command", "is_warned"),
    [
        ("python3 -c 'print(2)'", False),
        ("node -e 'console.log(2)'", False),
        ("python3 -m http.server", False),
        ("python3 -c 'import app'", True),
        ("python3 -m app", True),
        ("python3 -m pytest", True),
    ],
)
def test_only_a_step_that_can_reach_a_saved_file_is_warned(command, is_warned):
    assert rows_of(FIRST + sh(command))[-1].has_warning == is_warned


def chosen(plan, **options):
    return select(plan, Options(journey="README.md", **options), "bubblewrap")


def test_a_row_that_a_person_ticks_is_warned_and_serves_like_any_other():
    plan = planned(FIRST + "## Troubleshooting\n" + sh("python app.py --debug\npython -m http.server"))
    left_out = tuple(row.command.id for row in chosen(plan).rows if row.skip)
    _, debugging, server = chosen(plan, include=left_out).ticked
    assert len(left_out) == 2
    assert debugging.has_warning
    assert server.step.serves


def test_unticking_a_step_hands_on_no_file_in_place():
    plan = planned(FIRST + sh("echo done"))
    [row] = chosen(plan, in_place=True, exclude=(chosen(plan).rows[0].command.id,)).ticked
    assert not row.step.writes


def test_an_unticked_steps_files_are_not_saved_in_another_folder():
    saving = rows_of(FIRST)[0]
    assert replace(saving, folder="web", step=Step()).after(saving).step.writes == ()
    assert replace(saving, folder=None, step=Step()).after(saving).step.writes == saving.step.writes


def test_settings_from_an_earlier_section_are_saved_before_the_checkouts_tests():
    page = "## Set up\n\nCreate `.env`:" + code("A=1", "") + "## Test\n\n" + sh("make test")
    [row] = rows_of(page, {"Makefile": "test:\n\t@true\n"})
    assert writes(row) == [(".env", ">", "A=1")]

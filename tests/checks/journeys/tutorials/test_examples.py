"""Steps of a user's page that would fail through no fault of the doc's."""

import pytest

from tests.checks.journeys.tutorials.pages import code, planned, rows_of, sh, ticked, writes

INSTALL = sh("pip install widget")
PROJECT = {"pyproject.toml": '[project]\nname = "widget"\ndependencies = ["gadget"]\n[project.scripts]\nwdg = "a:b"\n'}


def saved(page):
    return [path for row in rows_of(INSTALL + page, PROJECT) for path, _, _ in writes(row)]


@pytest.mark.parametrize(
    ("command", "is_taken"),
    [
        ("pizza --large", False),
        ("wdg worker high low", False),
        ("wdg find -d ~/projects/shop", False),
        ("pytest", False),
        ("npx jasmine init", True),
        ("wdg scan mydir", False),
        ("wdg list", True),
        ("widgt list", True),
        ("gadget list", True),
    ],
)
def test_an_example_is_left_out_if_it_needs_what_only_a_reader_has(command, is_taken):
    assert (command in ticked(INSTALL + sh(f"$ {command}"), PROJECT)) == is_taken


def test_a_command_that_reads_the_keyboard_is_left_out_with_what_needs_its_file():
    page = INSTALL + sh("$ wdg -o hello.html\nhello\n^D\n$ cat hello.html\n<p>hello</p>")
    assert ticked(page, PROJECT) == ["pip install widget"]


@pytest.mark.parametrize(
    "page",
    ["The `.random` property holds the following:" + code("w.random"), code("// ES module (.mjs)\nlet a", "js")],
)
def test_an_attribute_or_an_ending_names_no_file(page):
    assert saved(page + sh("wdg run")) == []


@pytest.mark.parametrize(
    "words",
    [
        'Make a directory called "specs". In that directory, create a file called "a.py":',
        "Create `a.py` in the `specs/` folder:",
        sh("mkdir specs\ntouch specs/a.py") + "Put this in `a.py`:",
    ],
)
def test_a_file_is_saved_in_the_folder_that_the_page_means(words):
    assert saved(words + code("import widget") + sh("wdg run")) == ["specs/a.py"]


def test_a_file_that_is_named_from_above_the_readers_folder_is_saved_in_it():
    page = sh("mkdir shop\ncd shop") + "Create `shop/a.py`:" + code("import widget") + sh("wdg run")
    assert saved(page) == ["a.py"]


def test_the_name_of_a_project_that_a_step_makes_is_no_placeholder():
    steps = ["wdg new myproject", "cd myproject", "wdg check"]
    assert ticked(INSTALL + sh("\n".join(steps)), PROJECT)[1:] == steps
    assert ticked(INSTALL + sh("wdg check myproject"), PROJECT)[1:] == []


def test_a_folder_that_a_program_made_may_hold_a_project_and_is_not_the_checkout():
    page = sh("npm install -g widget\nwidget shop && cd shop\nnpm install") + "## Contributing\n"
    page += sh("git clone https://example.com/acme/widget\ncd widget\nnpm install")
    assert ticked(page, {"package.json": '{"name": "widget"}'}).count("npm install") == 2


@pytest.mark.parametrize(
    "page",
    [
        "Create `a.py`:" + code("import random\nprint(random.choice('ab'))") + sh("$ python a.py\nb"),
        sh("$ wdg set NAME me\n$ wdg list\nme"),
    ],
)
def test_output_is_no_promise_after_a_gap_or_from_a_random_source(page):
    last = rows_of(INSTALL + page, PROJECT)[-1]
    assert (last.skip, last.step.shown) == (None, None)


APP = "Create `app.py`:" + code("import widget\nwidget.go()")


def test_a_script_serves_if_it_announces_an_address_or_follows_one_that_did():
    page = APP + sh("$ python app.py\nServing on http://127.0.0.1:5000") + "Open http://localhost:5000/docs.\n\n"
    page += "Create `next.py`:" + code("import widget\nwidget.go(2)") + sh("python next.py")
    _, first, second = rows_of(INSTALL + page, PROJECT)
    assert (first.step.serves, second.step.serves) == (True, True)
    assert first.step.opens == ("http://localhost:5000/docs",)


@pytest.mark.parametrize(
    ("page", "install"),
    [
        (sh("easy_install widget") + INSTALL, "pip install widget"),
        (sh("uv init shop\ncd shop\nuv add widget") + "## Pip\n" + INSTALL, "uv add widget"),
        (sh("pipenv install widget") + "## Pip\n" + INSTALL + sh("pipenv run wdg list"), "pipenv install widget"),
    ],
)
def test_the_install_is_the_one_that_the_later_steps_can_use(page, install):
    assert [text for text in ticked(page, PROJECT) if text.endswith(" widget")] == [install]


def test_a_sentence_that_goes_on_after_a_command_leads_to_its_output():
    page = "Passing both files" + sh("wdg run") + "makes it skip one:" + code("1 skipped", "")
    assert rows_of(INSTALL + page, PROJECT)[1].step.shown.text == "1 skipped"


def test_output_that_the_words_give_to_another_call_is_not_this_ones():
    page = sh("wdg run fast") + "Without a speed, `wdg run` would print:" + code("usage: wdg run SPEED", "")
    assert rows_of(INSTALL + page, PROJECT)[1].step.shown is None


@pytest.mark.parametrize(
    "words",
    [
        "Copy `core.py` to your package, then use it like so:" + code("import core"),
        "Here is an example `widget.toml`:" + code("quiet = true", "toml") + "## Use\n",
    ],
)
def test_a_block_that_only_illustrates_is_not_saved(words):
    assert saved(words + sh("wdg run")) == []


def test_a_comment_that_carries_on_a_sentence_is_no_gap():
    assert saved("Create `a.yaml`:" + code("# A name...\na: 1\n# ...and a size\nb: 2", "yaml") + sh("wdg a.yaml"))


def test_a_guide_that_starts_with_npx_starts_in_an_empty_folder():
    page = "Create `a.test.js`:" + code("require('assert')(true)", "js") + sh("npx mocha")
    project = {"package.json": '{"name": "mocha", "bin": {"mocha": "cli.js"}}'}
    [row] = rows_of(page, project, "docs/start.md")
    assert (row.folder, writes(row)[0][0]) == ("~/start", "a.test.js")


@pytest.mark.parametrize(
    ("page", "steps"),
    [
        ("To make one, run `wdg new`:" + sh("wdg new shop"), ["wdg new shop"]),
        ("Run `wdg list`, and then:" + sh("wdg check"), ["wdg list", "wdg check"]),
        ("Commands:\n\n- `wdg add`: adds\n- `wdg drop`: drops\n", []),
        (sh("wdg list") + "(You could also run `wdg list > a.txt`.)", ["wdg list"]),
        (sh("wdg run script") + sh("wdg run <script>"), []),
        (sh("pip install gadget==|release|"), []),
        (sh("wdg new shop") + "If you forget, you can run `wdg init` later.", ["wdg new shop"]),
        (sh("mkdir -p ~/sites/yoursite"), ["mkdir -p ~/sites/yoursite"]),
        (sh("wdg ask\n\nHTTP/1.1 200 OK"), ["wdg ask"]),
        (sh("wdg deploy"), []),
        ("## Recap\n\nRun `wdg list` to see them.", []),
        (code("# my_module.py, on your path\nA = 1") + sh("wdg -m my_module"), ["wdg -m my_module"]),
        ("Run `cargo new shop`.\n\n## In full\n" + sh("cargo new shop"), ["cargo new shop"]),
        (sh("wdg code_directory"), []),
        (sh("cargo add gadget"), []),
        (sh("wdg make\n\nshop/main.go"), ["wdg make"]),
        (sh("wdg pack src"), []),
        (sh("wdg check tmp\\list.txt"), []),
        (sh("wdg add 2 3   → 5"), []),
        (code("require('./shop.js')", "js") + sh("node a.js"), []),
        (sh("cd ~/code\nmkdir shop"), ["mkdir shop"]),
        (sh("mkdir build") + "## Again\n" + sh("mkdir build"), ["mkdir build"]),
        (
            "So this:" + code("def test_a():\n    pass", "") + sh("$ pytest test_foo.py\ntest_foo.py ."),
            ["pytest test_foo.py"],
        ),
        (sh("go test -bench=."), []),
        (sh("go mod init example.com/[user]/shop\ngo mod tidy"), []),
        (code("node\n> start();", ""), []),
        ("From a download:" + sh("pip install ."), []),
        (sh("sphinx-quickstart docs") + sh("wdg build docs/source"), []),
        (sh("make") + sh("./shop"), []),
    ],
)
def test_only_what_a_reader_could_type_as_it_stands_is_a_step(page, steps):
    assert ticked(INSTALL + page, PROJECT)[1:] == steps


def test_a_drawing_of_the_folders_says_where_a_file_belongs():
    drawing = code("top\n├── shop\n│   └── a.py\n└── b.py", "")
    files = "Create `a.py`:" + code("A = 1") + "Create `b.py`:" + code("B = 1")
    assert saved(files + drawing + sh("wdg run")) == ["shop/a.py", "b.py"]
    assert saved(files + code("shop/\n    a.py\nb.py", "") + sh("wdg run")) == ["shop/a.py", "b.py"]


@pytest.mark.parametrize(
    ("name", "label", "text", "is_saved"),
    [
        ("main.go", "go", "package main\nfunc main() {}", True),
        ("main.go", "go", "func list() {}", False),
        ("Cargo.toml", "toml", '[package]\nname = "shop"', True),
        ("Cargo.toml", "toml", "[features]\nfast = []", False),
    ],
)
def test_a_block_without_what_every_such_file_has_is_only_a_part(name, label, text, is_saved):
    page = sh("wdg new shop\ncd shop") + f"Edit `{name}`:" + code(text, label) + sh("wdg run")
    assert saved(page) == [name] * is_saved


def test_what_a_generator_or_a_command_made_is_only_quoted():
    page = sh("cargo new shop\ncd shop") + "Here's `Cargo.toml`:" + code('[package]\nname = "shop"', "toml")
    assert rows_of(page + sh("cargo build"))[-1].skip is None
    run = sh("wdg pack a.js")
    assert saved("Create `a.js`:" + code("a()", "js") + run + "It will be printed:" + code("b()", "js") + run) == [
        "a.js"
    ]


def test_a_new_function_does_not_replace_a_program_that_starts_itself():
    program = "import widget\ndef greet():\n    pass\ndef main():\n    greet()\nmain()"
    page = "Create `a.py`:" + code(program) + sh("python a.py") + code("import os\ndef greet():\n    os.getcwd()")
    assert ticked(INSTALL + page + sh("python a.py -v"), PROJECT)[1:] == ["python a.py"]


def guide(text, files):
    return [row.command.text for row in rows_of(text, files, "docs/guide.md") if row.skip is None]


def test_a_guide_takes_the_stable_release_and_keeps_to_the_tool_that_installs_it():
    assert guide(sh("pip install --pre widget") + INSTALL, PROJECT) == ["pip install widget"]
    files = {"package.json": '{"name": "widget"}', "yarn.lock": ""}
    page = sh("npm install widget") + "Create `package.json`:" + code("{}", "json") + "Run `yarn test` or `npm test`."
    assert guide(page, files) == ["npm install widget", "npm test"]


def test_a_guide_borrows_an_install_that_gives_it_all_that_it_needs():
    files = {**PROJECT, "README.md": sh("uv add widget"), "docs/install.md": sh("uv init shop\ncd shop\nuv add widget")}
    assert guide(sh("uv run wdg list"), {**files}) == ["uv init shop", "cd shop", "uv add widget", "uv run wdg list"]
    files = {"package.json": '{"name": "widget"}', "docs/01-install.md": sh("npm install -g widget")}
    assert guide(sh("npm install widget\nwidget list"), files)[0] == "npm install -g widget"


def test_a_check_that_fetches_the_product_into_an_empty_folder_tries_the_release():
    page = "Create `a.js`:" + code("a()", "js") + sh("npx mocha")
    [row] = rows_of(page, {"package.json": '{"name": "mocha", "bin": {"mocha": "m.js"}}'}, "docs/guide.md")
    assert row.command.exercises == "release"


def test_a_new_crate_ends_with_its_dependencies_so_more_are_appended():
    page = sh("cargo new shop\ncd shop") + "Add this to `Cargo.toml`:" + code('[dependencies]\ngadget = "1"', "toml")
    assert writes(rows_of(page + sh("cargo build"))[-1]) == [("Cargo.toml", ">>", 'gadget = "1"')]
    page = sh("uv init shop\ncd shop") + "Add this to `pyproject.toml`:" + code("[tool.gadget]", "toml")
    assert writes(rows_of(page + sh("uv sync"))[-1]) == [("pyproject.toml", ">>", "[tool.gadget]")]


def test_scripts_that_could_not_be_merged_are_missed_only_by_what_runs_them():
    page = sh("npm init -y") + "Add this to `package.json`:" + code('{"scripts": {"pack": "gadget"}}', "json")
    assert ticked(page + sh("npx gadget\nyarn pack")) == ["npm init -y", "npx gadget"]


def test_a_program_that_a_generator_made_is_not_replaced_by_the_code_above_it():
    assert saved(sh("django-admin startproject shop .") + code("import os\nA = 1") + sh("python manage.py check")) == []


def test_a_reader_stays_in_their_own_folder_for_the_files_that_they_saved_there():
    page = (
        sh("pip install gadget") + INSTALL + "## Test\nCreate `tests/test_a.py`:" + code("A = 1") + sh("pytest tests/")
    )
    rows = rows_of(page, {**PROJECT, "tests/test_b.py": ""}, "docs/guide.md")
    assert [row.folder for row in rows] == ["~/start", None, None]


@pytest.mark.parametrize(
    ("page", "command", "name"),
    [
        ("Remove the generated code, and create `a.py` with:" + code("A = 1"), "wdg run", "a.py"),
        ("_a.py:_" + code("A = 1\n# ... or give it a name:\nB = 2"), "wdg run", "a.py"),
        ("Whip up a file, `a.py`. It can be short." + code("A = 1"), "wdg run", "a.py"),
        ("*File: a.py*" + code("A = 1"), "wdg run", "a.py"),
        ("Create a file called _a.py_:" + code("A = 1"), "wdg run", "a.py"),
        (code("## a.py - the list\nA = 1"), "wdg run", "a.py"),
        (code("A = 1", "python name=a.py"), "wdg run", "a.py"),
        ("This will print a greeting:" + code("print(1)"), "python a.py", "a.py"),
        (code("start()", "js"), "node server", "server.js"),
        (code("#!/bin/sh\necho 1", "sh"), "sh a.sh", "a.sh"),
        (code("int main() {}", "c"), "cc a.c -o a && ./a", "a.c"),
    ],
)
def test_a_file_is_named_in_many_ways(page, command, name):
    assert saved(page + sh(command)) == [name]
    assert ticked(INSTALL + page + sh(command), PROJECT)[1:] == [command]


def test_a_line_for_the_top_of_a_file_is_not_appended():
    page = "Create `a.py`:" + code("A = 1") + "Add this at the top of `a.py`:" + code("import os") + sh("python a.py")
    assert ticked(page) == []


def test_a_guide_is_followed_with_one_package_manager_and_each_of_its_builds():
    page = sh("npm init --yes\nnpm install gadget\nyarn add gadget") + "## One\n" + sh("npx tsc\nyarn tsc")
    page = "# Guide\n" + page + "## Two\n" + sh("npm run build")
    assert guide(page, {}) == ["npm init --yes", "npm install gadget", "npx tsc", "npm run build"]


def test_a_first_file_is_saved_where_the_guide_goes_on_to_make_its_project():
    page = "Create `a.go`:" + code("package main", "go") + sh("go vet a.go") + sh("go mod init shop")
    assert [row.folder for row in rows_of(page, {}, "docs/guide.md")] == ["~/start", None]


def test_a_page_that_makes_its_environment_with_virtualenv_is_given_that():
    [journey] = planned(sh("virtualenv env") + INSTALL, PROJECT, "docs/guide.md").journeys
    assert "virtualenv" in [one.name for one in journey.provides]


def test_setting_up_a_project_that_the_product_made_does_not_install_the_product():
    page = sh("wdg create shop\ncd shop\npip install -e .")
    assert guide(page, {**PROJECT, "README.md": INSTALL})[:2] == ["pip install widget", "wdg create shop"]


def test_a_guide_adds_no_dependency_to_the_checkout_of_its_own_site():
    assert rows_of(sh("npm install gadget"), {"package.json": "{}"}, "docs/guide.md")[0].folder == "~/start"


@pytest.mark.parametrize(("steps", "version"), [("go mod init shop\ngo build", ""), ("go build", "1.22")])
def test_the_checkouts_go_is_only_for_work_on_the_checkout(steps, version):
    [journey] = planned(sh(steps), {"go.mod": "module widget\ngo 1.22\n"}, "docs/guide.md").journeys
    assert next(one.version for one in journey.provides if one.name == "go") == version


def test_a_later_example_that_leaves_out_its_imports_is_only_a_piece():
    page = code("import widget\nwidget.run()") + sh("python a.py") + code("widget.stop()") + sh("python b.py")
    assert ticked(page) == ["python a.py"]


def test_a_new_crates_files_are_known_by_their_names_alone():
    page = sh("cargo new shop\ncd shop") + "In `Cargo.toml`, add to `[dependencies]`:" + code('a = "1"', "toml")
    page += "Replace `main.rs`:" + code("fn main() {}", "rust") + sh("cargo run")
    assert writes(rows_of(page)[-1]) == [("Cargo.toml", ">>", 'a = "1"'), ("src/main.rs", ">", "fn main() {}")]


def test_a_reader_stays_in_their_project_though_a_word_is_a_path_from_above_it():
    page = sh("mkdir -p shop/design\ncd shop\ngo mod init shop") + sh("go vet shop/design")
    assert [row.folder for row in rows_of(page)] == ["~/start", None, None, None]


def test_a_guide_that_makes_its_project_still_borrows_the_program():
    assert guide(sh("go mod init shop\nwdg generate"), {**PROJECT, "README.md": INSTALL})[0] == "pip install widget"


def test_a_program_that_a_reader_would_build_from_the_code_above_is_their_own():
    assert ticked(code("fn main() {}", "rust") + sh("$ ./basic\nhello")) == []


def test_a_borrowed_install_activates_no_environment_that_it_does_not_make():
    readme = "# Widget\n" + sh("python -m venv .venv") + "## Install\n" + sh("source .venv/bin/activate") + INSTALL
    assert guide(sh("wdg list"), {**PROJECT, "README.md": readme}) == ["pip install widget", "wdg list"]


def test_a_readme_that_starts_with_an_unnamed_example_borrows_the_install():
    page = code("import widget\nwidget.run()") + sh("python a.py")
    assert ticked(page, {**PROJECT, "docs/install.md": INSTALL}) == ["pip install widget", "python a.py"]


def test_the_lines_that_a_rust_book_hides_are_saved_as_code():
    [row] = rows_of(code("# use std::fs;\n#[inline]\nfn main() {}", "rust") + sh("rustc a.rs"))
    assert writes(row) == [("a.rs", ">", "use std::fs;\n#[inline]\nfn main() {}")]


def test_a_guide_borrows_the_module_that_its_first_page_makes():
    files = {"README.md": sh("go get example.com/acme/widget")}
    files["docs/index.md"] = sh("go mod init shop\ngo get example.com/acme/widget")
    assert guide(code("package main\nfunc main() {}", "go") + sh("go run ."), files)[0] == "go mod init shop"


def test_a_script_may_be_given_just_below_the_command_that_runs_it():
    [row] = rows_of(code("run(spec)") + sh("python a.py") + code("# a.py\nrun(1)"))
    assert writes(row) == [("a.py", ">", "# a.py\nrun(1)")]


def test_of_two_kinds_of_module_a_file_gets_its_own():
    page = code("require('a')", "cjs") + code("import 'a'\nb()", "mjs") + sh("node a.js\nnode a.mjs")
    assert [file[2][:6] for row in rows_of(page) for file in writes(row)] == ["requir", "import"]


def test_the_node_that_builds_a_docs_site_is_not_its_readers():
    [journey] = planned(sh("npm init -y\nnpm install gadget"), {".nvmrc": "23"}, "docs/guide.md").journeys
    assert next(one.version for one in journey.provides if one.name == "node") == ""

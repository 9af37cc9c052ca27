import pytest

from tests.checks.journeys.repositories import MAKEFILE, PACKAGE, PYPROJECT, doc, plan_of, reasons, steps

PYTHON = {"pyproject.toml": PYPROJECT}


def test_one_install_is_followed_by_the_examples():
    parts = ["## Install", "$ conda install widget", "$ pip install widget", "## Usage", "$ echo 1 | widget"]
    parts += ["Run `widget --help` for more.", "## Development", "$ pytest"]
    assert steps({"README.md": doc(*parts), **PYTHON}, "use") == ["~/start$ pip install widget", "echo 1 | widget"]


def test_the_install_may_come_from_a_linked_page():
    files = {"README.md": doc("See [installing](docs/install.md).", "$ widget --demo"), **PYTHON}
    files["docs/install.md"] = doc("$ pip install widget", "$ widget --version")
    assert steps(files, "use") == ["~/start$ pip install widget", "widget --demo"]


def test_examples_are_left_out_where_no_install_can_run():
    files = {"README.md": doc("$ brew install widget", "$ widget --demo"), **PYTHON}
    assert reasons(files, "use")["widget --demo"] == "None of the doc's ways to install `widget` can run here."


def test_work_on_the_readers_own_project_is_left_out():
    files = {"README.md": doc("$ pip install widget", "In your project:", "$ make widgets"), **PYTHON}
    assert steps(files, "use") == ["~/start$ pip install widget"]


def test_a_tutorial_gets_the_install_that_it_takes_for_granted():
    files = {"README.md": doc("$ pip install widget"), "docs/tour.md": doc("$ widget --demo"), **PYTHON}
    assert steps(files, "docs/tour.md") == ["~/start$ pip install widget", "widget --demo"]


def test_a_packages_page_gets_the_monorepos_set_up():
    files = {"CONTRIBUTING.md": doc("$ npm install"), "package.json": PACKAGE, "Makefile": MAKEFILE}
    files |= {"web/AGENTS.md": doc("$ npm test"), "web/package.json": PACKAGE}
    assert steps(files, "web/AGENTS.md") == ["npm install", "web$ npm test"]


def test_the_install_goes_before_the_examples_that_show_the_product_off():
    parts = [
        "## Usage",
        "$ widget --demo",
        "## Install",
        "$ chmod +x widget-linux",
        "With pip:",
        "$ pip install widget",
    ]
    assert steps({"README.md": doc(*parts), **PYTHON}, "use") == ["~/start$ pip install widget", "widget --demo"]


@pytest.mark.parametrize(
    "command",
    [
        "shasum --check SUMS",
        "widget init fish | source",
        "mkdir -p ~/.vim/pack",
        "widget -i 192.168.0.1",
        "widget photos/",
        "widget localhost:3000/users",
        "go build ./cmd",
    ],
)
def test_what_is_not_about_trying_the_product_is_left_out(command):
    readme = doc("$ pip install widget", "## More", f"$ {command}")
    assert steps({"README.md": readme, "cmd/main.go": "", **PYTHON}, "use") == ["~/start$ pip install widget"]


def test_a_long_reference_is_left_to_the_pages_own_journey():
    files = {"README.md": doc("$ pip install widget", *(f"$ widget --size {size}" for size in range(20))), **PYTHON}
    assert steps(files, "use")[-1] == "widget --size 5"
    assert steps(files, "README.md")[-1] == "widget --size 19"


@pytest.mark.parametrize("heading", ["Latest stable release", "Build from source"])
def test_the_published_release_is_a_users_under_any_heading(heading):
    parts = ["## Install", "### With mise", "$ mise use -g widget", f"### {heading}", "$ pip install widget"]
    assert steps({"README.md": doc(*parts), **PYTHON}, "use") == ["~/start$ pip install widget"]


def test_an_example_with_a_program_that_nothing_installs_is_left_out():
    readme = doc("$ pip install widget", "$ widget --demo", "$ racer 'widget --demo'")
    assert steps({"README.md": readme, **PYTHON}, "use") == ["~/start$ pip install widget", "widget --demo"]


def test_output_behind_a_prompt_is_no_step():
    readme = doc("$ pip install widget", "$ $ widget up\n$ OK    001_basics.sql")
    assert steps({"README.md": readme, **PYTHON}, "use") == ["~/start$ pip install widget", "widget up"]


def test_the_first_entry_stands_for_a_list_of_commands():
    entries = "\n".join(f"widget {verb}  # does that" for verb in ("status", "drop", "load", "dump", "wait", "undo"))
    readme = doc("$ pip install widget", f"$ {entries}", "## Benchmarks", "$ widget --race")
    assert steps({"README.md": readme, **PYTHON}, "use")[1:] == ["widget status  # does that"]


def test_a_program_is_called_by_name_only_after_an_install_that_puts_it_on_the_path():
    parts = ["$ npm install widget", "## Usage", "$ npx widget one", "$ widget two"]
    files = {"README.md": doc(*parts), "package.json": PACKAGE}
    assert steps(files, "use")[1:] == ["npx widget one"]
    files["README.md"] = doc(parts[0], "For the command line:", "$ npm install --global widget", *parts[1:])
    assert steps(files, "use")[1:] == ["npm install --global widget", "npx widget one", "widget two"]


@pytest.mark.parametrize(
    "example", ["python3 -c 'import widget'", "node -p 'require(\"widget\")'", "python -m widget.demo"]
)
def test_code_on_the_command_line_is_an_example(example):
    readme = doc("## Install", "$ pip install widget", "## Usage", f"$ {example}")
    assert steps({"README.md": readme, **PYTHON}, "use")[1:] == [example]


def test_a_page_whose_steps_are_all_behind_a_broken_include_says_so():
    [journey] = plan_of({"a.rst": "A\n=\n\n.. include:: a.rst\n"}, "a.rst").journeys
    assert "it loops" in journey.notices[0]


def test_a_last_section_stays_unless_it_prepares_for_an_example_that_is_left_out():
    parts = ["## Usage", "$ ./widget > out.txt", "## The result", "$ cat out.txt"]
    assert steps({"README.md": doc(*parts), "widget": "#!/bin/sh\n"}, "use")[-1] == "cat out.txt"
    parts += ["## Lists", "$ mkdir lists\n./widget <name>"]
    assert "mkdir lists" not in steps({"README.md": doc(*parts), "widget": "#!/bin/sh\n"}, "use")


@pytest.mark.parametrize("page", [".github/README.md", "docs/index.md", "docs/intro.md"])
def test_the_install_is_found_beyond_a_readme_that_only_points_elsewhere(page):
    files = {"README.md": doc("See the docs."), page: doc("$ pip install widget"), "pyproject.toml": PYPROJECT}
    assert steps(files) == ["~/start$ pip install widget"]


def test_a_request_alone_is_no_use_of_the_product():
    assert steps({"README.md": doc("## Logs", "$ curl http://localhost:8080/test")}, "use") == []


def test_a_skill_for_a_coding_agent_is_no_use_of_the_product():
    assert steps({"README.md": doc("$ npx skills add acme/widget")}, "use") == []

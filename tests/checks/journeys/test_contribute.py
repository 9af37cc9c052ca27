import pytest

from tests.checks.journeys.repositories import CLONE, MAKEFILE, PACKAGE, PYPROJECT, batch_of, doc, reasons, steps

MAKE = {"Makefile": MAKEFILE}
NODE = {"package.json": PACKAGE}
PYTHON = {"pyproject.toml": PYPROJECT}


def contributing(*parts, **files):
    return {"CONTRIBUTING.md": doc(*parts), **MAKE, **files}


def test_the_checkout_goes_before_the_published_release():
    files = contributing("$ pip install -e .", "$ pytest", "## Releasing", "$ make lint", **PYTHON)
    files["README.md"] = doc("## Install", "$ pip install widget", "## Usage", "$ widget --help")
    assert batch_of(files).journey == "contribute"
    assert steps(files) == ["pip install -e .", "pytest"]
    assert reasons(files)["make lint"] == "“Releasing” is not a newcomer's path."


@pytest.mark.parametrize(
    "path",
    [
        "CLAUDE.md",
        "HACKING.md",
        "CONTRIBUTING.mkd",
        ".github/CONTRIBUTING.md",
        ".github/copilot-instructions.md",
        "docs/development.md",
        "docs/contributing/first-steps.md",
    ],
)
def test_a_contributors_page_is_found_by_its_name(path):
    assert steps({path: doc("$ make test"), **MAKE}) == ["make test"]


def test_a_page_is_found_by_a_link_to_it():
    readme = doc("See [how to set up for development](notes/box.md).")
    assert steps({"README.md": readme, "notes/box.md": doc("$ make deps\nmake test"), **MAKE}) == [
        "make deps",
        "make test",
    ]


def test_a_users_guide_to_testing_is_not_a_contributors():
    guide = doc("$ npm install widget", "## Testing", "$ npm test")
    files = {"README.md": doc("See [testing](docs/testing.md)."), "docs/testing.md": guide, **NODE}
    assert steps(files, "contribute") == []


def test_testing_under_usage_is_the_users_own():
    readme = doc("## Install", "$ pip install widget", "## Usage", "### Testing", "$ pytest --widget")
    assert steps({"README.md": readme, **PYTHON}, "contribute") == []


def test_set_up_comes_first_from_another_page_or_a_later_row():
    files = {"AGENTS.md": doc("Run `make test` before every commit."), "README.md": doc("## Hacking", "$ make deps")}
    assert steps(files | MAKE) == ["make deps", "make test"]
    table = "| Command | Does |\n|---|---|\n| `npm test` | Tests |\n| `npm install` | Installs |"
    assert steps({"AGENTS.md": doc(table), **NODE}) == ["npm install", "npm test"]


def test_an_unknown_step_in_a_block_or_a_numbered_list_is_kept():
    script = {"tools/gather": "#!/bin/sh\n"}
    wanted = ["make deps", "tools/gather", "make test"]
    assert steps(contributing("$ make deps\ntools/gather\nmake test", **script)) == wanted
    items = "\n".join(
        f"{number}. Run `{text}`." for number, text in enumerate(["make deps", "./tools/gather", "make test"], 1)
    )
    assert steps(contributing(items, **script)) == ["make deps", "./tools/gather", "make test"]


def test_a_menu_of_commands_is_no_sequence():
    names = ["test", "test:e2e", "storybook:build", "codemod", "lint", "changeset"]
    menu = "$ " + "\n".join(f"npm run {name}  # Does {name}" for name in names)
    assert [text.split()[2] for text in steps(contributing(menu, **NODE))] == ["test", "lint"]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("pytest tests/test_a.py::test_b", "It runs only some of the tests."),
        ("pytest -x -v", "It repeats CONTRIBUTING.md:4."),
        ("git checkout -b topic", "It is git workflow."),
        ("twine upload dist/*", "It is denylisted (publish)."),
        ("mkdocs gh-deploy", "It releases or deploys."),
        ("./manage.py createsuperuser", "It needs an account."),
        ("pip install widget", "It installs the published release, and a contributor works on the checkout."),
        ("git clone https://example.com/acme/other", "It sets up another repository."),
        ("docker build .", "It needs Docker."),
        ("pytest <file>", "It has a placeholder, and none is ever filled in."),
    ],
)
def test_what_is_left_out_says_why(command, reason):
    files = contributing("$ pytest", f"$ {command}", **PYTHON)
    assert steps(files) == ["pytest"]
    assert reasons(files)[command].partition(" (")[0] == reason.partition(" (")[0]


def test_a_command_that_nothing_explains_is_only_found():
    batch = batch_of(contributing("$ make test", "## Odds and ends", "$ frobnicate --all"))
    assert [row.skip for row in batch.rows] == [None, "found"]


def test_set_up_for_a_side_job_is_left_out():
    parts = ["$ pip install -e .\npytest", "To see the site:", "$ pip install -r docs.txt\nmkdocs build"]
    parts += ["## Formatting scripts", "$ npm install", "$ npm run format"]
    assert steps(contributing(*parts, **PYTHON, **NODE)) == ["pip install -e .", "pytest"]


def test_a_tool_is_installed_for_the_step_that_uses_it():
    parts = ["## Tools", "$ pip install nox", "$ cargo install mdbook", "## Tests", "$ nox -s tests"]
    assert steps(contributing(*parts)) == ["pip install nox", "nox -s tests"]


def test_a_settings_file_is_copied_from_its_example():
    parts = ["## Settings", "$ cp .env.example .env", "## Tests", "$ make test"]
    assert steps(contributing(*parts, **{".env.example": ""})) == ["cp .env.example .env", "make test"]


def test_each_part_of_a_monorepo_is_tested_once():
    parts = ["$ cd api && make test", "$ cd web && npm install && npm test", "$ cd web && npm test -- --bail"]
    files = contributing(*parts, **{"api/Makefile": MAKEFILE, "web/package.json": PACKAGE})
    assert steps(files) == ["cd api && make test", ".$ cd web && npm install && npm test"]


def test_an_app_is_started_and_tried():
    readme = doc("## Getting started", "$ npm install\nnpm run dev", "Then:", "$ curl localhost:5173")
    assert steps({"README.md": readme, **NODE}) == ["npm install", "npm run dev", "curl localhost:5173"]


def test_installing_what_was_built_is_no_set_up():
    parts = ["## Building", f"$ {CLONE}\ncd widget\n./configure\nmake\nmake install"]
    assert steps({"README.md": doc(*parts), "configure": "#!/bin/sh\n", **MAKE}) == ["./configure", "make"]


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        (["$ make deps", "$ cd plugins/<name>\nmake check", "$ make test"], ["make deps", "make test"]),
        (["$ make test", '$ export KEY=<yours>\nmake lint KEY="$KEY"'], ["make test"]),
        (
            ["$ git clone https://example.com/acme/other\ncd other", "$ make deps", "## Tests", "$ make test"],
            ["make test"],
        ),
        (["$ conda create -n <name>\nconda activate widget\nmake test"], ["make test"]),
    ],
    ids=["folder", "variable", "other-repository", "environment"],
)
def test_what_depends_on_a_row_that_is_left_out_is_too(parts, wanted):
    assert steps(contributing(*parts)) == wanted


def test_the_best_journey_falls_back_to_use_and_then_to_the_declared_rule():
    readme = doc("## Install", "$ pip install widget", "## Development", "$ python -m venv .venv")
    assert batch_of({"README.md": readme, **PYTHON}).journey == "use"
    assert batch_of({"README.md": doc("Nothing to run.")}).journey == "declared"


@pytest.mark.parametrize(
    "path", ["dev-docs/start/development.mdx", "apps/website/contributing.md", "doc/contributors.md"]
)
def test_a_guide_is_found_on_a_docs_site_under_any_usual_folder(path):
    assert steps({path: doc("$ make test"), "plugins/extra/docs/contributing.md": doc("$ make lint"), **MAKE}) == [
        "make test"
    ]


def test_a_numbered_step_may_open_with_its_script():
    files = contributing("1. `make deps`\n2. `./scripts/test.sh` should report no failures")
    assert steps(files | {"scripts/test.sh": "pytest\n"}) == ["make deps", "./scripts/test.sh"]


def test_a_bare_make_whose_first_target_is_help_builds_nothing():
    makefile = "BLACK := $(shell which black)\nhelp:\n\t@grep : Makefile\n" + MAKEFILE
    assert steps(contributing("$ make", "$ make test", Makefile=makefile)) == ["make test"]


def test_a_type_check_among_the_test_scripts_is_a_lint():
    files = contributing("$ npm run test:types", "## More", "$ npm run test:unit", **NODE)
    assert list(reasons(files).values()) == ["It lints this checkout.", "It runs the tests."]


def test_a_folder_that_an_earlier_paragraph_mentions_moves_no_order_in_the_text():
    files = contributing("Fixtures are under `web`.", "Run `npm test` before you push.", **NODE)
    assert steps(files | {"web/package.json": PACKAGE}) == ["npm test"]


def test_an_optional_download_does_not_draw_the_journey_to_another_page():
    files = contributing("$ go test ./...", **{"go.mod": "module widget\n"})
    assert steps(files | {"AGENTS.md": doc("$ go mod download\ngo test -race ./...")}) == ["go test ./..."]


def test_an_environment_is_left_only_for_another():
    files = contributing("$ python -m venv env\n. env/bin/activate\ndeactivate\npip install -e .\npytest", **PYTHON)
    assert "deactivate" not in steps(files)


@pytest.mark.parametrize(
    ("sentence", "command"),
    [
        ("Next, you'll want to run the tests using `make test`.", "make test"),
        ("With `make test` you can run all tests together.", "make test"),
        ("Use `pytest` to run the tests locally.", "pytest"),
        ("Ensure that `make test` succeeds.", "make test"),
        ("Build with:\n\n* Unix-like systems: `make`", "make"),
    ],
)
def test_a_check_is_taken_from_a_sentence(sentence, command):
    assert steps(contributing(sentence)) == [command]


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        (["$ pdm install", "$ pdm run test"], ["pdm install", "pdm run test"]),
        (["$ tox", "## Faster", "$ pytest"], ["tox"]),  # Nothing installs what pytest would need.
        (["$ pip install -e .", "$ tox", "## Faster", "$ pytest"], ["pip install -e .", "pytest"]),
        (["$ tox -e py312 -- tests -x", "For example:", "$ tox -e py312"], ["tox -e py312"]),
        (["If you plan to use pdb:", "$ pytest -s", "## Tests", "$ make test"], ["make test"]),
        (["$ uv sync", "Run `flake8` before you push:", "$ uv run flake8 "], ["uv sync", "uv run flake8"]),
        (["$ make test\ngo test ./api\ngo test ./store"], ["make test"]),
        (["$ make test", "## Themes", "$ python -m http.server"], ["make test"]),
        (["$ make test", "## Windows development", "$ make deps"], ["make test"]),
        (["$ cd /path/to/project\nmake deps\nmake test"], ["make deps", "make test"]),
        (["$ cd $GOPATH/src/example.com/widget\nmake test"], ["make test"]),
        (["To build the CSS, run `npm install`.", "## Compiling", "$ go build"], ["go build"]),
    ],
)
def test_the_everyday_way_is_told_from_the_others(parts, wanted):
    assert steps(contributing(*parts, **PYTHON)) == wanted


def test_one_environment_is_made_even_from_an_example():
    ways = [f"$ {maker} venv\n. venv/bin/activate" for maker in ("python -m venv", "virtualenv")]
    files = contributing("For example:", ways[0], "With virtualenv:", ways[1], "Then:", "$ pip install -e .\npytest")
    assert steps(files | PYTHON) == ["python -m venv venv", ". venv/bin/activate", "pip install -e .", "pytest"]


def test_a_page_that_is_not_followed_does_not_move_the_checkout():
    install = doc("## From source", f"$ {CLONE} elsewhere\ncd elsewhere\nmake install")
    files = contributing("$ go test ./...", **{"INSTALL.md": install, "Makefile": "install:\n\tgo build\n"})
    assert (steps(files), batch_of(files).settings.clone_at) == (["go test ./..."], "")


def test_each_task_under_a_comment_of_its_own_starts_from_the_root():
    files = contributing("$ # Build\ncd cmd && go build\n\n# Test\ngo test ./...", **{"cmd/main.go": ""})
    assert steps(files) == ["cd cmd && go build", ".$ go test ./..."]


def test_the_tests_readme_is_read_when_no_guide_says_how_to_test():
    files = contributing("$ make deps", **{"tests/README.md": doc("$ make test")})
    assert steps(files) == ["make deps", "make test"]


def test_an_asciidoc_guide_may_underline_its_titles():
    guide = (
        "Widget\n======\n\nTesting\n-------\n\n----\nmake test\n----\n\nReleasing\n---------\n\n----\nmake lint\n----\n"
    )
    assert steps({"CONTRIBUTING.adoc": guide, **MAKE}) == ["make test"]


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        (
            ["## Tarball", "$ pip install .", "## Clone", "$ pip install -e '.[test]'\npytest"],
            "pip install -e '.[test]'",
        ),
        (["$ uv sync", "$ uv sync --group docs", "$ pytest"], "uv sync"),
        (["Tests only (recommended):", "$ pip install -e .", "## Tests", "$ pytest"], "pip install -e ."),
    ],
)
def test_of_several_installs_the_contributors_is_taken(parts, wanted):
    assert steps(contributing(*parts, **PYTHON)) == [wanted, "pytest"]


def test_an_app_is_started_by_the_script_that_runs_its_program():
    package = '{"name": "widget", "scripts": {"build": "tsc", "start": "node main.js"}}'
    files = {"README.md": doc("## Development", "$ npm ci\nnpm run build\nnpm start"), "package.json": package}
    assert steps(files) == ["npm ci", "npm run build", "npm start"]


def test_a_guides_first_steps_are_found_in_its_subfolders():
    files = {f"docs/contributor/topics/{name}.md": doc("$ make lint") for name in "abcdefgh"}
    files["docs/contributor/start/environment setup.md"] = doc("$ make deps")
    files["docs/contributor/topics/running and writing tests.md"] = doc("$ make test")
    assert steps(files | MAKE) == ["make deps", "make test"]


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        (["$ pip install -e git+https://example.com/acme/widget.git", "$ make test"], ["make test"]),
        (["$ cd project\npython manage.py test"], ["cd project", "python manage.py test"]),
        (["From the\nroot of the `project` directory:", "$ python manage.py test"], ["project$ python manage.py test"]),
        (["$ cd widget/web\nnpm test"], ["cd widget/web", "npm test"]),
        (["Run `make test`.", "With retries:", "$ RETRIES=2 make test"], ["make test"]),
        (["$ pdm install", "$ tox", "If needed, test a change by running `pytest`."], ["pdm install", "tox"]),
        (["$ make test", "If your PR changes the types, run `make lint`."], ["make test"]),
        (["$ make build-assets", "Then:", "$ make build-binary"], ["make build-assets", "make build-binary"]),
        (["$ make test", "$ ./gradlew installLintHook"], ["make test"]),
        (["## Usage", "Save this as `app.py`:", "```python\nprint(1)\n```", "## Tests", "$ make test"], ["make test"]),
    ],
)
def test_only_what_works_on_this_checkout_is_taken_and_in_its_own_folder(parts, wanted):
    others = {"project/manage.py": "", "project/requirements.txt": "", "widget/__init__.py": ""}
    files = contributing(*parts, **PYTHON, **others, **{"widget/web/package.json": PACKAGE})
    assert steps(files) == wanted
    assert not any(row.step.writes for row in batch_of(files).rows)


@pytest.mark.parametrize("path", ["docs/developing-widget.rst", "assets/site/docs/developer-guide/index.md"])
def test_a_guide_is_found_by_the_projects_name_or_on_a_site_that_lies_deep(path):
    assert steps({path: "Run ``make test`` first.\n", **MAKE}) == ["make test"]


def test_a_page_called_testing_is_a_contributors_if_it_installs_from_the_checkout():
    files = {"doc/testing.md": doc("$ pip install -r requirements/test.txt\npytest")}
    assert steps(files, "contribute") == []
    assert steps(files | {"requirements/test.txt": "pytest\n"}) == ["pip install -r requirements/test.txt", "pytest"]


def test_a_formatter_alone_checks_the_checkout_only_if_it_compares():
    assert batch_of(contributing("$ cargo fmt --check")).journey == "contribute"
    files = contributing("$ cargo fmt", **{"README.md": doc("$ cargo install widget")})
    assert batch_of(files).journey == "use"


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        (
            ["$ pip install -e .", "$ pip install widget[test]\npytest"],
            ["pip install -e .", "pip install widget[test]"],
        ),
        (["## Updating dependencies", "$ go get -u", "## Tests", "$ pytest"], []),
        (["$ make run  # Start the CLI\nmake deps  # Install", "$ pytest"], ["make deps  # Install"]),
        (["Make sure `ruff check` passes:", "$ ruff check src", "$ pytest"], ["ruff check src"]),
    ],
)
def test_what_comes_before_the_tests(parts, wanted):
    assert steps(contributing(*parts, **PYTHON)) == [*wanted, "pytest"]


def test_the_guide_that_both_installs_and_tests_is_set_up_from():
    files = contributing("## Trying a pull request", "$ pip install -e .", **PYTHON)
    files["docs/devenv.md"] = doc("$ python -m venv env\n. env/bin/activate\npip install -e '.[dev]'", "$ pytest")
    assert steps(files) == ["python -m venv env", ". env/bin/activate", "pip install -e '.[dev]'", "pytest"]


def test_development_is_for_contributors_under_any_heading():
    readme = doc("$ pip install widget", "## Usage", "### Development", "$ make test")
    assert steps({"README.md": readme, **PYTHON, **MAKE}) == ["make test"]


def test_a_plug_ins_readme_runs_its_users_tests():
    files = {"README.md": doc("$ pytest -n auto"), **PYTHON}
    assert steps(files, "contribute") == ["pytest -n auto"]
    assert steps(files | {"docs/index.md": doc("$ pip install widget")}, "contribute") == []


def test_a_new_environment_and_each_group_of_dependencies_are_set_up():
    environment = "$ python -m venv env\n. env/bin/activate\n. env/bin/activate.fish"
    installs = "$ pip install -e .\n# See pyproject.toml for the individual groups\npip install --group all"
    taken = steps(contributing("## A new environment", environment, "## Installing", installs, "$ pytest", **PYTHON))
    assert taken == [
        "python -m venv env",
        ". env/bin/activate",
        "pip install -e .",
        "pip install --group all",
        "pytest",
    ]


def test_a_playground_is_not_built_beside_the_tests():
    assert steps(contributing("$ make test", "## By hand", "$ make build-playground")) == ["make test"]


@pytest.mark.parametrize(
    ("parts", "wanted"),
    [
        (["$ make deps\ncode .\nmake test"], ["make deps", "make test"]),
        (["$ make lint", "$ make test-snapshot-update"], ["make lint"]),
        (["$ pip install -Ur needs.txt", "## Tests", "$ pytest"], ["pip install -Ur needs.txt", "pytest"]),
        (["$ make test", "## The site", "$ cd website\nnpm install"], ["make test"]),
        (["See [the core's guide](core/CONTRIBUTING.md).", "$ UPDATE=1 make test"], ["UPDATE=1 make test"]),
        (
            ["$ mkdir ~/envs && cd ~/envs", "$ invoke setup", "$ pytest"],
            ["mkdir ~/envs && cd ~/envs", ".$ invoke setup"],
        ),
    ],
)
def test_side_jobs_and_parts_leave_the_main_path_alone(parts, wanted):
    others = {"needs.txt": "", "tasks.py": "", "website/package.json": PACKAGE, "core/CONTRIBUTING.md": doc("$ pytest")}
    assert steps(contributing(*parts, **PYTHON, **others))[:2] == wanted

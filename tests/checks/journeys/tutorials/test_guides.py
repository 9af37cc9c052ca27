"""A docs site's pages, whose reader builds a project of their own."""

import pytest

from tests.checks.journeys.tutorials.pages import code, rows_of, sh, writes

INSTALL = sh("pip install widget")
PYTHON = {"pyproject.toml": '[project]\nname = "widget"\n[project.scripts]\nwidget = "a:b"\n'}
NODE = {"package.json": '{"name": "widget"}', "src/index.js": ""}


def steps(page, files=PYTHON):
    return [row for row in rows_of(page, files, "docs/guide.md") if row.skip is None]


def texts(page, files=PYTHON):
    return [row.command.text for row in steps(page, files)]


@pytest.mark.parametrize(
    ("words", "block", "taken"),
    [
        ("Use the `env show` command:", "widget env show", ["widget env show"]),
        ("To build it with `make html`, run:", "widget run docs:make html", ["widget run docs:make html"]),
        ("Convert them with `widget convert`:", "widget convert your_file.txt", []),
        ("Run `widget init`. Then:", "widget show", ["widget init", "widget show"]),
    ],
)
def test_a_command_that_the_next_block_spells_out_is_no_step_of_its_own(words, block, taken):
    assert texts(INSTALL + words + sh(block))[1:] == taken


def test_an_environment_may_be_called_myproject_and_a_comment_may_speak_of_other_shells():
    lines = ["virtualenv myproject", "source myproject/bin/activate  # or the like, for your shell"]
    assert texts(sh("\n".join(lines)) + INSTALL) == [*lines, "pip install widget"]


def test_an_options_name_in_capitals_is_a_placeholder():
    page = INSTALL + "It takes `--baseline BASELINE`." + sh("widget -b BASELINE\nwidget -m GET")
    assert texts(page)[1:] == ["widget -m GET"]


def test_a_made_up_repository_or_folder_is_a_placeholder():
    assert texts(INSTALL + sh("widget get user/project\nwidget show some/sub/dir\nwidget show"))[1:] == ["widget show"]


def test_the_script_that_yarn_prints_is_no_step():
    page = "Create `package.json`:" + code('{"name": "shop", "scripts": {"build": "tsc -p ."}}', "json")
    page += sh("yarn install") + sh("% yarn build\nyarn run v1.22.17\n$ tsc -p .\nDone in 1s.")
    assert texts(page, NODE) == ["yarn install", "yarn build"]


def test_a_project_that_the_page_gives_is_installed_outside_the_checkout():
    [row] = steps("Create `package.json`:" + code('{"name": "shop"}', "json") + sh("npm install"), NODE)
    assert (row.folder, writes(row)) == ("~/start", [("package.json", ">", '{"name": "shop"}')])


def test_a_project_is_built_up_in_the_pages_order_and_in_its_own_folder():
    blocks = ["mkdir shop\ncd shop", "npm i typescript", "mkdir src\ncd src\ntouch a.ts", "npx tsc", "npm i widget"]
    rows = steps("Next:".join(map(sh, blocks)), NODE)
    assert [row.command.text for row in rows] == "\n".join(blocks).split("\n")
    assert [row.folder for row in rows if row.folder] == ["~/start"]


def test_files_go_into_the_drawn_folder_that_a_step_installs():
    page = "Lay it out so:" + code("plug/\n├── pyproject.toml\n└── plug.py", "text")
    page += "Create `pyproject.toml`:" + code('[project]\nname = "plug"', "toml") + "Create `plug.py`:" + code("a = 1")
    [row] = steps(page + sh("pip install -e plug/"))
    assert (row.folder, [file[0] for file in writes(row)]) == ("~/start", ["plug/pyproject.toml", "plug/plug.py"])


def test_a_file_goes_into_the_folder_that_the_text_has_just_made():
    page = INSTALL + "Create the `site` folder. Inside that folder, create `index.html`:" + code("<p>Hi</p>", "html")
    assert writes(steps(page + sh("widget build"))[-1]) == [("site/index.html", ">", "<p>Hi</p>")]


def test_a_generated_program_needs_the_edits_to_its_project():
    page = INSTALL + sh("django-admin startproject shop .\npython manage.py check")
    page += "Change `shop/settings.py` to add it:" + code("INSTALLED_APPS = ['widget']")
    assert texts(page + sh("python manage.py migrate"))[-1] == "python manage.py check"


def test_a_program_that_makes_some_output_is_not_that_output():
    page = INSTALL + sh("widget start") + "This will print a token:" + code("import secrets\nsecrets.token_hex()")
    assert steps(page)[-1].step.shown is None


def test_a_list_of_installed_packages_is_no_promise():
    assert steps(INSTALL + sh("$ pip freeze\ntomli==2.0.1\nwidget==1.3.0"))[-1].step.shown is None

import pytest

from checks.model.plans import Plan, Reading
from checks.pipeline.journeys import with_journeys_asked_for
from checks.project.project import Project
from tests.checks.journeys.tutorials.pages import code, rows_of, sh, ticked
from tests.support.trees import MemoryTree

WIDGET = {"widget": "#!/bin/sh\n"}
RUN = sh("./widget")


def step_of(page):
    return rows_of(page, WIDGET)[0].step


@pytest.mark.parametrize(
    "page",
    [
        sh("$ ./widget\n\n3 items\n\n# Next:\n$ ./widget -v"),
        sh('$ ./widget\n// A remark.\n---> 100%\n<font color="red">3</font> items'),
        sh("./widget\n\n3 items"),
        RUN + code("3 items", "text"),
        RUN + "You should see:" + code("3 items", ""),
        RUN + "**Response:**" + code("3 items", "json"),
        RUN + "This will print the following to the command line:" + code("3 items", ""),
        RUN + "Which gives" + code("3 items", ""),
        RUN + "If everything works, it reports:" + code("3 items", ""),
        RUN + "#### Output" + code("3 items", ""),
        RUN + "It prints `3 items`.",
        sh("./widget  # => 3 items"),
        sh("./widget\n# Output: 3 items"),
        sh("./widget\n# Output:\n# 3 items\n\n# Next:\n./widget -v"),
        sh("ann shop$ ./widget\n3 items"),
        "Run `./widget`. It prints:" + code("3 items", ""),
    ],
)
def test_shown_output_is_found_with_its_line(page):
    step = step_of(page)
    assert (step.shown.text, step.should_fail, step.shown.is_loose) == ("3 items", False, False)
    assert "items" in page.split("\n")[step.shown.line - 1]


@pytest.mark.parametrize(
    "page",
    [
        RUN + "If you see this error:" + code("oops", ""),
        RUN + "The settings are:" + code("a: 1", ""),
        RUN + code("x = 1"),
        RUN + "It produces:" + code("shop\n└── list.txt", ""),
        RUN + "## Next\n" + code("3 items", ""),
        RUN + "Create `list.txt`, which gives:" + code("milk", ""),
        sh("./widget\n# or\nwidget.bat"),
        sh("./widget  # => prints your lists"),
        sh("./widget\n# Output: the number of items"),
        RUN + "If you don't give it a list, it will print:" + code("no list", ""),
        sh("$ ./widget version\n1.2"),
        sh("$ ls\nwidget"),
        sh("$ ./widget --version\nwidget 1"),
        sh("$ pip install .\nSuccessfully installed widget"),
    ],
)
def test_what_promises_nothing_is_not_held_against_a_run(page):
    assert step_of(page).shown is None


def test_something_like_it_is_a_loose_promise():
    assert step_of(RUN + "You should see something like:" + code("3 items", "")).shown.is_loose


@pytest.mark.parametrize(
    ("lead", "shown", "fails"),
    [
        ("", "error: a name is required", True),
        ("", "Usage: widget\n╭─ Error ─╮\n│ Missing argument 'NAME'. │", True),
        ("", "Traceback (most recent call last):\nKeyError: 1", True),
        ("", "1 failed, 2 passed", True),
        ("", "widget: a.txt: No such file or directory", True),
        ("", "make: *** No rule to make target 'a'.  Stop.", True),
        ("", "exit status 2", True),
        ("Without a name, it refuses:", "Give a name", True),
        ("Without a name, its exit code is 2:", "Give a name", True),
        ("", "The list is already there", True),
        ("", "usage: widget NAME", True),
        ("", "2 problems", True),
        ("", "a.txt:3: trailing space", True),
        ("", "The name must be one word", True),
        ("", "0 errors, 0 failed", False),
        ("", "--strict  Treat a warning as an error", False),
    ],
)
def test_a_shown_error_is_expected(lead, shown, fails):
    assert step_of(lead + sh(f"$ ./widget\n{shown}")).should_fail == fails


def test_what_a_reader_would_not_type_is_left_out():
    page = sh("pip install widget") + sh("widget list\n\napples\ncrontab") + "Run `widget --help` for more.\n"
    page += sh("widget run --") + code("USAGE\n  $ widget list", "")
    page += sh("jc -a | widget") + sh("echo 1 | widget | sort")
    assert ticked(page) == ["pip install widget", "widget list", "echo 1 | widget | sort"]


def test_a_script_of_the_checkout_is_an_example_whatever_its_name():
    tree = MemoryTree({"README.md": sh("$ ./tally\n3 items"), "tally": "#!/bin/sh\n"})
    plan = with_journeys_asked_for(Plan("widget", None), Reading("widget", journeys=("best",)), Project(tree))
    assert plan.best == "use"


@pytest.mark.parametrize("error", ["No item with number 9", "widget: unknown list", "That list doesn't exist"])
def test_a_refusal_in_plain_words_is_a_shown_error(error):
    [row] = rows_of(sh(f"$ ./widget get 9\n{error}"), {"widget": "#!/bin/sh\n"})
    assert row.step.should_fail


@pytest.mark.parametrize(
    ("between", "is_compared"),
    [
        ("", True),
        (sh("./widget my_list.txt"), True),
        (sh("sudo cp widget /usr/local/bin"), True),
        (sh("rm -rf ~/.widget"), False),
        (sh("git clone https://example.com/acme/lists"), False),
        (sh("git clone https://example.com/acme/lists") + "## Next\n", True),
        ("Now change it:" + code("def test_b():\n    pass"), False),
    ],
)
def test_output_is_not_expected_of_a_run_that_has_parted_from_the_reader(between, is_compared):
    page = "# Guide\nCreate `test_a.py`:" + code("def test_a():\n    pass") + sh("./widget new")
    rows = rows_of(page + between + sh("$ python -m unittest\n1 item"), WIDGET)
    assert (rows[-1].skip, rows[-1].step.shown is not None) == (None, is_compared)


def test_an_answer_is_not_expected_of_a_server_that_missed_a_request():
    page = sh("python -m http.server 8123") + sh("curl -d @my_list.json localhost:8123")
    assert rows_of(page + "## Next\n" + sh("$ curl localhost:8123\nmilk"))[-1].step.shown is None


def test_json_in_a_comment_below_a_command_is_its_output():
    assert step_of(sh('./widget\n# {"items": 3}')).shown.text == '{"items": 3}'


def test_an_answer_is_not_expected_of_a_server_that_the_page_gives_in_pieces():
    page = "# Guide\nCreate `app.py`:" + code("app = App()\napp.run()") + "## Routes\n" + code("app.add('/a')")
    rows = rows_of(page + "## Try it\n" + sh("python app.py") + sh("$ curl localhost:8123/a\nmilk"))
    assert (rows[-1].skip, rows[-1].step.shown) == (None, None)


@pytest.mark.parametrize(("status", "fails"), [(0, False), (2, True)])
def test_a_shown_exit_code_says_whether_the_step_before_should_fail(status, fails):
    first, second = rows_of(sh(f"$ ./widget\n3 items\n$ echo $?\n{status}"), WIDGET)
    assert (first.step.should_fail, second.step.shown.text) == (fails, str(status))


@pytest.mark.parametrize(("lead", "label"), [("", "pytb"), ("It stops with:", ""), ("Python raises:", "python")])
def test_an_error_may_be_shown_in_a_block_of_its_own(lead, label):
    assert step_of(RUN + lead + code("Traceback (most recent call last):\nKeyError: 1", label)).should_fail

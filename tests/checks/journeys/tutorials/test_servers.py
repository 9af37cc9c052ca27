import json

import pytest

from tests.checks.journeys.tutorials.pages import code, rows_of, sh, ticked

SERVE = sh("python -m http.server 8123")
ASK = sh("curl localhost:8123/")
LISTENS = "import http.server as h\nh.HTTPServer(('', 8123), h.SimpleHTTPRequestHandler).serve_forever()"


@pytest.mark.parametrize(
    ("page", "files", "serves"),
    [
        (SERVE, {}, True),
        (sh("python app.py"), {"app.py": LISTENS}, True),
        (code(LISTENS) + sh("python app.py"), {}, True),
        (sh("python app.py") + ASK, {"app.py": ""}, True),
        (sh("python app.py") + "Now open <http://localhost:8123>.", {"app.py": ""}, True),
        (sh("python app.py") + "It is served at <http://localhost:8123>.", {"app.py": ""}, True),
        ("Run this, then open localhost:8123:" + sh("python app.py"), {"app.py": ""}, True),
        (sh("python app.py &\nsleep 1") + ASK, {"app.py": ""}, True),
        (sh("python app.py") + sh("node -e \"fetch('http://localhost:8123')\""), {"app.py": ""}, True),
        (sh("python app.py") + "## Go to http://localhost:8123\n\nDone.", {"app.py": ""}, True),
        (sh("python app.py") + "See it in your browser.", {"app.py": ""}, True),
        (sh("python app.py"), {"app.py": "@app.route('/')"}, True),
        (sh("python app.py"), {"app.py": ""}, False),
    ],
)
def test_a_step_serves_if_a_rule_its_file_or_what_comes_next_says_so(page, files, serves):
    assert rows_of(page, files)[0].step.serves == serves


def test_only_the_addresses_that_the_doc_says_to_open_at_once_are_opened():
    words = (
        "Visit [it](http://127.0.0.1:8123/a?b=1), or go to `localhost:8123/docs`. It proxies http://localhost:9/x.\n"
        "Open http://localhost:8123/users/<id> and https://example.com:8123/."
    )
    [row] = rows_of(SERVE + words + code("more = 1") + "Then open http://localhost:8123/more.")
    assert row.step.opens == ("http://127.0.0.1:8123/a?b=1", "http://localhost:8123/docs")


@pytest.mark.parametrize(
    ("words", "then", "stops"),
    [
        ("Stop the server with Ctrl+C, then:", sh("echo done"), True),
        ("Stop the server with Ctrl+C, then:", SERVE + ASK, True),
        ("Press Ctrl+C when you are done.", sh("echo done"), False),
        ("Stop it with Ctrl+C. In another terminal:", sh("echo first") + ASK, False),
    ],
)
def test_a_server_is_stopped_where_the_doc_says_unless_a_client_needs_it(words, then, stops):
    assert rows_of(SERVE + words + then)[1].step.stops_servers == stops


def test_what_never_listens_is_left_out():
    files = {"package.json": json.dumps({"scripts": {"dev": "tsc --watch", "start": "vite"}}), "a.log": ""}
    assert ticked(sh("npm run dev") + sh("tail -f a.log") + sh("npm start"), files) == ["npm start"]


def test_a_client_is_left_out_with_its_server_or_when_that_is_stale():
    assert ticked(sh("uvicorn your_app:app") + ASK) == []
    page = "Create `app.py`:" + code(LISTENS) + sh("python app.py") + ASK + "Replace `app.py`:" + code(LISTENS + " #")
    assert ticked(page + ASK) == ["python app.py", "curl localhost:8123/"]


@pytest.mark.parametrize(("lead", "runs"), [("Use watch mode:", False), ("Start the server in watch mode:", True)])
def test_words_tell_a_watcher_from_a_server(lead, runs):
    assert bool(ticked(lead + sh("./widget go"), {"widget": "#!/bin/sh\n"})) == runs


def test_a_request_after_an_unnamed_change_to_the_server_is_left_out():
    page = code(LISTENS) + sh("python app.py") + "Add a route:" + code("h.route()") + ASK
    assert ticked(page) == ["python app.py"]


def test_a_program_that_served_once_serves_again():
    page = sh("./widget -f a") + "Open localhost:8123." + sh("./widget -f b")
    assert [row.step.serves for row in rows_of(page, {"widget": "#!/bin/sh\n"})] == [True, True]


@pytest.mark.parametrize(
    ("program", "ports"),
    [(LISTENS, (8123,)), ("port = 3000\nlimit = 5000\napp.run(port=port)", (3000,)), ("app.run()", ())],
)
def test_a_servers_port_is_read_from_its_code(program, ports):
    assert rows_of(code(program) + sh("python app.py"))[0].step.ports == ports


def test_a_section_on_hosting_is_followed_if_the_rest_of_the_page_asks_its_server():
    hosting = "# Guide\n## Hosting it\n" + SERVE + "## Next\n"
    assert len(ticked(hosting + ASK)) == 2
    assert ticked(hosting + sh("echo done")) == ["echo done"]


def test_a_built_program_serves_if_its_source_listens():
    page = code("package main\nfunc main() { web.Run() }", "go") + sh("go build hello.go\n./hello")
    assert [row.step.serves for row in rows_of(page)] == [False, True]

"""Each run has a network of its own, so these ports are nobody else's."""

import socket
import threading
from dataclasses import replace

import pytest

from checks.execution.addresses import expected_ports, local_port
from checks.model.results import Fetched, Finished, Output
from tests.support.processes import long_sleep, running
from tests.support.runs import run, step

APP = """
import os, socket, sys
port, name = int(os.environ.get("PORT", 8000)), sys.argv[1]
server = socket.create_server(("127.0.0.1", port))
while True:
    with server.accept()[0] as client:
        path = client.recv(9999).split()[1].decode()
        print("served", path, flush=True)
        if path == "/die":
            sys.exit("out of luck")
        head = {"/broken": "500 No", "/moved": "302 Go\\r\\nLocation: /broken", "/lost": "404 No"}.get(path, "200 OK")
        client.sendall(f"HTTP/1.0 {head}\\r\\n\\r\\n{name}".encode())
"""


@pytest.fixture
def root(make_repo):
    return make_repo({"app.py": APP, "docs/index.txt": "a\n"}).root


def server(text, folder=None, **how):
    return step(text, folder, serves=True, **how)


def get(port, path="/"):
    return f"exec 3<>/dev/tcp/127.0.0.1/{port} && echo GET {path} >&3 && tail -1 <&3 # localhost:{port}"


def statuses(ran):
    return [result.status for result in ran.results]


def test_servers_stay_up_beside_the_steps_until_their_port_is_needed(root):
    first = server("python ../app.py first", "docs", opens=("http://localhost:8000/lost", "https://example.com/"))
    ran = run(
        root,
        first,
        get(8000, "/later"),
        server("PORT=8001 python ../app.py other"),
        f"({get(8000)}\n); ({get(8001)}\n)",
        server("PORT=8000 python ../app.py second"),
        f"({get(8000)}\n); ({get(8001)}\n)",
        step(get(8001), stops_servers=True),
        journey="use",
    )
    assert statuses(ran) == ["pass"] * 6 + ["fail"]
    assert [ran.outputs[n] for n in (1, 3, 5)] == ["first", "firstother", "secondother"]
    assert (ran.attempts[0].ports, ran.attempts[0].fetched) == ((8000,), (Fetched("http://localhost:8000/lost", 404),))
    assert not ran.attempts[0].left_running
    assert [each.state for each in ran.attempts[-1].servers] == ["replaced", "stopped", "stopped"]
    under_first = [event.text for event in ran.events if isinstance(event, Output) and event.command == first.command]
    assert "served /later" in "".join(under_first)


def test_the_same_app_started_again_replaces_the_one_that_is_up(root):
    ran = run(root, server("python app.py old"), server("python app.py new"), get(8000))
    assert (statuses(ran), ran.outputs[-1]) == (["pass"] * 3, "new")


def test_a_server_fails_with_its_own_output(root):
    ran = run(
        root,
        server("python app.py a", opens=("http://127.0.0.1:8000/moved",)),
        server("python app.py taken", "."),
        server("cd docs; python ../app.py taken"),
        server("echo nothing to serve"),
    )
    broken, _, taken, brief = ran.attempts
    assert (broken.exit, broken.fetched[0].status) == (None, 500)
    assert "it answered 500" in broken.output
    assert "Address already in use" in taken.output
    assert (statuses(ran), brief.ports) == (["fail", "pass", "fail", "pass"], ())


def test_a_server_that_dies_later_fails_its_own_row(root):
    dying, cancel = server("python app.py dies"), threading.Event()
    # The rows after it only pass the time, until its second result has come.
    waiting = [step("sleep .1") for _ in range(900)]

    def hear(event):
        if isinstance(event, Finished) and event.result.command == dying.command and event.result.failed:
            cancel.set()

    ran = run(root, dying, get(8000, "/die"), *waiting, on_event=hear, cancel=cancel)
    died = ran.attempts[0]
    assert (died.exit, died.background_failed, died.stderr) == (1, True, "out of luck\n")
    assert ran.results[0].next_step.startswith("Its server died.")


def test_one_that_never_listens_times_out_and_is_ended(root):
    sleep = long_sleep()
    (attempt,) = run(root, server(sleep), timeout=1).attempts
    assert (attempt.timed_out, attempt.exit) == (True, None)
    assert not running(sleep)


def test_one_that_forks_away_or_floods_is_bounded_and_ends_with_the_run(root, monkeypatch):
    monkeypatch.setenv("COUNTERSIGN_MAX_OUTPUT_BYTES", "2000")
    sleep = long_sleep()
    ran = run(
        root,
        server(f"(setsid sh -c '{sleep} & sleep .3; python app.py daemon' &)"),
        get(8000),
        server("KEPT=yes; PORT=8001 python app.py job &"),
        f"echo $KEPT; {get(8001)}",
        server("yes & PORT=8002 python app.py flood"),
        get(8002),
    )
    assert statuses(ran) == ["pass"] * 6
    assert ran.outputs[1::2] == ["daemon", "yes\njob", "flood"]
    assert sum(len(text) for _, text in ran.shown) < 3000
    assert not running(sleep)


def test_where_ports_are_shared_somebody_elses_server_is_never_opened(root):
    with socket.create_server(("127.0.0.1", 0)) as other:
        url = f"http://localhost:{other.getsockname()[1]}/"
        with socket.socket() as held:  # Bound and not listening, which keeps the port for our server alone.
            held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            held.bind(("127.0.0.1", 0))
            port = held.getsockname()[1]
            ran = run(root, server(f"PORT={port} python app.py a", opens=(url,)), sandbox="landlock", network=True)
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert (statuses(ran), ran.attempts[0].ports) == (["fail"], (port,))
    assert "nothing listens" in ran.attempts[0].fetched[0].error


@pytest.mark.parametrize(
    ("text", "client", "same_folder", "needs"),
    [
        ("flask run", "curl localhost:5000", True, True),
        ("flask run", "", False, False),
        ("npm run dev", "curl localhost:3000", True, False),
        ("gunicorn -b 127.0.0.1:5000 app:app", "", False, True),
        ("serve -p5001", "curl localhost:5000", True, False),
        ("API=http://localhost:5000 npm start", "", True, False),
    ],
)
def test_whether_a_server_needs_the_port_of_one_on_5000(text, client, same_folder, needs):
    assert expected_ports(server(text), [step(client)]).needs([5000], same_folder=same_folder) == needs


def test_a_server_whose_code_names_its_port_leaves_the_one_whose_page_is_opened_next():
    row = server("python app.py")
    row = replace(row, step=replace(row.step, ports=(8001,), opens=("http://localhost:8000/",)))
    assert [expected_ports(row, []).needs([port], same_folder=True) for port in (8000, 8001)] == [False, True]


def test_only_an_address_on_the_readers_machine_is_opened():
    local = ["http://localhost", "https://app.localhost:3000/a", "http://[::1]:8000", "http://0.0.0.0:5000?a"]
    assert list(map(local_port, local)) == [80, 3000, 8000, 5000]
    others = ["http://localhost.example.com", "http://localhost:80@example.com", "file:///a", "http://10.0.0.1"]
    assert set(map(local_port, others)) == {None}

"""The limited network, against servers of the test's own on loopback."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from checks.errors import CountersignError
from checks.execution.installs import InstallSettings
from checks.execution.proxy import clients
from checks.execution.proxy.destinations import Destinations, Refused, destinations
from checks.execution.proxy.server import Proxy
from tests.support.runs import run


class Echo(BaseHTTPRequestHandler):
    """An origin server, and a proxy that opens no tunnel."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.requestline, self.headers["Host"], self.headers["Proxy-Authorization"], body))
        self.send_response(407 if self.command == "CONNECT" else 200)
        self.send_header("Content-Length", "5")
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(b"hello" * (self.command != "CONNECT"))

    do_POST = do_CONNECT = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def serve(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("COUNTERSIGN_PUBLIC_INDEXES", "off")
    servers = []

    def start(address="127.0.0.1"):
        server = ThreadingHTTPServer((address, 0), Echo)
        server.seen, server.host = [], f"{address}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def ask(proxy, request):
    ours, theirs = socket.socketpair()
    with ours, ours.makefile("rb") as answer:
        ours.sendall(request.encode("latin-1"))
        ours.shutdown(socket.SHUT_WR)
        with theirs:
            proxy.serve(theirs)
            theirs.shutdown(socket.SHUT_WR)
            return answer.read().decode()


def test_the_proxy_is_the_only_way_out_and_leads_only_where_an_admin_or_an_index_does(root, serve, monkeypatch):
    index, named, listed, other, workers_proxy = (
        serve(),
        serve("127.0.0.2"),
        serve("127.0.0.2"),
        serve("127.0.0.2"),
        serve(),
    )
    monkeypatch.setenv("PIP_INDEX_URL", f"http://{index.host}/simple")
    monkeypatch.setenv("PIP_PROXY", f"http://{workers_proxy.host}")
    monkeypatch.setenv("COUNTERSIGN_NETWORK_HOSTS", named.host)
    get = "curl -fsS "
    ran = run(
        root,
        get + "$PIP_INDEX_URL",
        get + f"http://{named.host}/plain",
        get + f"--proxytunnel http://{named.host}/tunnelled",
        get + f"http://{listed.host}/",
        get + f"--proxytunnel http://{other.host}/",
        get + f"--noproxy '*' http://{named.host}/",
        get + f"http://{workers_proxy.host}/",
        "tail -n +3 /proc/net/dev | grep -c tap0",
        network=True,
        hosts=(listed.host,),
    )
    assert [status == 0 for status in ran.exits] == [True] * 3 + [False] * 5
    assert [attempt.refused_hosts for attempt in ran.attempts[2:6]] == [(), (listed.host,), (other.host,), ()]
    assert [len(server.seen) for server in (index, named, listed, other, workers_proxy)] == [1, 2, 0, 0, 0]
    assert [result.blame for result in ran.results[3:5]] == ["environment"] * 2
    assert "COUNTERSIGN_NETWORK_HOSTS" in ran.results[3].next_step
    assert f"--allow-host {other.host}" in ran.results[4].next_step


def test_one_request_goes_on_with_its_body_and_its_true_host(serve):
    origin = serve()
    proxy = Proxy(Destinations(frozenset([origin.server_address]), frozenset()))
    second = f"GET http://{origin.host}/second HTTP/1.1\r\n\r\n"
    answer = ask(proxy, f"POST http://{origin.host}/a?b HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\nhi{second}")
    assert answer.endswith("hello")
    assert origin.seen == [("POST /a?b HTTP/1.1", origin.host, None, b"hi")]


@pytest.mark.parametrize(
    ("line", "status"),
    [("GET /path", 400), ("CONNECT :1", 400), ("CONNECT a:99999", 400), ("GET ftp://a/", 400), ("BREW a", 501)],
)
def test_a_malformed_request_is_answered_and_goes_nowhere(line, status):
    proxy = Proxy(Destinations(frozenset(), frozenset()))
    assert ask(proxy, f"{line} HTTP/1.1\r\n\r\n").split()[1] == str(status)
    assert proxy.newly_refused() == ()


def test_a_host_that_cannot_be_reached_is_recorded():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        proxy = Proxy(Destinations(frozenset([closed.getsockname()]), frozenset()))
        assert ask(proxy, f"CONNECT {host} HTTP/1.1\r\n\r\n").split()[1] == "502"
    assert (proxy.newly_unreached(), proxy.newly_unreached(), proxy.newly_refused()) == ((host,), (), ())


def test_a_workers_own_proxy_is_used_only_for_what_is_allowed(serve, monkeypatch):
    upstream, origin, other = serve(), serve(), serve()
    monkeypatch.setenv("all_proxy", f"http://me:p%40ss@{upstream.host}")
    proxy = Proxy(Destinations(frozenset([origin.server_address]), frozenset()))
    assert ask(proxy, f"GET http://{origin.host}/ HTTP/1.1\r\n\r\n").endswith("hello")
    smuggled = f"GET http://{other.host}/ HTTP/1.1\r\n\r\n"
    assert ask(proxy, f"CONNECT {origin.host} HTTP/1.1\r\n\r\n{smuggled}").split()[1] == "407"
    assert ask(proxy, smuggled).split()[1] == "403"
    assert [(line.split()[0], key) for line, _, key, _ in upstream.seen] == [
        ("GET", "Basic bWU6cEBzcw=="),
        ("CONNECT", "Basic bWU6cEBzcw=="),
    ]
    assert (origin.seen, other.seen, proxy.newly_refused()) == ([], [], (other.host,))


@pytest.mark.parametrize(
    ("addresses", "allowed"),
    [
        (["93.184.216.34", "2606:2800::1"], True),
        (["93.184.216.34", "10.0.0.1"], False),
        *(([each], False) for each in ("127.0.0.1", "169.254.0.1", "100.64.0.1", "::1", "fd00::1", "224.0.0.1")),
        *(([each], False) for each in ("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::")),
    ],
)
def test_a_listed_host_must_be_on_the_public_internet(monkeypatch, addresses, allowed):
    """The resolver is a stand-in, and nothing connects."""
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (each, 443)) for each in addresses])
    rules = destinations(("example.com",), InstallSettings({}, {}))
    try:
        found = rules.addresses(("example.com", 443))
    except Refused:
        found = None
    assert found == (addresses if allowed else None)
    with pytest.raises(Refused):
        rules.addresses(("example.com", 22))


def test_the_indexes_are_those_of_the_workers_settings_and_never_its_proxies(monkeypatch):
    installs = InstallSettings(
        {"GOPROXY": "https://go.test,direct", "HTTPS_PROXY": "http://a.test", "npm_config_proxy": "http://b.test"},
        {
            ".npmrc": "registry=https://me:pw@proxy.test:8443/npm\nhttps-proxy=http://c.test\n",
            ".gitconfig": "[http]\n\tproxy = http://d.test\n",
            ".yarnrc": '"https-proxy" "http://e.test"\n',
            ".m2/settings.xml": "<settings><mirrors><url>http://maven.test/m2</url></mirrors><proxies>old</proxies></settings>",
        },
    )
    assert ("files.pythonhosted.org", 443) in destinations((), installs).trusted
    monkeypatch.setenv("COUNTERSIGN_PUBLIC_INDEXES", "off")
    assert destinations((), installs).trusted == {("go.test", 443), ("proxy.test", 8443), ("maven.test", 80)}
    told = clients.through_the_proxy(installs)
    assert {value for value in told.variables.values() if ".test" in value} == {"https://go.test,direct"}
    maven = told.files[".m2/settings.xml"]
    assert ("maven.test" in maven, "old" in maven, str(clients.PORT) in maven) == (True, False, True)
    monkeypatch.setenv("COUNTERSIGN_NETWORK_HOSTS", "a.test, b:c")
    with pytest.raises(CountersignError, match="COUNTERSIGN_NETWORK_HOSTS: 'b:c' is not a host"):
        destinations((), installs)

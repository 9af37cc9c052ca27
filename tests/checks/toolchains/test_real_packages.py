"""With conda-forge, npm, PyPI and Debian themselves. All the tests share one cache."""

import json
import shutil
import socket

import pytest

from checks.model.provisions import Provision
from checks.toolchains import requests
from tests.support.needs import need
from tests.support.providing import provided, refusal, run_with

both_sandboxes = pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
pytestmark = pytest.mark.timeout(600)

SODIUM = "#include <sodium.h>\nint main(void) { return sodium_init(); }\n"


def service(name, **details):
    return Provision(name, kind="service", details=tuple((key, str(value)) for key, value in details.items()))


@pytest.fixture
def port():
    """Bound but not listening, so that no other test is given it, and a server that reuses addresses can have it."""
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@both_sandboxes
def test_a_clean_room_has_a_base_system_and_none_of_the_workers_tools(root, tmp_path, monkeypatch, sandbox):
    (tmp_path / "workers-tool").write_text("#!/bin/sh\n")
    (tmp_path / "workers-tool").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    monkeypatch.setenv("GOPROXY", "https://proxy.example")
    commands = ("git status && make --version", "python3 -V", "workers-tool", f"cat {tmp_path}/workers-tool")
    ran = run_with(root, [], *commands, 'echo "$JAVA_HOME$GOPROXY"', sandbox=sandbox)
    assert ran.exits == [0, 127, 127, 1, 0]
    assert ran.outputs[-1] == "https://proxy.example"


def test_pip_and_uv_get_our_python_and_this_checkout(make_repo):
    project = (
        '[project]\nname = "tabulate"\nversion = "99"\ndescription = "A test"\nscripts = {tabulate = "tabulate:main"}\n'
    )
    project += '[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n'
    module = "import sys\ndef main(): print('checkout', *sys.version_info[:2])\n"
    root = make_repo({"pyproject.toml": project, "tabulate.py": module}).root
    provides = [Provision("uv"), Provision("python", "3.13")]
    commands = ("cd; pip install -q tabulate && tabulate", "uvx -q tabulate")
    ran = run_with(root, provides, *commands, stands_in_for=("pypi:tabulate",), network=True)
    assert [output.splitlines()[-1] for output in ran.outputs] == ["checkout 3 13"] * 2


def test_npm_and_pnpm_get_this_checkout_and_run_none_of_its_scripts_for_that(make_repo):
    manifest = {"name": "is-odd", "version": "99.0.0", "bin": "cli.js", "dependencies": {"is-number": "7.0.0"}}
    manifest["scripts"] = {"prepare": "exit 1", "prepack": "exit 1"}
    script = "#!/usr/bin/env node\nconsole.log('checkout', require('is-number')(1))\n"
    root = make_repo({"package.json": json.dumps(manifest), "cli.js": script}).root
    commands = ("cd; corepack enable; pnpm -v", "npm install -g is-odd && is-odd", "pnpm dlx is-odd")
    commands += ("npm install is-even && node -p \"require('is-even')(2)\"",)  # It needs an old is-odd.
    ran = run_with(
        root, [Provision("pnpm", "9.15.1")], *commands, stands_in_for=("npm:is-odd",), network=True, hosts=()
    )
    assert [output.splitlines()[-1] for output in ran.outputs] == ["9.15.1", "checkout true", "checkout true", "true"]


@both_sandboxes
def test_postgresql_is_set_up_as_asked_with_the_network_off(root, port, sandbox):
    database = service("postgresql", port=port, user="app", password="it's \\ :x", database="lists")
    ran = run_with(
        root,
        [database],
        "createdb widget && psql -At widget -c 'select 6 * 7'",
        f"psql -At postgresql://app:it%27s%20%5C%20%3Ax@localhost:{port}/lists -c 'show server_version_num'",
        f"psql postgresql://app:wrong@localhost:{port}/lists -c ''",
        sandbox=sandbox,
    )
    assert ran.outputs[0] == "42"
    assert ran.outputs[1][:2] == provided(ran)["postgresql"].version[:2]
    assert "password authentication failed" in ran.outputs[2]


def test_redis_takes_its_password_as_text_and_never_a_port_that_is_taken(root, port):
    redis = service("redis", port=port, password='a" b')
    ran = run_with(root, [redis], f"redis-cli -p {port} ping", f"REDISCLI_AUTH='a\" b' redis-cli -p {port} ping")
    assert [output.split()[0] for output in ran.outputs] == ["NOAUTH", "PONG"]
    with socket.create_server(("127.0.0.1", port)):
        assert "already in use" in refusal(run_with(root, [redis], "true", sandbox="landlock"))
    assert "must be a number" in refusal(run_with(root, [service("redis", port="1; x")], "true"))
    assert "can't be given the name" in refusal(run_with(root, [service("redis", user='a"b')], "true"))


def test_mysql_is_set_up_as_asked(root):
    mysql = service("mysql", port=3307, user="app", password="it's", database="lists")
    as_app = "mysql -h 127.0.0.1 -P 3307 -u app lists -Ne 'select 6 * 7'"
    ran = run_with(root, [mysql], "mysql -e 'create database more'", f'{as_app} -p"it\'s"', f"{as_app} -pwrong")
    assert ran.exits == [0, 0, 1]


@pytest.mark.parametrize("is_debian", [True, False])
def test_a_system_library_is_found_by_the_compiler(make_repo, tmp_path, monkeypatch, is_debian):
    need(shutil.which("apt-get") and shutil.which("cc"), "this is not Debian with a compiler")
    if not is_debian:
        monkeypatch.setattr(requests, "INSTALLED_PACKAGES", tmp_path / "none")
    root = make_repo({"t.c": SODIUM}).root
    ran = run_with(root, [Provision("libsodium-dev", kind="package")], "cc t.c -lsodium -o t && ./t")
    assert ran.exits == [0]
    assert "no-such-package" in refusal(run_with(root, [Provision("no-such-package", kind="package")], "true"))


def test_a_program_that_debian_only_links_as_an_alternative_is_there(root):
    need(shutil.which("apt-get"), "this is not Debian")
    assert run_with(root, [Provision("figlet", kind="package")], "figlet -I1").exits == [0]

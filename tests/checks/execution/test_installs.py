import os
import zipfile

import pytest

from checks.execution.installs import InstallSettings, install_settings
from tests.support.needs import need_program
from tests.support.runs import run


@pytest.fixture
def write_home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "NPM_CONFIG_", "XDG_CONFIG_HOME", "CARGO_HOME")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())

    return write


def test_only_what_installs_need_is_passed_on(write_home, monkeypatch):
    for name in (
        "https_proxy",
        "npm_config_registry",
        "GITHUB_TOKEN",
        "NPM_TOKEN",
        "PIP_TARGET",
        "CARGO_REGISTRY_TOKEN",
    ):
        monkeypatch.setenv(name, "http://user:pass%2Fword@localhost:3128")
    settings = install_settings()
    assert {name for name, value in settings.variables.items() if "3128" in value} == {
        "https_proxy",
        "npm_config_registry",
    }
    assert {"pass%2Fword", "pass/word"} <= settings.secrets
    assert 3128 in settings.loopback_ports


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_users_files_lose_what_only_publishing_needs(write_home, start, newline):
    files = {
        ".npmrc": "@acme:registry=https://npm.example.com/\n//npm.example.com/:_authToken=for-installs\n"
        "//registry.npmjs.org/:_authToken=decoy\nprefix=/decoy",
        ".config/pip/pip.conf": "[global]\nindex-url = https://pypi.example.com\n# decoy\ntarget = /decoy",
        ".cargo/config.toml": '[registry]\ntoken = "decoy"\n[http]\nproxy = "cargo.example.com"',
        ".m2/settings.xml": "<settings><servers>decoy</servers><mirrors>maven.example.com</mirrors></settings>",
        ".gitconfig": "[user]\n\temail = decoy\n[http]\n\tproxy = git.example.com\n\textraHeader = decoy",
        ".config/go/env": "GOFLAGS=-decoy\nGOPROXY=https://go.example.com",
        ".yarnrc.yml": "npmAuthToken: decoy\nnpmRegistryServer: https://yarn.example.com",
    }
    for name, text in files.items():
        write_home(name, start + text.replace("\n", newline))
    settings = install_settings()
    assert all(".example.com" in settings.files[name] and "decoy" not in settings.files[name] for name in files)
    assert "for-installs" in settings.secrets


def test_pip_installs_privately_from_the_index_in_the_users_file(root, write_home, tmp_path):
    write_home(".config/pip/pip.conf", f"[global]\nno-index = true\nfind-links = {tmp_path}/wheels\n")
    (tmp_path / "wheels").mkdir()
    for name in ("plain", "personal"):
        with zipfile.ZipFile(tmp_path / f"wheels/{name}-1.0-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}.py", "def main(): print(__name__)")
            wheel.writestr(f"{name}-1.0.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
            wheel.writestr(f"{name}-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{name}-1.0.dist-info/entry_points.txt", f"[console_scripts]\n{name} = {name}:main\n")
            wheel.writestr(f"{name}-1.0.dist-info/RECORD", "")
    ran = run(
        root,
        "pip install plain",
        "python -m pip install --user personal",
        "plain; personal",
        "python -c 'import pytest'",
    )
    assert ran.exits == [0, 0, 0, 1], ran.outputs
    assert ran.outputs[2] == "plain\npersonal"


def test_npm_installs_globally_into_the_runs_own_prefix(make_repo):
    need_program("npm")
    package = '{"name": "sample", "version": "1.0.0", "bin": {"hello": "hello.js"}}'
    root = make_repo({"package.json": package, "hello.js": "#!/usr/bin/env node\nconsole.log('hi')"}).root
    ran = run(root, "npm install -g --offline .", "hello; command -v hello")
    assert ran.outputs[1] == "hi\n/sandbox/tools/npm/bin/hello"


def test_java_is_given_the_proxy_and_npm_its_registry():
    variables = {"HTTPS_PROXY": "http://user:sample@proxy.example:3128/", "no_proxy": ".corp.example, build"}
    npmrc = "registry=https://npm.example/all/\n//npm.example/all/:_authToken=a/b\n"
    settings = InstallSettings(variables, {".npmrc": npmrc})
    assert settings.java_options == [
        "-Dhttps.proxyHost=proxy.example",
        "-Dhttps.proxyPort=3128",
        "-Dhttp.nonProxyHosts=*localhost|*127.0.0.1|*.corp.example|*build",
    ]
    assert settings.npm_registry == "https://:a%2Fb@npm.example/all"
    assert InstallSettings({}, {}).java_options == []

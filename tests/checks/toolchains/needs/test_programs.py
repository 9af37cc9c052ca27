import pytest

from tests.checks.toolchains.needs.readers import equipped, provided, provision, skips

WIDGET = {"pyproject.toml": '[project]\nname = "widget"\n[dependency-groups]\ndev = ["pytest", "cmake", "uv"]\n'}


def test_tools_come_from_commands_wrappers_targets_and_shebangs():
    files = {"Makefile": "test:\n\tjust inner\n", "justfile": "inner:\n  jq . a\n", "go.rb": "#!/usr/bin/env ruby\n"}
    journey = equipped("uv run pytest\nmake test\n./go.rb", files)
    assert {one.name: one.why for one in journey.provides} == {
        "uv": "README.md:8",
        "python": "README.md:8",
        "just": "Makefile:2",
        "jq": "justfile:2",
        "ruby": "README.md:10",
    }
    assert provision("just", journey).unstated_for == journey.rows[1].command.id
    assert not provision("uv", journey).unstated_for


def test_what_the_set_up_installs_or_should_is_not_provided():
    assert provided("cmake .\npytest", WIDGET) == {"python": ""}
    assert provided("pip install poetry\npoetry install") == {"python": ""}
    assert provided("just", {"Cargo.toml": '[package]\nname = "just"'}) == {}
    assert "uv" in provided("uv sync", WIDGET | {"uv.lock": ""})


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("nvm use", {"node": "20"}),
        ("nvm install --lts && nvm use", {"node": "20"}),
        ("pyenv install 3.12", {"python": "3.12"}),
        ("mkvirtualenv widget", {"python": ""}),
        ("pyenv virtualenv 3.12 widget && pyenv activate widget", {"python": "3.12"}),
        ("conda create -y -n widget python=3.11 pip && conda activate widget", {"python": "3.11"}),
        ("uv python install 3.12", {"python": "3.12"}),
        ("mise trust && mise install", {"node": "20", "just": "1.40.0"}),
        ("asdf install golang 1.24.1", {"go": "1.24.1"}),
        ("corepack enable", {}),
        ("corepack prepare pnpm@9.1.0 --activate", {"pnpm": "9.1.0", "node": "20"}),
        ("rustup component add clippy rustfmt", {"rust": ""}),
        ("rustup toolchain install 1.85", {"rust": "1.85"}),
        ("brew install jq python@3.12", {"jq": "", "python": "3.12"}),
        ("apt-get update && apt-get install -y git libpq-dev", {"libpq-dev": ""}),
        ("service postgresql start", {"postgresql": ""}),
        ("brew services start redis", {"redis": ""}),
    ],
)
def test_a_row_whose_purpose_is_met_is_skipped(command, expected):
    files = {".tool-versions": "nodejs 20\njust 1.40.0\n"}
    assert skips(equipped(command, files)) == ["provided"]
    assert provided(command, files) == expected


@pytest.mark.parametrize(
    "command",
    ["nvm use && npm ci", "rustup target add wasm32-wasip1", "rustup default nightly", "brew install other", "uv sync"],
)
def test_a_row_that_does_more_still_runs(command):
    assert skips(equipped(command)) == [None]


def test_an_environment_that_comes_with_packages_is_not_the_runs_own():
    assert skips(equipped("conda create -n widget numpy\nmkvirtualenv -r requirements.txt widget")) == [None, None]


def test_a_denied_line_stays_denied_and_yields_its_packages():
    line = "sudo apt install -y -t stable python3-venv openjdk-17-jdk libsodium-dev=1.0 'a;b' ./x.deb"
    journey = equipped(f"{line}\nls")
    assert skips(journey) == ["denylisted", None]
    assert provided(line) == {"python": "", "java": "17", "libsodium-dev": ""}
    assert journey.notices[0] == "README.md:8: `a;b` is not the name of a Debian package, so it isn't provided."
    assert provided("sudo apt install python3-widget", WIDGET) == {}
    assert provided("sudo apt install python-widget", WIDGET) == {}


@pytest.mark.parametrize(
    ("command", "files", "expected"),
    [
        ("pip install 'Widget[all]'", WIDGET, ("pypi:widget",)),
        ("uv pip install 'Widget[all]'", {**WIDGET, ".python-version": "3.12"}, ("pypi:widget",)),
        ("pip install widget\npip install 'Widget[all]'", {**WIDGET, ".python-version": "3.12"}, ()),
        ("uvx widget --help", WIDGET, ("pypi:widget",)),
        ("pip install widget==1.0", WIDGET, ()),
        ("pip install other", WIDGET, ()),
        ("npm install widget", WIDGET, ()),
        ("pip install widget", {"src/widget/setup.cfg": "[metadata]\nname = widget"}, ("pypi:widget#src/widget",)),
        ("npm i @a/widget", {"package.json": '{"name": "@a/widget", "main": "i"}', "i.js": ""}, ("npm:@a/widget",)),
        ("npm i widget", {"package.json": '{"name": "widget", "exports": {".": {"import": "./dist/i.js"}}}'}, ()),
        ("npm i w", {"package.json": '{"name": "w", "dependencies": {"a": "workspace:^"}}', "index.js": ""}, ()),
        (
            "npm i w",
            {"package.json": '{"name": "w", "devDependencies": {"a": "workspace:^"}}', "index.js": ""},
            ("npm:w",),
        ),
        ("pip install w", {"pyproject.toml": '[project]\nname = "w"\n[tool.a]\nneeds = ["wlib=={{version}}"]'}, ()),
    ],
)
def test_the_checkout_stands_in_for_its_own_release_where_it_can(command, files, expected):
    assert equipped(command, files).stands_in_for == expected


def test_a_manifest_shows_a_language_only_where_a_build_may_need_it():
    files = {"Gemfile": "", "Cargo.toml": "", "Makefile": "test:\n\t./run-tests\n"}
    assert provided("make test", files) == {"ruby": "", "rust": ""}
    assert provided("pip install -e .", files) == {"python": "", "rust": ""}
    assert provided("ls", files) == {}


def test_npm_comes_apart_from_node_only_where_it_is_pinned():
    assert provided("npm ci", prose="You need npm 9 or later.") == {"node": ""}
    assert provided("npm ci", {"package.json": '{"packageManager": "npm@10.9.0"}'}) == {"node": "", "npm": "10.9.0"}


def test_a_tool_that_readers_install_once_for_all_projects_is_provided():
    files = {"pyproject.toml": '[dependency-groups]\ndev = ["tox", "ruff"]\n'}
    assert provided("tox\nflake8 .\nruff check", files) == {"tox": "", "flake8": "", "python": ""}
    assert provided("pip install --group dev\ntox", files) == {"python": ""}
    assert provided("cargo nextest run") == {"rust": "", "cargo-nextest": ""}


def test_an_installer_is_provided_though_the_project_depends_on_it():
    assert "uv" in provided("uv tool install widget", {"pyproject.toml": '[dependency-groups]\ndev = ["uv"]\n'})


def test_a_dependency_that_is_compiled_gets_its_library():
    files = {
        "requirements.txt": "django\nmysqlclient==2.2\n",
        "pyproject.toml": '[project.optional-dependencies]\npg = ["psycopg2"]\n',
    }
    journey = equipped("pip install -r requirements.txt", files)
    assert {one.name for one in journey.provides} == {"python", "libmariadb-dev", "pkg-config"}
    library = provision("libmariadb-dev", journey)
    assert (library.why, library.unstated_for) == ("requirements.txt:2", journey.rows[0].command.id)
    assert provided("pip install -e '.[pg]'", files) == {"python": "", "libpq-dev": ""}
    assert not provision("libpq-dev", equipped("apt install libpq-dev\npip install '.[pg]'", files)).unstated_for


def test_a_version_managers_start_up_file_is_met_and_a_virtualenvs_is_not():
    journey = equipped('source ~/.nvm/nvm.sh\n. "$HOME/.cargo/env"\nsource .venv/bin/activate\nnvm use && npm ci')
    assert skips(journey) == ["provided", "provided", None, None]
    assert list(journey.partly_met.values()) == [("nvm",)]

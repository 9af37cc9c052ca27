import pytest

from tests.checks.discovery.docs import fence, rows


def suggested(body):
    return [row.text for row in rows(fence(body, heading="Development")) if row.suggested]


@pytest.mark.parametrize(
    "command",
    [
        *("npm ci", "yarn", "pnpm run lint:css", "npx tsc --noEmit", "make", "make -j4 check", "just test"),
        *("uv sync", "uv run pytest -q", "python3 -m venv .venv", ". .venv/bin/activate", "pip install -e '.[dev]'"),
        *("cargo build --release", "go test ./...", "./gradlew :app:test", "mvn clean verify", "dotnet test"),
        *("bundle exec rspec", "composer install", "mix deps.get", "./configure", "cd docs && make docs"),
    ],
)
def test_setting_up_building_testing_and_linting_are_suggested(command):
    assert suggested(command) == [command]


@pytest.mark.parametrize(
    "command",
    [
        *("npm install widget", "npm i -g test", "pip install pytest", "go install example.com/a@latest"),
        *("make deploy", "make install", "npm run release", "npm run test:watch", "pytest <file>", "widget spin"),
        *("make test && git push", "cd docs"),
    ],
)
def test_other_commands_are_not(command):
    assert suggested(command) == []


def test_the_folder_that_a_suggestion_needs_comes_with_it():
    assert suggested("mkdir build\ncd build\ncmake ..\ncd out") == ["mkdir build", "cd build", "cmake .."]


def test_work_on_another_project_is_not_suggested():
    assert suggested("make\ngit clone https://example.com/other/gadget\ncd gadget\nmake test") == ["make"]


def test_declared_and_skipped_commands_are_not_suggested():
    doc = fence("make test") + "## More\n<!-- countersign: skip -->\n```sh\nmake lint\n```"
    assert [row.suggested for row in rows(doc)] == [False, False]

"""Programs that are known: those that only build, test, lint or read, and those that use the network."""

from functools import partial

from checks.screen.findings import UNKNOWN_PROGRAM
from checks.screen.rules import Invocation, Rule, RuleBook

INSTALLS = "it installs or fetches"
_safe = partial(Rule, "safe", "", risk="safe")
_changes = partial(Rule, "changes", "it changes files", risk="conditional")
_installs = partial(Rule, "network", INSTALLS, risk="conditional")
_resolves = partial(Rule, "network", "", risk="safe")  # It fetches what it lacks, as a part of building or testing.

_BUILTINS = (
    ". : [ alias bg break builtin cd command continue coproc declare dirs disown echo eval exec exit export false fg "
    "getopts hash help jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set shift "
    "shopt source test time trap true type typeset ulimit umask unalias unset wait deactivate"
)
BUILTINS = frozenset(_BUILTINS.split())
_JS = "npm pnpm yarn bun"
_CHECKS = (
    r"(?:build|compile|test|tests|t|lint|check|typecheck|type-check|vet|verify|coverage|bench)(?:[:_-](?!fix)\S+)?"
)
_FORMATTERS = "black isort rustfmt autopep8 yapf"

SAFE = (
    _safe(
        "ls -l",
        "ls cat head tail wc grep egrep fgrep rg ag find fd tree file stat du df diff cmp sort uniq cut tr column nl "
        "tac rev paste comm seq jq yq sed awk less more man which whereis whoami id uname hostname date env printenv "
        "nproc sleep basename dirname realpath readlink sha1sum sha256sum sha512sum shasum md5sum base64 xxd od expr "
        "ps tput tee clear getconf " + " ".join(BUILTINS - {"kill", "eval", "source", "."}),
    ),
    _safe(
        "pytest -q",
        "pytest py.test unittest doctest compileall json.tool tox nox coverage mypy pyright flake8 pylint pycodestyle "
        "pydocstyle bandit codespell sphinx-build build jest vitest mocha ava tap eslint stylelint tsc prettier oxlint "
        "markdownlint yamllint shellcheck shfmt hadolint actionlint bats rspec rubocop phpunit phpstan ctest ninja "
        "gcc g++ cc c++ clang clang++ clang-tidy clang-format rustc javac gofmt staticcheck golangci-lint cmake",
    ),
    _safe("git status", "git", "status|log|diff|show|describe|rev-parse|rev-list|ls-files|ls-tree|grep|blame|version"),
    _safe("cargo clippy", "cargo", "build|b|test|t|check|c|clippy|doc|bench|tree|metadata|nextest"),
    _safe("go vet ./...", "go", "build|test|vet|list|version|env|doc"),
    _safe("npm run lint", _JS, f"(?:run |run-script )?{_CHECKS}|ls|list"),
    _safe("ruff check .", "ruff biome twine poetry uv mkdocs vite next docusaurus hugo", "check|lint|build"),
    _safe("make test", "make gmake just task rake", rf"(?:(?:all|docs?|\w+=\S*|{_CHECKS}) ?)*$"),
    _safe("./gradlew test", "gradle gradlew mvn mvnw sbt", f"(?:(?:assemble|package|{_CHECKS}) ?)+$"),
    _safe("dotnet test", "dotnet swift zig mix bazel stack cabal dart flutter deno meson playwright", _CHECKS),
    _safe("pip list", "pip", "list|show|freeze|check"),
    _safe("black --check .", _FORMATTERS + " cargo ruff deno", argument="--check(?:-only)?|--diff"),
)
# These outrank SAFE.
CHANGES = (
    _changes("mkdir build", "mkdir cp mv ln touch chmod tar unzip gunzip patch mktemp venv virtualenv"),
    _changes("eslint --fix .", argument="--fix|--write|--in-place|--update-?[sS]napshots?|--autocorrect"),
    _changes("sed -i s/a/b/ notes", "sed yq clang-format", argument="-[a-zA-Z]?i.*"),
    _changes("gofmt -w .", "gofmt shfmt prettier", argument="-w"),
    _changes("rubocop -a", "rubocop", argument="-[aA]"),
    _changes("cmake --install build", "cmake ninja", argument="(?:--)?install"),
)
NETWORK = (
    _installs("curl example.com", "curl wget wget2 http https xh aria2c scp sftp ssh gh rustup corepack nvm helm"),
    _installs("git clone URL", "git", "clone|fetch|pull|ls-remote|submodule update|lfs (?:pull|fetch)|remote update"),
    _installs(
        "npm ci", _JS, "install|i|ci|it|cit|add|update|up|upgrade|create|init \\S+|dlx|audit|outdated|view|fetch"
    ),
    _installs("yarn --frozen-lockfile", "yarn", "$"),
    _installs("pip install .", "pip pipx", "install|download|wheel|upgrade|inject"),
    _installs(
        "poetry install",
        "uv poetry pdm pipenv rye pixi conda mamba micromamba bundle gem composer cargo go apt apt-get apk dnf yum "
        "brew port snap opam cpanm luarocks mise asdf pyenv rbenv playwright dotnet mix deno conan vcpkg pod terraform",
        r"(?:pip |tool |python |env |mod |local\.)?(?:install|sync|add|update|upgrade|lock|create|fetch|get|download|"
        r"tidy|vendor|restore|require|compile$|deps\.get|hex|init$)",
    ),
    _installs("pacman -S demo", "pacman yay emerge pkg pkgin zypper choco scoop winget"),
    _installs("bundle", "bundle", "$"),
    _installs("flutter pub get", "flutter dart", "pub"),
    _installs("docker pull demo", "docker podman docker-compose", "(?:compose |buildx )?(?:build|pull|run|up)"),
    _installs("pre-commit run -a", "pre-commit prek", "run|install-hooks|autoupdate|$"),
    _resolves("npx eslint .", "npx pnpx bunx uvx tox nox hatch pip-sync pip-compile build nix nix-shell nix-build"),
    _resolves("uv run pytest", "uv pipx pixi", "run|tool run|build|venv|exec"),
    _resolves("npm exec eslint", "npm bun", "exec|x"),
    _resolves("cargo test", "cargo", r"(?!fmt|clean|new|init|version|help)\S+"),
    _resolves("go test ./...", "go", "build|test|run|vet|generate|list|tool"),
    _resolves("mvn test", "mvn mvnw gradle gradlew sbt lein bazel bazelisk stack cabal golangci-lint"),
    _resolves("dotnet build", "dotnet swift deno", "build|test|run|publish|pack|task|check"),
)
_OFFLINE = frozenset(("--offline", "--no-index", "--no-install"))
_BOOK = RuleBook((*CHANGES, *NETWORK, *SAFE))


def standing(invocation: Invocation) -> tuple[str, bool]:
    """Why it isn't safe, or nothing where it is, and whether it needs the network."""
    rules = _BOOK.matching(invocation)
    if invocation.args in (["--version"], ["--help"], ["-version"], ["-v"], ["-V"]) and (
        rules or len(invocation.args[0]) > 2
    ):
        return "", invocation.program in ("mvnw", "gradlew")  # These fetch their own program first.
    network = any(rule.name == "network" for rule in rules) and _OFFLINE.isdisjoint(invocation.args)
    reason = next((rule.reason for rule in rules if rule.reason), "")
    if not reason and not any(rule.name == "safe" for rule in rules):
        verb = invocation.verbs.partition(" ")[0] if invocation.program in _WITH_VERBS else ""
        reason = UNKNOWN_PROGRAM + f"{invocation.program} {verb}".strip()
    return reason, network


_WITH_VERBS = frozenset(program for rule in (*SAFE, *NETWORK) if rule.verbs for program in rule.programs.split())

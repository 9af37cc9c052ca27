"""Languages that have no module of their own yet."""

from checks.tools.ecosystem import Does, Ecosystem, pinned
from checks.tools.standings import CHECKING, FETCHING, RESOLVING, installs, resolves, safe
from checks.tools.task_names import BY_ITS_NAME, USUAL_TASK

_BUILDERS = "swift zig stack cabal dune dart flutter rebar3 gleam nimble crystal"

COMMANDS = (
    pinned("install", "dart pub get", "dart flutter", "pub get"),
    pinned("install", "mix deps.get", "mix", r"deps\.get"),
    pinned("install", "shards install", "shards", r"install(?: [-.].*)?$"),
    Does("install-published", "luarocks install widget", "luarocks opam cabal stack nimble", r"install [^-.]\S*"),
    Does("configure", "perl Makefile.PL", "perl", r"Makefile\.PL"),
    pinned("test", "zig build test", _BUILDERS, "(?:build )?test|spec"),
    pinned("test", "busted", "busted prove"),
    pinned("build", "swift build", f"{_BUILDERS} shards", "build|compile"),
    pinned("lint", "dart analyze", f"{_BUILDERS} mix", "analyze|credo|dialyzer"),
    pinned("lint", "swiftlint", "swiftlint"),
    pinned("serve", "mix phx.server", "mix iex", r"... phx\.server|--no-halt"),
    pinned("serve", "flutter run", "flutter", "run"),
    pinned(BY_ITS_NAME, "mix test", "mix", USUAL_TASK),
)

STANDINGS = (
    safe("swift test", "swift zig mix stack cabal dart flutter", CHECKING),
    installs("mix deps.get", "opam cpanm luarocks mix pod", FETCHING),
    installs("flutter pub get", "flutter dart", "pub"),
    resolves("stack build", "stack cabal"),
    resolves("swift build", "swift", RESOLVING),
)

OTHERS = Ecosystem(
    "other",
    COMMANDS,
    STANDINGS,
    interpreters="perl",
    endings="pl",
    managers="mix opam cabal stack luarocks cpan cpanm nimble pod",
    task_runners="mix",
    on_debian="lua=lua5.4 perl",
    well_known="R Rscript adb busted cabal carthage cpan cpanm crystal dart dub dune elixir elm erl flutter ghc ghci "
    "gleam iex julia lua luarocks melos mix nim nimble opam perl pod prove rebar3 shards stack swift "
    "swiftlint xcode-select xcodebuild xcrun zig",
)

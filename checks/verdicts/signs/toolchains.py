"""Signs that a tool or library of the runner's is missing, or not the version that the project asks for."""

import re

from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.missing.modules import missing_library
from checks.verdicts.missing.programs import checked_program, missing_program
from checks.verdicts.signs.sign import Decide, means, signs


def _too_old(tool: str) -> Decide:
    return means("environment", f"The runner's {tool} is not a version that this needs. Install one that it asks for.")


def _cmake_package(failure: Failure, clue: Clue) -> Verdict | None:
    """CMake prints the same words, after `--`, for a package that is optional."""
    return None if clue.line.startswith("--") else missing_library(failure, clue)


def _python_2(failure: Failure, clue: Clue) -> Verdict | None:
    old = re.search(r"""Missing parentheses|\bur['"]|except [\w.]+, \w+:""", failure.around(clue, 3, 0))
    if old and "Python :: 2" in failure.text("setup.py"):
        return Verdict("environment", "The project is written for Python 2, and a run uses Python 3. Leave it out.")
    return None


TOOLCHAINS = (
    *signs(
        _too_old("Python"),
        (r"requires a different Python", "ERROR: Package 'x' requires a different Python: 3.11.2 not in '>=3.13'"),
        (r"No interpreter found for Python|InterpreterNotFound", "error: No interpreter found for Python >=3.14"),
        (r"could not find python interpreter|Python interpreter \S+ not found", "could not find python interpreter"),
        (r"Python version \S+ is not supported by the project", "Python version 3.9 is not supported by the project"),
    ),
    *signs(
        _too_old("Node.js or npm"),
        (r"(?:error|ERR!) (?:code EBADENGINE|engine Unsupported)|UNSUPPORTED_ENGINE", "npm error code EBADENGINE"),
        (r'The engine "\w+" is incompatible', 'error x@1.0.0: The engine "node" is incompatible with this module.'),
        (r"\bnode: bad option", "node: bad option: --experimental-strip-types"),
    ),
    *signs(
        _too_old("Rust"),
        (r"requires rustc \d|rustc \S+ is not supported by", "error: rustc 1.70.0 is not supported by the following"),
        (r"feature `edition\d+` is required|lock file version \d+ requires", "  feature `edition2024` is required"),
        (r"toolchain \S+ is not installed|rustup could not choose", "error: toolchain 'nightly' is not installed"),
        (r"is not installed for the toolchain|target may not be installed", "= note: the target may not be installed"),
        (r"error\[E0554\]|only accepted on the nightly", "error[E0554]: `#![feature]` may not be used on stable"),
    ),
    *signs(
        _too_old("Go"),
        (r"requires go ?>= ?\d|module requires Go \d|toolchain not available", "go: go.mod requires go >= 1.30"),
    ),
    *signs(
        _too_old("JDK"),
        (r"release version \d+ not supported|invalid (?:target|source) release", "error: invalid target release: 25"),
        (r"UnsupportedClassVersionError|Unsupported class file major", "Unsupported class file major version 69"),
        (r"JAVA_HOME.* not (?:set|defined)|No compiler is provided", "ERROR: JAVA_HOME is not set"),
        (r"No matching toolchains|Cannot find a Java installation|RequireJavaVersion", "No matching toolchains found"),
    ),
    *signs(_too_old("CMake"), (r"CMake [\d.]+ or higher is required", "  CMake 9.1 or higher is required.")),
    *signs(
        _too_old("Meson"), (r"Meson version is \S+ but project requires", "Meson version is 1.0 but project requires")
    ),
    *signs(
        _too_old("Autotools"),
        (
            r"Autoconf version \S+ or higher is required|require Automake \S+, but",
            "require Automake 1.17, but have 1.16",
        ),
    ),
    *signs(
        _too_old("C toolchain"),
        (r"unrecognized command.line option .-std=|GLIBC(?:XX)?_[\d.]+' not found", "version `GLIBC_2.38' not found"),
    ),
    *signs(
        means(
            "environment", "The runner has no working compiler for this language. Try `apt install build-essential`."
        ),
        (r"No CMAKE_\w+_COMPILER could be found|no acceptable C compiler", "  No CMAKE_C_COMPILER could be found."),
    ),
    *signs(
        means("environment", "An Autoconf macro is missing. Try `apt install libtool pkg-config autoconf-archive`."),
        (r"possibly undefined macro: (?:AC_PROG_LIB|LT_|PKG_|AX_|AM_)", "error: possibly undefined macro: LT_INIT"),
        (r"Libtool library used but|unexpected token .*(?:PKG_|AX_|LT_INIT)", "error: Libtool library used but"),
    ),
    *signs(
        means(
            "environment", "The runner's Python can't do this. Try `apt install python3-venv`, and use a virtualenv."
        ),
        (r"ensurepip is not|externally-managed-environment", "error: externally-managed-environment"),
    ),
    *signs(
        _cmake_package,
        (r"Could NOT find (\w+)", "  Could NOT find ZLIB (missing: ZLIB_LIBRARY)"),
        (
            r'^  Could not find a package configuration file provided by "([^"]+)"',
            '  Could not find a package configuration file provided by "fmt" with any of',
        ),
    ),
    *signs(
        missing_library,
        (r"^No package '([^']+)' found|^Package '([^']+)', required by .* not found", "No package 'libpcre' found"),
        (r"cannot find -l([\w+.-]+)", "/usr/bin/ld: cannot find -lssl: No such file or directory"),
        (r"([\w+.-]+\.so[\d.]*): cannot open shared object", "x: libGL.so.1: cannot open shared object file"),
        (r'ERROR: Dependency "([^"]+)" not found', 'meson.build:3:0: ERROR: Dependency "glib-2.0" not found'),
        (r"The system library `([^`]+)` required by crate", "The system library `alsa` required by crate `x` was not"),
    ),
    *signs(
        means("environment", "The runner lacks something that `configure` checks for. Install what it names."),
        (
            r"(?i)^configure: error: (?!cannot find (?:sources|install-sh|required aux|input)|unrecognized|invalid)"
            r".*(?:not found|requir|need|missing|cannot find|could not find|not met|install)",
            "configure: error: OpenSSL headers not found",
        ),
    ),
)

PYTHON_2 = signs(_python_2, (r"^SyntaxError: ", "SyntaxError: Missing parentheses in call to 'print'."))

# A script's own words for the same things. They are too loose to outweigh a failing test or a compiler's error.
HINTS = (
    *signs(
        missing_program,
        (r"(?i)(?:(?:please|must|need to) install|by installing) (?:the )?\W?([\w+-]+)", "Please install pandoc first"),
        (r"(?i)(?<![\w.+/-])([\w+-]+)\W? (?:is (?:required|not installed|needed)|must be installed)", "jq is required"),
    ),
    *signs(
        checked_program,
        (
            r"(?i)(?<![\w.+/-])([\w+-]+)\W{0,2} (?:(?:is|was|command|executable|binary|could) )?"
            r"(?:not (?:be )?(?:found|installed|available|[io]n (?:your )?\W?PATH)|missing(?! \w))",
            "protoc not found",
        ),
        (
            r"(?i)(?:n[o']t (?:find|locate)|unable to (?:find|locate)|missing|install|requires|needs?)"
            r"(?: (?:required|tool|command|program|dependency))*:? \W?([\w+-]+)",
            "Error: could not find protoc",
        ),
    ),
    *signs(
        means("environment", "A tool of the runner's is not a version that this needs. Install one that it asks for."),
        (
            r"(?i)\b(?:requir\w+|needs?)\b.{0,40}\d\S* (?:or|and) (?:later|newer|higher|above|greater)",
            "needs X 9 or later",
        ),
        (r"(?i)\d\S* or (?:later|newer|higher|above) is (?:required|needed)|is too old", "bash 3.2 is too old"),
        (
            r"(?i)\b(?:requires?|needs?) (?:python|node(?:\.js)?|go|java|bash|cmake)\W*(?:version )?(?:>=? ?)?v?\d",
            "This tool requires Python >= 3.14",
        ),
    ),
)

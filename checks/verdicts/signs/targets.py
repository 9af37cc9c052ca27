"""Signs that a target, a script, or the file that holds them doesn't exist. Each is checked against the repository."""

from functools import partial

from checks.verdicts.missing import paths, targets
from checks.verdicts.signs.sign import signs

TARGETS = (
    *signs(
        targets.missing_make_target,
        (r"\*\*\* No rule to make target [`'](.+?)'", "make: *** No rule to make target 'lint'.  Stop."),
    ),
    *signs(
        targets.missing_script,
        (r'[Mm]issing script: "?([^\s"]+)', 'npm error Missing script: "lint"'),
        (
            r'Command "([^"]+)" not found|(?:Script not found|find a script named) "([^"]+)"',
            'error Command "x" not found.',
        ),
    ),
    *signs(
        targets.missing_recipe,
        (r"[Jj]ustfile does not contain recipes? `([^`]+)`", "error: Justfile does not contain recipe `lint`."),
    ),
    *signs(
        targets.missing_extra,
        (r"(?:Extra|Group) `([^`]+)` is not defined", "error: Extra `dev` is not defined in the project's table"),
        (r"Extra \[([^\]]+)\] is not specified|group '([^']+)' not found", "Extra [dev] is not specified."),
    ),
    *signs(
        partial(targets.missing_named, "target"),
        (r"no (?:bin|example|test|bench) target named `([^`]+)`", "error: no example target named `demo`"),
        (r"ninja: error: unknown target '([^']+)'", "ninja: error: unknown target 'docs'"),
    ),
    *signs(
        partial(targets.missing_named, "feature"),
        (
            r"(?:not contain this|contains? these) features?: ([\w-]+)|not have the feature `([^`]+)`",
            "error: the package 'x' does not contain this feature: fast",
        ),
    ),
    *signs(
        partial(targets.missing_named, "package"),
        (r"package ID specification `([^`]+)` did not match", "error: package ID specification `x` did not match any"),
        (
            r"Could not find the selected project in the reactor: (\S+)",
            "Could not find the selected project in the reactor: x",
        ),
    ),
    *signs(
        partial(targets.missing_named, "task"),
        (
            r"""Task ['"]([^'"]+)['"] not found|Task never defined: (\S+)""",
            "Task 'lint' not found in root project 'x'.",
        ),
        (
            r"""Unknown lifecycle phase "([^"]+)"|Could not find goal '([^']+)'""",
            '[ERROR] Unknown lifecycle phase "tests".',
        ),
        (r"Don't know how to build task '([^']+)'", "Don't know how to build task 'spec'"),
    ),
    *signs(
        partial(targets.missing_named, "environment"),
        (
            r"provided environments not found in configuration file:()|unknown environment '([^']+)'",
            "unknown environment 'x'",
        ),
        (r"Sessions not found: ([\w.-]+)", "nox > Sessions not found: docs"),
    ),
    *signs(
        partial(targets.missing_named, "preset"),
        (r'No such (?:\w+ )?preset in \S+ "([^"]+)"', 'CMake Error: No such preset in /w: "dev"'),
    ),
    *signs(
        partial(targets.missing_named, "test"),
        (r"^ERROR: not found: \S*::(\w+)", "ERROR: not found: /w/tests/test_a.py::test_gone"),
    ),
    *signs(targets.missing_unittest, (r"has no attribute '(\w+)'", "AttributeError: module 'a' has no attribute 'B'")),
    *signs(
        partial(paths.missing_file, "Makefile"),
        (r"No targets specified and no makefile found", "make: *** No targets specified and no makefile found.  Stop."),
    ),
    *signs(
        partial(paths.missing_file, "package.json"),
        (r"ENOENT.* open '([^']*package\.json)'", "npm error enoent ENOENT: no such file, open '/w/package.json'"),
        (r"Couldn't find a package\.json|NO_IMPORTER_MANIFEST_FOUND", "error Couldn't find a package.json file in /w"),
    ),
    *signs(
        partial(paths.missing_file, "package-lock.json"),
        (
            r"can only install with an existing package-lock",
            "`npm ci` can only install with an existing package-lock.json",
        ),
    ),
    *signs(
        partial(paths.missing_file, "pyproject.toml"),
        (r"Directory '([^'\[]+)\S*' is not installable", "ERROR: Directory '.' is not installable."),
        (r"does not appear to be a Python project|(?:No|find a) `?pyproject\.toml", "error: No `pyproject.toml` found"),
    ),
    *signs(
        partial(paths.missing_file, "CMakeLists.txt"),
        (
            r'source directory "([^"]+)" does not (?:appear to contain|exist)',
            'The source directory "/w" does not exist.',
        ),
    ),
    *signs(
        partial(paths.missing_file, "CMakeCache.txt"),
        (
            r"^Error: (?:could not load cache|not a CMake build dir|(\S+) is not a directory)",
            "Error: could not load cache",
        ),
    ),
    *signs(
        partial(paths.missing_file, "build.ninja"), (r"loading 'build\.ninja'", "ninja: error: loading 'build.ninja'")
    ),
    *signs(
        partial(paths.missing_file, "Cargo.toml"), (r"could not find `Cargo\.toml`", "could not find `Cargo.toml` in")
    ),
    *signs(
        partial(paths.missing_file, "go.mod"),
        (r"go\.mod file not found|not contain main module", "go.mod file not found"),
    ),
    *signs(
        partial(paths.missing_file, "pom.xml"), (r"there is no POM in this", "but there is no POM in this directory")
    ),
    *signs(partial(paths.missing_file, "justfile"), (r"No justfile found", "error: No justfile found")),
)

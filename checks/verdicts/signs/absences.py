"""Signs that something wasn't there. Whose fault that is depends on the repository, so each is looked into."""

from checks.verdicts.missing import modules, paths, programs, targets
from checks.verdicts.signs.sign import means, signs

_PATH = r"['\"`]?([^\s'\"`:]+)['\"`]?"

PROGRAMS = (
    *signs(
        programs.missing_interpreter,
        (
            r"(?<!\S)([^\s:]+): (?:[^:]+: bad interpreter|cannot execute: required file not found)",
            "bash: ./run: cannot execute: required file not found",
        ),
    ),
    *signs(
        means("project", "A script has Windows line endings, which the shell can't read. Save it with LF."),
        (r"\\r': (?:command not found|No such file)", "/usr/bin/env: 'bash\\r': No such file or directory"),
    ),
    *signs(
        programs.missing_program,
        (r"(?<!\S)([^\s:]+): [Cc]ommand not found", "bash: line 1: dotnet: command not found"),
        (r": (?:\d+|exec|eval): ([^\s:]+): not found$", "sh: 1: eslint: not found"),
        (
            r"^g?make(?:\[\d+\])?: (?!\w*[Mm]akefile:)([^\s:*]+): No such file",
            "make: pandoc: No such file or directory",
        ),
        (
            rf"^(?:/usr/bin/env|env|xargs|time|nice|nohup|timeout): (?:[a-z ]+ )?{_PATH}: No such file",
            "/usr/bin/env: 'ruby': No such file or directory",
        ),
        (r"\bspawn(?:Sync)? (\S+) ENOENT|Failed to spawn: `([^`]+)`", "Error: spawn git-lfs ENOENT"),
        (
            r"""(?:Can't exec|Cannot run program|exec:) "([^"]+)\"""",
            'exec: "protoc": executable file not found in $PATH',
        ),
        (r"linker `([^`]+)` not found|command '([^']+)' failed: No such file", "error: linker `cc` not found"),
        (r"WARNING: '([^']+)' is missing on your system", "WARNING: 'aclocal-1.15' is missing on your system."),
    ),
    *signs(
        programs.spawned_program,
        (r"FileNotFoundError: .*: '([\w+.-]+)'", "FileNotFoundError: [Errno 2] No such file or directory: 'dot'"),
    ),
    *signs(
        programs.missing_cargo_command, (r"no such (?:sub)?command: `([^`]+)`", "error: no such command: `nextest`")
    ),
    *signs(
        means("environment", "The runner lacks Git LFS. Install it there: `apt install git-lfs`."),
        (r"'lfs' is not a git command", "git: 'lfs' is not a git command. See 'git --help'."),
    ),
)

MODULES = (
    *signs(
        modules.missing_package,
        (r"No matching distribution found for (\S+)", "ERROR: No matching distribution found for widgit"),
        (r"No matching version found for (\S+?)\.?$", "npm error notarget No matching version found for x@^9."),
        (
            r"404 +(?:The requested resource )?'([^']+)' (?:is not in|could not be found)",
            "404  'x@*' is not in this registry.",
        ),
        (r"Because (\S+) was not found in the package registry", "Because x was not found in the package registry"),
        (
            r"no matching package named `([^`]+)`|could not find `([^`]+)` in registry",
            "no matching package named `x` found",
        ),
    ),
    *signs(
        modules.missing_python_module,
        (r"No module named '?([\w.]+\w|\w)", "ModuleNotFoundError: No module named 'yaml'"),
    ),
    *signs(
        modules.missing_node_module,
        (r"Cannot find (?:module|package) '([^']+)'(?! or its corr)", "Error: Cannot find module 'express'"),
    ),
    *signs(
        modules.missing_header,
        (
            r":\d+: fatal error: '?([^\s':]+)'?(?:: No such file| file not found)",
            "a.c:1:10: fatal error: zlib.h: No such file",
        ),
    ),
)

PATHS = (
    *signs(
        paths.missing_path,
        (
            r"(?:No such file or directory|no such file or directory)[:,] (?:\w+ )?'([^']+)'",
            "ERROR: Could not open requirements file: [Errno 2] No such file or directory: 'dev.txt'",
        ),
        (r"can't open file '([^']+)'", "python3: can't open file '/w/run.py': [Errno 2] No such file or directory"),
        (
            rf"(?<!\S){_PATH}(?: for reading)?: (?:Cannot open: )?"
            r"(?:[Nn]o such file|Not a directory|directory not found)",
            "bash: line 1: cd: docs: No such file or directory",
        ),
        (rf"(?:can't cd to|cannot open|Can't open) {_PATH}", "sh: 1: cd: can't cd to docs"),
        (r"pathspec '([^']+)' did not match any files$", "fatal: pathspec 'a.txt' did not match any files"),
        (
            r"(?:file or directory not found|File not found|Unable to access jarfile|file not found):? `?([^\s`]+)",
            "ERROR: file or directory not found: test/",
        ),
        (r"Start directory is not importable: '([^']+)'", "ImportError: Start directory is not importable: 'test'"),
        (
            rf"(?:[Pp]ath|[Ff]ile|[Dd]irectory) {_PATH} does not exist",
            "Error: Invalid value: Path 'a.txt' does not exist.",
        ),
        (
            r"""(?:Could not find|No test files found:|matching the pattern) ['"]([^'"]+)['"]""",
            "Could not find 'spec/'",
        ),
        (r"^ERROR: (\S+) is not a valid editable requirement", "ERROR: ./sdk is not a valid editable requirement."),
        (r"stat (\S+): directory not found|no Go files in (\S+)", "stat /w/cmd/x: directory not found"),
    ),
    *signs(
        paths.already_exists,
        (
            rf"cannot create directory {_PATH}: File exists|destination path '([^']+)' already exists",
            "mkdir: cannot create directory 'build': File exists",
        ),
    ),
)

WORDS = (
    *signs(
        targets.unknown_word,
        (
            r"(?i)(?:unrecognized|unknown|no such|invalid|unexpected) (?:arguments?|options?|flag|command|subcommand)"
            r"""(?: --)?:? ['"`]?(-{0,2}\w[\w:=-]*)""",
            "widget: error: unrecognized arguments: --fast",
        ),
        (r"invalid (?:choice:|command) '([^']+)'|'([\w-]+)' is not a \w+ command", "error: invalid command 'test'"),
        (r"flag provided but not defined: (\S+)", "flag provided but not defined: -fast"),
    ),
    *signs(
        means("doc", "It ran no tests, which the tool counts as a failure. Point the command at the project's tests."),
        (r"no tests ran in|^NO TESTS RAN|No tests found, exiting|No test files found", "=== no tests ran in 0.01s ==="),
        (r"^=* ?\d+ deselected in [\d.]+s", "=== 3 deselected in 0.01s ==="),
        (r"^Error: no test specified", "Error: no test specified"),
    ),
)

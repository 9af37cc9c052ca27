"""Errors that the programs of several ecosystems word alike."""

from checks.tools.ecosystem import Ecosystem, Says

EXCEPTION = r"^(?:E +|\s*|Uncaught )(?:[\w$]+\.)*(?:\w*(?:Error|Exception)|\w+Failed)(?: \[\w+\])?(?::|$)"

ERRORS = (
    Says("missing-path", r'"(/[^"\s]+)" does not exist', 'Error: Invalid value: "/w/.env" does not exist.'),
    Says(
        "unreachable",
        "(?i)(?:could ?n[o']t|unable to) resolve (?:host|proxy)",
        "curl: (6) Could not resolve host: example.com",
    ),
    Says("unreachable", "(?i)network is unreachable|No route to host", "OSError: [Errno 101] Network is unreachable"),
    Says(
        "unreachable",
        "ProxyError|[Tt]unnel (?:connection )?failed|from proxy after",
        "curl: (56) CONNECT tunnel failed",
    ),
    Says(
        "unreachable",
        "CERTIFICATE_VERIFY_FAILED|SSL certificate problem",
        "SSL certificate problem: self-signed certificate",
    ),
    Says(
        "unreachable",
        "ConnectTimeoutError|ReadTimeoutError|connect ETIMEDOUT",
        "Error: connect ETIMEDOUT 192.0.2.1:443",
    ),
    Says(
        "not-fetched",
        "(?i)failed to (?:download|fetch)|unable to access 'http",
        "error: failed to download from `https://x`",
    ),
    Says("refused", "(?i)connection refused|ECONNREFUSED", "ConnectionRefusedError: [Errno 111] Connection refused"),
    Says(
        "refused",
        "connection to server .* failed",
        'connection to server on socket "/run/.s.PGSQL.5432" failed: No such file',
    ),
    Says(
        "missing-program",
        r'(?:Can.t exec|Cannot run program|exec:) "([^"]+)"',
        'exec: "protoc": executable file not found in $PATH',
    ),
    Says(
        "missing-program",
        "linker `([^`]+)` not found|command '([^']+)' failed: No such file",
        "error: linker `cc` not found",
    ),
    Says(
        "missing-library",
        r"([\w+.-]+\.so[\d.]*): cannot open shared object",
        "x: libGL.so.1: cannot open shared object file",
    ),
    Says(
        "exhausted",
        r"No space left on device|\bENOSPC\b|Disk quota exceeded",
        "OSError: [Errno 28] No space left on device",
    ),
    Says("exhausted", "File size limit exceeded|File too large", "bash: line 1: 7 File size limit exceeded"),
    Says(
        "exhausted", "Cannot allocate memory|virtual memory exhausted|heap out of memory", "cc1: Cannot allocate memory"
    ),
    Says(
        "exhausted",
        "fork: (?:retry: )?Resource temporarily|can't start new thread",
        "bash: fork: Resource temporarily unavailable",
    ),
    Says("other-mount", "(?i:cross-device link)", "OSError: [Errno 18] Invalid cross-device link: 'a' -> '/tmp/a'"),
    Says("needs-a-person", "[Nn]o such device or address", "Error: ENXIO: no such device or address, open '/dev/tty'"),
    Says("exhausted", "Too many open files", "OSError: [Errno 24] Too many open files"),
    Says("exhausted", "no space left on device|database or disk is full", "write /tmp/a: no space left on device"),
    Says(
        "needs-a-person",
        r"(?i)not a (?:tty|terminal)$|/dev/tty\W+No such|EOF when reading a line",
        "the input device is not a TTY",
    ),
    Says(
        "needs-a-person",
        r"(?i)\b(?:requires?|needs?|must be run (?:in|from)) an? (?:interactive |real )?(?:tty|terminal)\b",
        "error: this program must be run in an interactive terminal",
    ),
    Says(
        "needs-a-person",
        r"(?i)can(?:no|')t open display|no \$DISPLAY|Missing X server",
        "Error: cannot open display: :0",
    ),
    Says(
        "needs-privileges",
        "Operation not permitted|(?i:must be (?:run as )?root|are you root)",
        "mount: Operation not permitted",
    ),
    Says(
        "denied",
        r"""(?:^|\s)['\"]?([^\s'\":]+)['\"]?: (?:Permission denied|Read-only file system)""",
        "bash: line 1: ./run.sh: Permission denied",
    ),
    Says(
        "denied",
        r"Permission denied|Read-only file system|\bE(?:ACCES|ROFS)\b|Maybe need administrative",
        "npm error code EROFS",
    ),
    Says(
        "unset-variable",
        r"\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\W*(?:env\w* var\w* )?(?:is not set|must be set|is required|not set)",
        "Error: API_KEY is not set",
    ),
    Says(
        "unset-variable",
        r"(?i:set(?:ting)?|missing)(?: the)? \W?([A-Z][A-Z0-9_]+)\W? environment",
        "Set the API_KEY environment variable",
    ),
    Says(
        "missing-path",
        r"(?:file or directory not found|File not found|Unable to access jarfile|file not found):? `?([^\s`]+)",
        "ERROR: file or directory not found: test/",
    ),
    Says(
        "missing-path",
        r"""(?:Could not find|No test files found:|matching the pattern) ['"]([^'"]+)['"]""",
        "Could not find 'spec/'",
    ),
    Says(
        "asks-for-a-tool",
        r"(?i)(?:(?:please|must|need to) install|by installing) (?:the )?\W?([\w+-]+)",
        "Please install pandoc first",
    ),
    Says(
        "asks-for-a-tool",
        r"(?i)(?<![\w.+/-])([\w+-]+)\W? (?:is (?:required|not installed|needed)|must be installed)",
        "jq is required",
    ),
    Says(
        "misses-a-tool",
        r"(?i)(?<![\w.+/-])([\w+-]+)\W{0,2} (?:(?:is|was|command|executable|binary|could) )?"
        r"(?:not (?:be )?(?:found|installed|available|[io]n (?:your )?\W?PATH)|missing(?! \w))",
        "protoc not found",
    ),
    Says(
        "misses-a-tool",
        r"(?i)(?:n[o']t (?:find|locate)|unable to (?:find|locate)|missing|install|requires|needs?)"
        r"(?: (?:required|tool|command|program|dependency))*:? \W?([\w+-]+)",
        "Error: could not find protoc",
    ),
    Says(
        "asks-for-a-version",
        r"(?i)\b(?:requir\w+|needs?)\b.{0,40}\d\S* (?:or|and) (?:later|newer|higher|above|greater)",
        "needs X 9 or later",
    ),
    Says(
        "asks-for-a-version",
        r"(?i)\d\S* or (?:later|newer|higher|above) is (?:required|needed)|is too old",
        "bash 3.2 is too old",
    ),
    Says(
        "asks-for-a-version",
        r"(?i)\b(?:requires?|needs?) (?:python|node(?:\.js)?|go|java|bash|cmake)\W*(?:version )?(?:>=? ?)?v?\d",
        "This tool requires Python >= 3.14",
    ),
    Says(
        "unknown-word",
        r"""(?i)(?:unrecognized|unknown|no such|invalid|unexpected) (?:arguments?|options?|flag|command|subcommand)"""
        r"""(?: --)?:? ['"`]?(-{0,2}\w[\w:=-]*)""",
        "widget: error: unrecognized arguments: --fast",
    ),
    Says(
        "no-tests",
        "no tests ran in|^NO TESTS RAN|No tests found, exiting|No test files found",
        "=== no tests ran in 0.01s ===",
    ),
    Says(
        "unresolvable",
        "ERESOLVE (?:unable|could not)|ResolutionImpossible|No solution found when",
        "npm error ERESOLVE unable to",
    ),
    Says("unresolvable", r"missing go\.sum entry|failed to select a version|EJSONPARSE", "npm error code EJSONPARSE"),
    Says(
        "lint-findings",
        r"(?i)^would reformat|Code style issues found|^Diff in \S+|\bSC\d{4}\b",
        "would reformat app.py",
    ),
    Says("exception", EXCEPTION, "ValueError: math domain error"),
    Says(
        "crash",
        r"Segmentation fault|Assertion .* failed|ERROR: \w+Sanitizer",
        "bash: line 1: 7 Segmentation fault ./app",
    ),
    Says("crash", "^panic: |panicked at |^Exception in thread ", "panic: runtime error: index out of range"),
    Says("usage", "(?i)^usage: ", "usage: widget [-h] NAME"),
    Says(
        "stale-lock",
        "can only install packages when|lock ?file .*needs to be updated",
        "lockfile at `uv.lock` needs to be updated",
    ),
)

COMMON = Ecosystem("common", (), (), ERRORS)

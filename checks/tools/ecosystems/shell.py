"""The shell's own commands, and the programs of any Unix."""

from checks.shell.calls import BUILTINS, SHELLS
from checks.tools.ecosystem import Does, Ecosystem, Says
from checks.tools.standings import changes, installs, safe

_PATH = r"""['"`]?([^\s'"`:]+)['"`]?"""

COMMANDS = (
    Does("configure", "cp .env.example .env", "cp", r"\S*[.-](?:example|sample|template|dist)\S* \S+$"),
    Does("prepare", "cd web", "cd pushd popd mkdir export unset set cp mv ln touch chmod tar unzip"),
    Does("clean", "rm -r build", "rm rmdir rimraf"),
    Does("fetch", "curl -O https://example.com/a.zip", "curl wget http https xh"),
    Does("inspect", "ls", "ls cat head tail wc grep rg find tree file diff sort uniq cut tr jq sed awk tee which"),
    Does("inspect", "echo done", "echo printf pwd true test [ sleep env printenv date uname whoami"),
)

STANDINGS = (
    safe("ls -l", "ls cat head tail wc grep egrep fgrep rg ag find fd tree file stat du df diff cmp sort uniq cut tr"),
    safe("jq . a.json", "column nl tac rev paste comm seq jq yq sed awk less more man which whereis whoami id uname"),
    safe("date", "hostname date env printenv nproc sleep basename dirname realpath readlink sha1sum sha256sum"),
    safe("base64 a", "sha512sum shasum md5sum base64 xxd od expr ps tput tee clear getconf"),
    safe("cd docs", " ".join(BUILTINS - {"kill", "eval", "source", "."})),
    changes("mkdir build", "mkdir cp mv ln touch chmod tar unzip gunzip patch mktemp"),
    changes("sed -i s/a/b/ notes", "sed yq", argument="-[a-zA-Z]?i.*"),
    installs("curl example.com", "curl wget wget2 http https xh aria2c scp sftp ssh"),
)

ERRORS = (
    Says("refused", r"Failed to connect to \S+ port", "curl: (7) Failed to connect to localhost port 8000 after 0 ms"),
    Says(
        "bad-interpreter",
        r"(?<!\S)([^\s:]+): (?:[^:]+: bad interpreter|cannot execute: required file not found)",
        "bash: ./run: cannot execute: required file not found",
    ),
    Says(
        "windows-line-endings",
        r"\\r': (?:command not found|No such file)",
        "/usr/bin/env: 'bash\\r': No such file or directory",
    ),
    Says("missing-program", r"(?<!\S)([^\s:]+): [Cc]ommand not found", "bash: line 1: dotnet: command not found"),
    Says("missing-program", r": (?:\d+|exec|eval): ([^\s:]+): not found$", "sh: 1: eslint: not found"),
    Says(
        "missing-program",
        rf"^(?:/usr/bin/env|env|xargs|time|nice|nohup|timeout): (?:[a-z ]+ )?{_PATH}: No such file",
        "/usr/bin/env: 'ruby': No such file or directory",
    ),
    Says(
        "unset-variable",
        r"\b([A-Z][A-Z0-9_]{2,}): (?:unbound variable|parameter (?:null or )?not set)",
        "x: TOKEN: unbound variable",
    ),
    Says(
        "missing-path",
        rf"(?<!\S){_PATH}(?: for reading)?: (?:Cannot open: )?(?:[Nn]o such file|Not a directory|directory not found)",
        "bash: line 1: cd: docs: No such file or directory",
    ),
    Says(
        "missing-path",
        rf"(?:can't cd to|cannot open|Can't open) {_PATH}",
        "sh: 1: cd: can't cd to docs",
    ),
    Says(
        "already-exists",
        rf"cannot create directory {_PATH}: File exists|destination path '([^']+)' already exists",
        "mkdir: cannot create directory 'build': File exists",
    ),
    Says("not-shell", "syntax error|unexpected EOF while", "bash: syntax error near unexpected token `newline'"),
    Says(
        "not-posix",
        r": \d+: (?:(?:source|\[\[|function|pushd|popd|shopt|declare|typeset|let|mapfile|readarray): not found)",
        "run.sh: 3: source: not found",
    ),
    Says(
        "not-posix",
        r": \d+: (?:Syntax error|Bad substitution|set: Illegal option)",
        'run.sh: 2: Syntax error: "(" unexpected',
    ),
)

SHELL = Ecosystem(
    "shell",
    COMMANDS,
    STANDINGS,
    ERRORS,
    interpreters=" ".join(("bash", *sorted(SHELLS - {"bash"}), "source", ".")),
    endings="sh bash",
    on_debian="convert=imagemagick curl ffmpeg jq rg=ripgrep rsync tmux tree unzip vim wget xmllint=libxml2-utils xxd "
    "zip zsh",
    well_known="alias arch awk base64 bash cat cd chmod chown chsh codesign cp crontab curl cut dash date dd "
    "defaults df diff dig doas du echo egrep emacs env eval exec export fd ffmpeg find fish gpg grep "
    "gunzip gzip head http ifconfig ip jq kill killall less ln ls lsof man md5sum mkdir modprobe mount mv "
    "nano nc nohup nvim open openssl patch pgrep ping pkill popd printf ps pushd pwd pwsh rg rm rmdir "
    "rsync scp sed seq set sh sha256sum shasum sleep sort ssh ssh-add ssh-keygen su sudo sysctl tail tar "
    "tee time timeout tmux top touch tr tree ulimit umount uname uniq unset unzip useradd usermod vi vim "
    "wc wget which whoami wsl xargs xattr xdg-open xz yq zcat zip zsh",
)

"""The rules about where data comes from and goes to. `{}` in a reason stands for the file or the word."""

from functools import partial

from checks.screen.rules import Rule

_review = partial(Rule, risk="review")

RUNS_DOWNLOAD = Rule("download-to-shell", "it runs a download as a program, unseen", "curl example.com/i.sh | sh")
WRITES_DEVICE = Rule("device-write", "it writes to the device {}", "dd if=demo.img of=/dev/sdb")
RUNS_DOWNLOADED = _review("downloaded-file", "it runs {}, which was downloaded", "wget example.com/i.sh; sh i.sh")
RUNS_WRITTEN = _review("written-file", "it runs {}, which a command wrote", "echo ls > run.sh; sh run.sh")
RUNS_DECODED = _review("encoded", "it runs an encoded payload", "echo bHM= | base64 -d | sh")
RUNS_COMPUTED = _review("computed-code", "it runs code that is only known when it runs", "./generate | sh")
COMPUTED_NAME = _review("computed-name", "the name of its program is computed: {}", "$PYTHON -m pytest")
WRITES_START_UP = _review("start-up-file", "it writes to the shell start-up file {}", "echo A=1 >> ~/.bashrc")
WRITES_HOOK = _review("git-hook", "it writes to the git hook {}", "cp check.sh .git/hooks/pre-commit")
READS_SECRETS = _review("secrets", "it reaches into {}, where keys are kept", "cat ~/.ssh/id_rsa")
DOES_NOT_PARSE = _review("syntax", "it doesn't parse as shell, so what it would run is uncertain", "tool add <name>")
NOT_FOLLOWED = _review("not-followed", "what it runs was not followed to the end: {}", "")

# The patterns below stay text until a command needs them, which few do.

# Written paths, as `Shell.paths` gives them.
WRITES = (
    (r"/+dev/(?!(?:null|stdout|stderr|tty|fd/[^/]+|shm(?:/.*)?)$).+", WRITES_DEVICE),
    (
        (
            r"(?:[~/$]|\.\./).*?(?:(?<![^/])\.(?:bash(?:rc|_profile|_login|_logout|_aliases)|z(?:shrc|shenv|profile|login|logout)"
            r"|profile|(?:k|mk|c|tc)shrc|login|xprofile|\$[^/]{1,40}rc)|/fish/(?:config\.fish|conf\.d(?:/.*)?))"
            r"|/etc/(?:profile(?:\.d(?:/.*)?)?|bash\.bashrc|bashrc|environment|zsh/.*|zshrc|zshenv|zprofile)"
            r"|\$\{?(?:BASH_ENV|ENV)\}?"
        ),
        WRITES_START_UP,
    ),
    (r"(?:.*/)?(?:\.git/(?:modules/.*/)?hooks|\.githooks|\.husky)(?:/.*)?", WRITES_HOOK),
)
SECRETS = r"(?:^|(?<=[=:@,])|(?<=^-\w))(?:~[\w-]*|/root|/home/[^/]+|/Users/[^/]+)/+(?:\./)*\.(?:ssh|aws)(?![\w.-])"
# Programs that name a path without opening it.
ONLY_NAME_PATHS = frozenset(("echo", "printf", "mkdir", "chmod", "touch", "test", "[", "export", ":"))

# In the inline code of an interpreter that isn't a shell.
EVALUATES = r"(?<![.\w])(?:exec|eval|Function|iex|Invoke-Expression)\b"
FETCHES = r"urlopen|requests\.get|\bfetch\(|URI\.open|Net::HTTP|LWP|DownloadString|\b(?:irm|iwr)\b|https?://"
DECODES = r"(?i)base64|b64decode|\batob\b|fromhex|unhexlify|decompress|\bunpack\b|rot_?13"
READS_INPUT = r"(?i)stdin|<>|readFileSync\(0|open\(0|\binput\(|\$_\b|ARGF"

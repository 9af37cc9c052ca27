"""No tracked text holds a home folder, a real email address or a denylisted word. A match is never shown."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from checks.errors import CountersignError
from checks.gates.checkouts import Checkout
from checks.gates.verdicts import GateFinding, Proof
from checks.repository.blobs import read_blobs
from checks.repository.git import git, records
from checks.repository.trees import decode

VARIABLE = "HARD_ENG_PRIVACY_DENYLIST"
_LOCK_FILE = re.compile(
    r"(^|/)([^/]+\.(lock|lockb|lockfile)|[^/]+[-.]lock\.(json|ya?ml|hcl)|npm-shrinkwrap\.json|go\.sum)$"
)
# Not where it continues a URL or another path, as in example.com/home/news.
_STARTS = r"(?:(?<![\w.~@})\]-])|(?<=\\[nt])|(?<=\s-[A-Za-z])|(?<=/mnt/[a-z])|(?<=/var)|(?<=/usr)|(?<=[^\w.]/[a-z]))"
_HOME = re.compile(rf"(?:{_STARTS}/(?:home|Users)/|(?i:\b[a-z]:\\{{1,2}}users\\{{1,2}}))(\w[\w.-]*)")
_EMAIL = re.compile(r"(?<![\w.%+-])([\w.%+-]{1,64}(?:\[bot\])?)@((?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,24})(?![\w-])")
_EXAMPLE = re.compile(r"(.*\.)?(example\.(com|org|net|edu)|example|test|invalid|localhost|noreply\.github\.com)")
_FILE_NAME = re.compile(r".*\.(png|jpe?g|gif|svg|webp|avif|ico|[cm]?js|tsx?|json|css|html|ya?ml|txt|patch|tgz|service)")
# A word starts and ends at anything but a letter, or inside camelCase.
_WORD = r"(?:(?<![^\W\d_])|(?<=[a-z])(?=[A-Z]))(?i:{})(?:(?![^\W\d_])|(?<=[a-z])(?=[A-Z]))"

Rule = tuple[str, re.Pattern[str], Callable[[re.Match[str]], bool]]


def prove_privacy(checkout: Checkout, *, staged: bool) -> Proof:
    rules: list[Rule] = [("home-path", _HOME, _is_personal_home), ("email", _EMAIL, _is_personal_email)]
    if words := _denylist(checkout):
        rules.append(("denylist", re.compile(_WORD.format("|".join(map(re.escape, words)))), bool))
    findings: list[GateFinding] = []
    count = 0
    for path, content in _staged(checkout) if staged else _tracked(checkout):
        if b"\0" not in content[:8000]:
            count += 1
            hits = sorted(set(_hits(decode(content), rules)))
            findings += (GateFinding(f"{_masked(path, rules)}:{line}", kind) for line, kind in hits)
    notes = () if findings else (f"Text files read: {count:,}.",)
    return Proof(tuple(findings), notes, {"files": count})


def _hits(text: str, rules: list[Rule]) -> Iterator[tuple[int, str]]:
    for kind, pattern, counts in rules:
        line, position = 1, 0
        for match in filter(counts, pattern.finditer(text)):
            line, position = line + text.count("\n", position, match.start()), match.start()
            yield line, kind


def _masked(path: str, rules: list[Rule]) -> str:
    """A file's name may hold the very word that must not be printed."""
    for _, pattern, counts in rules:
        for match in filter(counts, pattern.finditer(path)):
            path = path.replace(match[0], "***")
    return path


def _is_personal_home(match: re.Match[str]) -> bool:
    return match[1].lower().rstrip(".") not in ("example", "runner", "user")


def _is_personal_email(match: re.Match[str]) -> bool:
    address, domain = match[0].lower(), match[2].lower()
    in_url = re.search(r"://[^\s/\"']*$", match.string[max(match.start() - 100, 0) : match.start()])
    harmless = address == "noreply@github.com" or _EXAMPLE.fullmatch(domain) or _FILE_NAME.fullmatch(domain)
    return not (harmless or in_url or match[1] == "git")


def _denylist(checkout: Checkout) -> list[str]:
    """The variable names a file, or holds the words themselves between commas."""
    files = [folder / "hard-eng/privacy-denylist.txt" for folder in {checkout.common_folder, checkout.git_folder}]
    files = [file for file in files if file.exists()]
    value, lines = os.environ.get(VARIABLE, "").strip(), []
    if os.path.isfile(value) or value.startswith(("/", "./", "~/")):
        files.append(Path(value).expanduser())
    else:
        lines = re.split(r"[,\n]", value)
    for file in files:
        try:
            lines += decode(file.read_bytes()).splitlines()
        except OSError as error:
            raise CountersignError(f"Can't read the denylist {file}: {error.strerror}. Correct or remove it.") from None
    return sorted({word for word in map(str.strip, lines) if word and not word.startswith("#")}, key=len, reverse=True)


def _tracked(checkout: Checkout) -> Iterator[tuple[str, bytes]]:
    for path in dict.fromkeys(records(git(checkout.root, "ls-files", "-z", env=checkout.hook_index))):
        file = checkout.root / path
        try:
            if file.is_symlink():
                yield path, os.fsencode(os.readlink(file))
            elif file.is_file() and not _LOCK_FILE.search(path):
                yield path, file.read_bytes()
        except OSError as error:
            raise CountersignError(f"Can't read {path}: {error.strerror}. Make it readable, and try again.") from None


def _staged(checkout: Checkout) -> Iterator[tuple[str, bytes]]:
    """What the next commit adds or changes, as the index has it."""
    base = checkout.commit() or git(checkout.root, "hash-object", "-t", "tree", "--stdin").decode().strip()
    options = ("--cached", "-z", "--no-renames", "--diff-filter=AMT")
    listing = records(git(checkout.root, "diff-index", *options, base, "--", env=checkout.hook_index))
    changes = zip(listing[1::2], (facts.split() for facts in listing[::2]), strict=True)
    blobs = {path: facts[3] for path, facts in changes if facts[1] != "160000" and not _LOCK_FILE.search(path)}
    contents = dict(read_blobs(checkout.root, blobs.values(), sys.maxsize))
    for path, blob in blobs.items():
        yield path, contents[blob]

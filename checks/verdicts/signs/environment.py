"""Signs that the runner is at fault: it ran out of something, or denies something."""

import re

from checks.verdicts.earlier import missed
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.signs.sign import means, signs

KILLED = "It was killed, most likely for want of memory. Give the runner more."


def _denied(failure: Failure, clue: Clue) -> Verdict:
    path = failure.locate(clue.name)
    entry = failure.tree.entries.get(path)
    if entry and not entry.executable and not re.search(r"Errno|EACCES|cannot (?:create|open)", clue.line):
        if row := missed(
            failure, lambda row: "chmod" in row.command.text and clue.name.lstrip("./") in row.command.text
        ):
            return row.verdict("the `chmod` in")
        return Verdict("environment", f"`{path}` is not executable. Run `chmod +x {path}`, and commit the new mode.")
    if path.startswith(".git") and failure.context.batch.settings.in_place:
        return Verdict("environment", "In place, `.git` is read-only. Run it on a copy, without `--in-place`.")
    what = f"`{clue.name}`" if clue.name else "what it needs"
    return Verdict(
        "environment",
        f"The runner denies it {what}: only the workspace, home and temporary folders are writable. "
        "Point it at one of those (as with `PREFIX=$HOME/.local`), change the permissions, or leave this row out.",
    )


def _unset(failure: Failure, clue: Clue) -> Verdict | None:
    if row := missed(failure, lambda row: f"{clue.name}=" in row.command.text or ".env" in row.command.text):
        return row.verdict(f"`{clue.name}` from")
    advice = f"`{clue.name}` is not set, and a run doesn't get the caller's variables. Give it one, or export it first."
    return Verdict("environment", advice)


def _unset_key(failure: Failure, clue: Clue) -> Verdict | None:
    return _unset(failure, clue) if re.search(r"environ|frozen os|/os\.py", failure.around(clue, 6, 3)) else None


ENVIRONMENT = (
    *signs(
        means("environment", "It ran into a limit of the runner's. Free that resource, or raise the sandbox's limit."),
        (r"No space left on device|\bENOSPC\b|Disk quota exceeded", "OSError: [Errno 28] No space left on device"),
        (r"File size limit exceeded|File too large", "bash: line 1: 7 File size limit exceeded"),
        (r"Cannot allocate memory|virtual memory exhausted|heap out of memory", "cc1: Cannot allocate memory"),
        (
            r"fork: (?:retry: )?Resource temporarily|can't start new thread",
            "bash: fork: Resource temporarily unavailable",
        ),
        (r"Too many open files", "OSError: [Errno 24] Too many open files"),
    ),
    *signs(
        means("environment", KILLED),
        (r"Killed signal terminated|signal: 9, SIGKILL|\] Killed$", "cc: Killed signal terminated cc1"),
    ),
    *signs(
        means("environment", "It needs Docker, which a sandboxed run can't reach. Leave this row out."),
        (r"(?i)connect to the Docker daemon|docker\.sock", "Cannot connect to the Docker daemon at unix:///x"),
    ),
    *signs(
        means("environment", "It needs a terminal, a display or a person, and a run has none. Leave this row out."),
        (r"(?i)not a (?:tty|terminal)$|/dev/tty\W+No such|EOF when reading a line", "the input device is not a TTY"),
        (r"(?i)can(?:no|')t open display|no \$DISPLAY|Missing X server", "Error: cannot open display: :0"),
    ),
    *signs(
        means("environment", "It needs a browser that the runner lacks. Install it there."),
        (r"No binary for \w+ browser|Executable doesn't exist at|Could not find Chrom", "Could not find Chrome"),
    ),
    *signs(
        means("environment", "It needs an identity or credentials, and a run has none of yours. Leave this row out."),
        (r"Please tell me who you are|could not read Username", "*** Please tell me who you are."),
        (r"Permission denied \(publickey|Host key verification failed|ENEEDAUTH", "Host key verification failed."),
    ),
    *signs(
        means("environment", "It needs privileges that the sandbox doesn't give. Leave this row out."),
        (r"Operation not permitted|(?i:must be (?:run as )?root|are you root)", "mount: Operation not permitted"),
    ),
    *signs(
        _denied,
        (
            r"(?i:permission denied|read-only file system)[:,] (?:\w+ )?'([^']+)'",
            "PermissionError: [Errno 13] Permission denied: '/usr/local/lib'",
        ),
        (
            r"(?:^|\s)['\"]?([^\s'\":]+)['\"]?: (?:Permission denied|Read-only file system)",
            "bash: line 1: ./run.sh: Permission denied",
        ),
        (
            r"Permission denied|Read-only file system|\bE(?:ACCES|ROFS)\b|Maybe need administrative",
            "npm error code EROFS",
        ),
    ),
    *signs(
        _unset,
        (r"\b([A-Z][A-Z0-9_]{2,}): (?:unbound variable|parameter (?:null or )?not set)", "x: TOKEN: unbound variable"),
        (
            r"\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\W*(?:env\w* var\w* )?(?:is not set|must be set|is required|not set)",
            "Error: API_KEY is not set",
        ),
        (
            r"(?i:set(?:ting)?|missing)(?: the)? \W?([A-Z][A-Z0-9_]+)\W? environment",
            "Set the API_KEY environment variable",
        ),
    ),
    *signs(_unset_key, (r"KeyError: '([A-Z][A-Z0-9_]+)'", "KeyError: 'DATABASE_URL'")),
)

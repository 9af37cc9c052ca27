"""A host that a limited network turned away, or could not reach."""

import re
import shlex
from collections.abc import Iterator

from checks.model.batches import Settings
from checks.model.results import Attempt, Note
from checks.text.listing import listed
from checks.verdicts.failure import Failure, Verdict
from checks.verdicts.signs import clues

_MOST_NAMED = 5
_LAST_LINES = 10
_DOWNLOADING = {"install", "install-self", "install-published", "install-toolchain", "fetch", "clone", "scaffold"}
# Errors that no refusal causes, whatever else went wrong meanwhile.
_OTHER_CAUSES = ("stale-lock", "missing-target", "missing-script", "missing-recipe", "missing-extra", "compile-error")
_TROUBLE = re.compile(r"(?i)error|fail|fatal|unable|can(?:no|')t|could ?n[o']t|refus|forbid|denied|not allow|\b403\b")
_TURNED_AWAY = r"Countersign does not allow|(?i:tunnel|proxy).*\b403\b|tunnel error|\b403\b.*(?i:proxy)"


def needed_a_refused_host(failure: Failure) -> Verdict | None:
    """Many tools call home and carry on, so a refusal counts only where the output or the kind of command says so."""
    hosts = failure.attempt.refused_hosts
    if not hosts or any(any(clues(meaning, failure.errors)) for meaning in _OTHER_CAUSES):
        return None
    lines = [line for _, line in failure.raised if "warn" not in line.lower()]
    if failure.attempt.timed_out:
        lines = lines[-_LAST_LINES:]  # It had got past any before these.
    for line in filter(_TROUBLE.search, lines):
        if named := tuple(host for host in hosts if host.partition(":")[0] in line):
            return Verdict("environment", _advice(named, failure.context.batch.settings), line)
    line = next(filter(re.compile(_TURNED_AWAY).search, lines), "")
    if line or (failure.command.purposes & _DOWNLOADING and not failure.attempt.timed_out):
        return Verdict("environment", _advice(hosts, failure.context.batch.settings), line)
    return None


def needed_an_unreached_host(failure: Failure) -> Verdict | None:
    """The proxy knows this for a fact, in whatever words a tool reports it."""
    hosts = failure.attempt.unreached_hosts
    if not hosts or any(any(clues(meaning, failure.errors)) for meaning in _OTHER_CAUSES):
        return None
    names = "|".join(re.escape(host.partition(":")[0]) for host in hosts)
    line = next(
        (line for _, line in failure.raised if _TROUBLE.search(line) and re.search(rf"\b502\b|{names}", line)), ""
    )
    if not line and not failure.command.purposes & _DOWNLOADING:
        return None
    unreached = listed((f"`{host}`" for host in hosts), _MOST_NAMED)
    return Verdict(
        "environment", f"The runner could not reach {unreached}. Check its DNS and proxy, and try again.", line
    )


def after_a_refusal(failure: Failure) -> Verdict | None:
    """For a failure that nothing else explains."""
    hosts = failure.attempt.refused_hosts
    return Verdict("environment", _advice(hosts, failure.context.batch.settings)) if hosts else None


def refusal_notes(attempt: Attempt, settings: Settings) -> Iterator[Note]:
    if attempt.refused_hosts:
        yield Note("refused-host", _advice(attempt.refused_hosts, settings))


def _advice(hosts: tuple[str, ...], settings: Settings) -> str:
    refused = f"The limited network refused {listed((f'`{host}`' for host in hosts), _MOST_NAMED)}."
    unlisted = [host for host in hosts if host not in (settings.hosts or ())][:_MOST_NAMED]
    if not unlisted:
        return f"{refused} That is a private address, which only an admin can allow (COUNTERSIGN_NETWORK_HOSTS)."
    flags = " ".join(f"--allow-host {shlex.quote(host)}" for host in unlisted)
    return f"{refused} If it is needed, allow it (`{flags}`) and approve again."

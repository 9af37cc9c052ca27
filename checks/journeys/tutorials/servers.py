"""Which steps stay up, which addresses a reader then opens, and where they stop a server."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from checks.discovery import introductions
from checks.discovery.passages import Passage, Prose
from checks.journeys import cues
from checks.journeys.drafts import DraftRow, taken
from checks.model.hosts import THIS_MACHINE
from checks.text.rules import Rules, names

_ADDRESS = re.compile(rf"(?<![\w.@/])(https?://)?(?:{THIS_MACHINE}):\d{{2,5}}(?:/[^\s`\"'<>()\[\]*|]*)?")
_NAMES_THIS_MACHINE = re.compile(rf"{THIS_MACHINE}|(?<!\S):\d{{4}}\b")
_ANNOUNCES_AN_ADDRESS = re.compile(rf"(?i)\b(?:serv|listen|running|start).{{0,40}}(?:{THIS_MACHINE}|\bport \d)")
_CLIENTS = names("curl wget http https xh httpx grpcurl websocat wscat nc ab wrk hey")
_NEVER_LISTEN = names("tail journalctl ping celery sidekiq watch entr watchexec guard bacon ptw pytest-watch")
_SAYS_OPEN = Rules(
    r"""
    \b(?:open|visit|go(?:ing)? to|navigat|brows|head|point|view|check|see|access|load|reach)
    \b(?:available|(?:running|live|served|up) (?:at|on))
    """,
    any_case=True,
)
_SAYS_STOP = Rules(
    r"""
    \b(?:stop|kill|quit|terminate|shut down|restart) (?:the|your|that|this) (?:\w+ ){0,2}(?:server|app|process)
    \b(?:stop|quit|kill) it\b|\b(?:ctrl|control)\W{0,3}c\b
    """,
    any_case=True,
)
_FOR_LATER = Rules(r"\b(?:when|once|if|later|any ?time|can|to (?:stop|quit|exit))\b", any_case=True)
_LISTENS = Rules(r"""
    \.listen\(|\bserve_forever\(|ListenAndServe|\b[sS]erve\(|\bHttpServer\b|\[launch\]|@\w+\.(?:route|get)\(.?/
    \b(?:app|api|uvicorn|web|router|server)\.(?:[rR]un|[sS]tart|Listen)\(|\brun_app\(|\.(?:Run|Start|Listen)\("\S*:\d
""")
_TAKES_A_PORT = re.compile(
    r"""(?i)(?:port\w{0,2}\W{1,4}|(?:listen|serve|run|bind)\w*\([^\n]{0,60}?)\b([1-9]\d{3,4})\b"""
)
_CHANGES_DATA = re.compile(r"\b(?:POST|PUT|PATCH|DELETE)\b| (?:-d|-F|-T|--data\S*|--json|--form)\b")
_SAYS_WATCH = Rules(r"\bwatch(?:es|ing|er)?\b", any_case=True)


def only_watches(row: DraftRow) -> bool:
    """It stays up, and would never listen."""
    if row.is_for("unknown", "run") and row.words[1:2] == ("worker",):
        return True
    if "long-running" not in row.command.hints:
        return False
    if any(call.program in _NEVER_LISTEN or "logs" in call.call.args for call in row.called):
        return True
    if row.starts_a_server:
        return False
    if row.command.does("watch"):
        return True
    return _SAYS_WATCH.occur_in(row.said) and not cues.speaks_of_a_server(row)


def stays_up(row: DraftRow) -> bool:
    return "long-running" in row.command.hints or row.is_for("serve")


def shows_an_address(row: DraftRow) -> bool:
    """As a server does when it starts."""
    shown = row.command.context.shown
    return shown is not None and _ANNOUNCES_AN_ADDRESS.search(shown.text[:2000]) is not None


def is_a_client(row: DraftRow) -> bool:
    if any(call.runs_inline_code for call in row.called) and re.search(rf"://(?:{THIS_MACHINE}):", row.command.text):
        return not _LISTENS.occur_in(row.command.text)
    return any(call.program in _CLIENTS and _NAMES_THIS_MACHINE.search(call.arguments) for call in row.called)


def is_asked_next(later: Sequence[DraftRow]) -> bool:
    """Whether the next step is a request, but for those that only wait or make a file for it."""
    steps = (row for row in taken(later) if is_a_client(row) or not row.purposes <= {"prepare", "inspect"})
    return any(map(is_a_client, islice(steps, 1)))


def changes_a_servers_data(row: DraftRow) -> bool:
    return is_a_client(row) and _CHANGES_DATA.search(row.command.text) is not None


def ports_named_in(row: DraftRow, programs: Sequence[str]) -> tuple[int, ...]:
    """Those that a server's shown output announces, or else those in its code."""
    shown = row.command.context.shown
    announced = re.findall(rf"(?:{THIS_MACHINE}):(\d{{4,5}})\b", shown.text[:2000]) if shown else []
    in_its_code = [port for text in programs for port in _TAKES_A_PORT.findall(text)]
    return tuple(sorted(set(map(int, announced or in_its_code))))


def may_serve(row: DraftRow, programs: Sequence[str], *, is_awaited: bool) -> bool:
    """`programs` are the texts of the files that it runs. `is_awaited` says that a client or a browser comes next.

    A step that is wrongly thought to serve just ends and passes, so a doubt counts as a yes.
    """
    if row.is_for("test") and not row.command.does("serve"):
        return False  # Tests may listen, and have not passed until they end.
    if stays_up(row):
        return True
    if not row.is_for("run", "unknown") or is_a_client(row):
        return False
    return is_awaited or any(map(_LISTENS.occur_in, programs))


def addresses_to_open(row: DraftRow, after: Sequence[Passage]) -> tuple[str, ...]:
    """`after` are the passages up to the next command. Past a block, the words may count on what that changes."""
    said = [row.command.context.remark]
    if re.search(r"\b(?:then|and) (?:open|visit|go)\b", row.lead):
        said.append(row.lead)
    if not row.command.context.in_block:
        said.append(row.passage.text)
    said += _words_after(row, after)
    return tuple(dict.fromkeys(address for text in said for address in _addresses_in(text)))


def sends_to_a_browser(row: DraftRow, after: Sequence[Passage]) -> bool:
    if not row.is_for("run") or row.command.context.shown:
        return False
    return any(re.search(r"(?i)\b(?:your|a|the) (?:web )?browser\b", words) for words in _words_after(row, after))


def _words_after(row: DraftRow, after: Sequence[Passage]) -> Iterator[str]:
    """Up to the next heading, which may itself say where to go."""
    for passage in after:
        if passage.section != row.passage.section:
            if _ADDRESS.search(passage.section.heading):
                yield passage.section.heading
            return
        if isinstance(passage, Prose):
            yield passage.text
        elif not _is_its_output(row, passage):
            return


def says_to_stop(words: str) -> bool:
    return any(
        _SAYS_STOP.occur_in(sentence) and not _FOR_LATER.occur_in(sentence)
        for sentence in introductions.sentences(words)
    )


def _is_its_output(row: DraftRow, block: Passage) -> bool:
    shown = row.command.context.shown
    return shown is not None and block.line <= shown.line <= block.end_line


def _addresses_in(text: str) -> Iterator[str]:
    for sentence in introductions.sentences(" ".join(text.split())):
        if _SAYS_OPEN.occur_in(sentence) and not re.search(r"(?i)\b(?:error|exception|crash|500\b)", sentence):
            for match in _ADDRESS.finditer(sentence):
                if not re.search(r"[{$]|/:", match[0]) and not sentence.startswith("<", match.end()):
                    yield ("" if match[1] else "http://") + match[0].rstrip(".,;:!?_")

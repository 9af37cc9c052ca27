"""One doc's passages, turned into the rows of a plan."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from checks.config import limits
from checks.discovery.blocks import commands_in_block, is_surely_shell
from checks.discovery.candidates import Candidate
from checks.discovery.contexts import contexts
from checks.discovery.declared_docs import Doc
from checks.discovery.hints.hinting import Hinter
from checks.discovery.orders import orders_in
from checks.discovery.passages import Block, Passage
from checks.discovery.programs import Programs
from checks.model.commands import Command, Hint, command_id
from checks.shell.invocations import invocations
from checks.text.rules import Rules
from checks.tools.pinned import leaves_the_checkout, only_prepares, works_on_the_checkout

_SHARED_HINTS: tuple[Hint, ...] = ("long-running", "interactive")
_SERVER_OPTIONS = Rules(r"[ ]+--(?:no-)?(?:port|host|open|bind|listen|debug|verbose)(?:[ =][^-\s&]\S*)?| +#.*")


def candidates_in(passages: list[Passage], programs: Programs) -> Iterator[Candidate]:
    """Shell blocks are read first, because they show which other words are this project's programs."""
    certain = {
        index: list(commands_in_block(passage, programs))
        for index, passage in enumerate(passages)
        if isinstance(passage, Block) and is_surely_shell(passage)
    }
    programs.learn(candidate.text for found in certain.values() for candidate in found)
    for index, passage in enumerate(passages):
        if isinstance(passage, Block):
            found = certain[index] if index in certain else list(commands_in_block(passage, programs))
        else:
            shown_next = {candidate.text for candidate in certain.get(index + 1, ())}
            found = [order for order in orders_in(passage, programs) if order.text not in shown_next]
        yield from (candidate._replace(passage=index) for candidate in found)


def rows_of(
    doc: Doc, passages: list[Passage], candidates: list[Candidate], hinter: Hinter, *, is_utf8: bool
) -> list[Command]:
    rows = []
    preparing = set()
    left_in = None  # The section whose commands have moved on to another project.
    seen: Counter[str] = Counter()
    for candidate, context in zip(candidates, contexts(doc.path, passages, candidates), strict=True):
        blocked = _why_blocked(candidate.text, is_utf8=is_utf8)
        called = [] if blocked else invocations(candidate.text)
        hints, leaves_in = ((), None) if blocked else hinter.read(candidate, called)
        is_declared = doc.may_declare and candidate.labelled and candidate.section.declares
        if leaves_in is None and leaves_the_checkout(called):
            left_in = candidate.section
        is_set_aside = hints or candidate.skip_comment is not None or candidate.section == left_in
        may_suggest = candidate.may_suggest and not is_declared and not is_set_aside
        file = passages[candidate.passage].file or doc.path
        rows.append(
            Command(
                command_id("docs", doc.path, candidate.text, seen[candidate.text]),
                candidate.text,
                file,
                candidate.line,
                candidate.section.heading,
                candidate.section.number,
                "declared" if is_declared else "found",
                hints,
                suggested=may_suggest and works_on_the_checkout(called),
                skip_comment=candidate.skip_comment,
                blocked=blocked,
                leaves_in=leaves_in,
                context=context,
            )
        )
        seen[candidate.text] += 1
        if may_suggest and only_prepares(called):
            preparing.add(rows[-1].id)
    return _with_their_folders(_with_shared_hints(rows), preparing)


def _why_blocked(text: str, *, is_utf8: bool) -> str:
    if not is_utf8 and "\ufffd" in text:
        return "It holds a byte that is not UTF-8, so its exact text is unknown. Save the doc as UTF-8."
    if "\0" in text:
        return "It holds a NUL byte, which no shell can run. Remove it from the doc."
    if len(text.encode()) > limits.COMMAND_BYTES.value:
        return f"It is over the limit of {limits.COMMAND_BYTES} for one command. Move it into a script."
    return ""


def _with_shared_hints(rows: list[Command]) -> list[Command]:
    """A doc says once that `widget web` starts a server. So does `widget web --port 80`, wherever it stands."""
    for hint in _SHARED_HINTS:
        known = {row.text for row in rows if hint in row.hints}
        for index, row in enumerate(rows if known else ()):
            if hint not in row.hints and _SERVER_OPTIONS.pattern.sub("", row.text[:500]) in known:
                rows[index] = replace(row, hints=(*row.hints, hint), suggested=False)
    return rows


def _with_their_folders(rows: list[Command], preparing: set[str]) -> list[Command]:
    """Suggests each `cd` or `mkdir` that a suggested command of the same section comes after."""
    needed_in = None
    for index in reversed(range(len(rows))):
        if rows[index].suggested:
            needed_in = rows[index].section
        elif rows[index].id in preparing and rows[index].section == needed_in:
            rows[index] = replace(rows[index], suggested=True)
    return rows

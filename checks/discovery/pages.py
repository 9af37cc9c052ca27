"""The document model: a page, whatever its format, with its passages, links and commands."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from checks.config import limits
from checks.discovery.candidates import Candidate
from checks.discovery.declared_docs import Doc
from checks.discovery.formats.reading import Documents
from checks.discovery.hints.hinting import Hinter
from checks.discovery.links import Link, links_in
from checks.discovery.passages import Passage
from checks.discovery.programs import Programs
from checks.discovery.rows import candidates_in, rows_of
from checks.model.commands import Command
from checks.model.machines import PLAIN_LINUX, Machine
from checks.model.plans import Reading
from checks.repository.trees import Tree, Unreadable
from checks.shell.split import unclosed_heredoc

_MOST_NOTICES = 10  # Of includes that were not followed, for one page.


@dataclass(frozen=True)
class Page:
    path: str  # With links followed.
    text: str
    passages: tuple[Passage, ...]
    commands: tuple[Command, ...]  # With hints, and not screened.
    notices: tuple[str, ...] = ()
    included: Mapping[str, str] = field(default_factory=dict)  # The text of each file that it includes.

    def cut_to(self, room: int) -> "Page":
        if len(self.commands) <= room:
            return self
        notice = _past_the_limit(self.path, self.commands[room].line)
        return replace(self, commands=self.commands[:room], notices=(*self.notices, notice))


class Pages:
    """Reads a page when it is first asked for. What a page holds doesn't depend on which others were read."""

    def __init__(self, tree: Tree, reading: Reading) -> None:
        self.tree = tree
        self.documents = Documents(tree)
        self.reading = reading
        self._read: dict[str, Page] = {}

    def read(self, path: str) -> Page:
        """Raises `Unreadable`, with a message that names the cause."""
        resolved = path if path in self._read else self.tree.resolve(path)
        if resolved is None:
            raise Unreadable(f"{path} was not read: this repository has no such file.")
        if resolved not in self._read:
            programs, room = Programs(self.reading.name), limits.PLAN_COMMANDS.value
            self._read[resolved] = read_page(self.documents, self.reading, Doc(resolved), programs, PLAIN_LINUX, room)
        return self._read[resolved]

    def links(self, path: str) -> tuple[Link, ...]:
        """The page's links to other docs of the repository, in order."""
        page = self.read(path)
        return tuple(links_in(page.path, page.text, page.passages, self.tree, self.reading.name))


def read_page(
    documents: Documents, reading: Reading, doc: Doc, programs: Programs, machine: Machine, room: int
) -> Page:
    """The page with its first `room` commands."""
    tree, document = documents.tree, documents.read(doc.path)
    passages, notices = document.passages, list(dict.fromkeys(document.notices))[:_MOST_NOTICES]
    candidates = list(islice(candidates_in(passages, programs), room + 1))
    if len(candidates) > room:
        notices.append(_past_the_limit(doc.path, candidates.pop().line))
    notices += _unclosed_heredocs(doc, candidates)
    commands = rows_of(doc, passages, candidates, Hinter(tree, reading, machine, passages), is_utf8=document.is_utf8)
    return Page(doc.path, document.text, tuple(passages), tuple(commands), tuple(notices), document.included)


def _past_the_limit(path: str, line: int) -> str:
    return (
        f"The commands from {path}:{line} to the end of that file were left out: "
        f"the plan is at its limit of {limits.PLAN_COMMANDS}."
    )


def _unclosed_heredocs(doc: Doc, candidates: list[Candidate]) -> Iterator[str]:
    for candidate in candidates:
        if operator := unclosed_heredoc(candidate.text):
            yield (
                f"{doc.path}:{candidate.line} opens a heredoc, `{operator}`, that never closes, so the rest of its "
                "block is part of that command. Put the closing word alone on a line, with no spaces round it."
            )

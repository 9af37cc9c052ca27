"""What the readers of all formats agree on: code, with the headings and the words around it."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

_DECLARING = re.compile("build|test|lint|check|quickstart|install|setup|usage")
_SKIP_COMMENT = re.compile(r"\s*countersign:\s*skip\b[\s:]*(.*)", re.IGNORECASE | re.DOTALL)
CODE_SPAN = re.compile(r"(?<![`\\])(`++)(?P<code>(?:[^`]++|(?!\1(?!`))`++)++)\1(?!`)")
CELL_BORDER = "\x1f"
_MARKUP = re.compile(
    r"!\[[^\]\[]*+\]\([^()]*+\)|(?<=\])(?:\([^()]*+\)|\[[^\]\[]*+\])|<[^<>]*+>|\{#[\w-]++\}|[*`\[\]]|\b_++|_++\b"
)


class Unparsable(Exception):
    """A doc that its parser could not read. The message finishes the sentence "FILE was not read:"."""


class Section(NamedTuple):
    number: int = 0
    headings: tuple[str, ...] = ()  # Outermost first, without the title.
    heading: str = ""  # The nearest one, which may be the title.

    @property
    def declares(self) -> bool:
        return any(_DECLARING.search(re.sub(r"[\s\-\u2010\u2011]", "", heading.lower())) for heading in self.headings)


class Outline:
    """Follows a doc's headings from top to bottom."""

    def __init__(self) -> None:
        self.section = Section()
        self._has_title = False
        self._open: list[tuple[int, str]] = []

    @property
    def level(self) -> int:
        return self._open[-1][0] if self._open else int(self._has_title)

    def enter(self, level: int, marked_up: str) -> None:
        heading = plain(marked_up)
        is_title = level == 1 and self.section.number == 0
        self._open = [(outer, text) for outer, text in self._open if outer < level]
        if is_title:
            self._has_title = bool(heading)
        else:
            self._open.append((level, heading))
        self.section = Section(self.section.number + 1, tuple(text for _, text in self._open), heading)


class Tab(NamedTuple):
    group: int  # The tabs of one group are alternatives. Unique within the page.
    title: str


class Item(NamedTuple):
    """A place in a list."""

    group: int  # Which list. Unique within the page.
    number: int  # From 1.
    is_numbered: bool


class Block(NamedTuple):
    """A fence, an indented or literal block, or a code directive."""

    text: str
    line: int  # Of the first line of `text`.
    label: str  # In lower case, without attributes.
    section: Section
    lead: str = ""  # The words that introduce it.
    skip_comment: str | None = None
    tabs: tuple[Tab, ...] = ()  # Those that hold it, outermost first.
    items: tuple[Item, ...] = ()  # Likewise.
    file: str = ""  # Where it stands, if the page includes it from another file.
    title: str = ""  # Its fence's title, or its caption.

    @property
    def end_line(self) -> int:
        return self.line + self.text.rstrip("\n").count("\n")


class Prose(NamedTuple):
    """A paragraph, a list item's text or a table row, still marked up. `CELL_BORDER` parts a row's cells."""

    text: str
    line: int
    kind: Literal["paragraph", "item", "row"]
    section: Section
    lead: str = ""  # What introduces its list, or its table's header row.
    skip_comment: str | None = None
    tabs: tuple[Tab, ...] = ()
    items: tuple[Item, ...] = ()
    file: str = ""

    @property
    def end_line(self) -> int:
        return self.line + self.text.count("\n")


Passage = Block | Prose


class SkipComment:
    """A `countersign: skip` comment waits for its block, through words that only introduce it."""

    def __init__(self) -> None:
        self.reason: str | None = None

    def notice(self, comment: str) -> None:
        if match := _SKIP_COMMENT.match(comment):
            self.reason = " ".join(match[1].split())

    def take(self) -> str | None:
        reason, self.reason = self.reason, None
        return reason

    def take_for(self, paragraph: str) -> str | None:
        holds_its_code = not paragraph.endswith(":") and any(
            " " in span["code"] for span in CODE_SPAN.finditer(paragraph)
        )
        return self.take() if holds_its_code else self.reason


@lru_cache(maxsize=4096)  # A heading or a lead is asked about for each command under it.
def plain(marked_up: str) -> str:
    """The words that a reader sees: no emphasis, tags, images or link targets."""
    return " ".join(_MARKUP.sub("", marked_up).split())

"""What the Markdown and reStructuredText readers agree on: code, with the headings and the words around it."""

import re
from dataclasses import dataclass

_DECLARING = re.compile("build|test|lint|check|quickstart|install|setup|usage")
_SKIP_COMMENT = re.compile(r"\s*countersign:\s*skip\b[\s:]*(.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Section:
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
        self._open: list[tuple[int, str]] = []

    def enter(self, level: int, heading: str) -> None:
        is_title = level == 1 and self.section.number == 0
        self._open = [(outer, text) for outer, text in self._open if outer < level]
        if not is_title:
            self._open.append((level, heading))
        self.section = Section(self.section.number + 1, tuple(text for _, text in self._open), heading)


@dataclass(frozen=True)
class Block:
    """A fence, an indented or literal block, or a code directive."""

    text: str
    line: int  # Of the first line of `text`.
    label: str  # In lower case, without attributes.
    section: Section
    lead: str = ""  # The words that introduce it.
    skip_comment: str | None = None


def skip_reason(comment: str) -> str | None:
    """The reason that a `countersign: skip` comment gives, or None for any other comment."""
    match = _SKIP_COMMENT.match(comment)
    return " ".join(match[1].split()) if match else None

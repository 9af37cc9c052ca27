"""What is known of the bytes in a pipe, a variable or a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from checks.shell.model import Expansion, Word

_MAX_TEXT = 2**16


class Content(NamedTuple):
    text: str | None = None  # None where it is only known at run time.
    downloaded: bool = False
    decoded: bool = False
    files: tuple[str, ...] = ()  # It is these files, passed on unchanged.
    copied: bool = False  # A file that `cp` or the like made of `files`, with nothing else written to it.

    @property
    def changed(self) -> "Content":
        """After a filter: its origin is all that is left."""
        return Content(None, self.downloaded, self.decoded) if self.downloaded or self.decoded else UNKNOWN


UNKNOWN = Content()
NOTHING = Content("")


@dataclass(slots=True)
class Computed(Expansion):
    """An expansion whose text isn't known, with what is known of it."""

    content: Content = UNKNOWN


def combined(contents: Iterable[Content]) -> Content:
    parts = [content for content in contents if content is not NOTHING]
    if len(parts) < 2:
        return parts[0] if parts else NOTHING
    known = all(part.text is not None for part in parts)
    text = "".join(part.text or "" for part in parts)
    return Content(
        text if known and len(text) <= _MAX_TEXT else None,
        any(part.downloaded for part in parts),
        any(part.decoded for part in parts),
        tuple(dict.fromkeys(file for part in parts for file in part.files)),
        all(part.copied for part in parts),
    )


def content_of(word: Word) -> Content:
    if word.is_literal:
        return Content(word.text)
    return combined(
        part.content if isinstance(part, Computed) else Content(part) if isinstance(part, str) else UNKNOWN
        for part in word.parts
    )


def as_text(word: Word) -> Content:
    """`word` as a program would print it, with unknown expansions as typed: a shell that reads it can't do less."""
    content = content_of(word)
    return Content(word.text, content.downloaded, content.decoded, content.files)


def unknown_word(text: str, content: Content = UNKNOWN) -> Word:
    return Word(text, (Computed(text, "other", content=content),), computed=True)

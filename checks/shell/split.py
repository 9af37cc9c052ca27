"""Shell text, cut into the complete commands that bash would read one at a time."""

import re
from typing import NamedTuple

from checks.shell.boundaries import Scan
from checks.shell.plain import is_plain_line

_BETWEEN = re.compile(r"(?:[ \t\n]++|#[^\n]*+)*+")


class Statement(NamedTuple):
    line: int  # Counted from 0.
    text: str


def split(text: str) -> list[Statement]:
    """A line that opens a quote or a block and never closes it stands alone, so it can't swallow the next."""
    statements = []
    position = line = counted = 0
    unclosed: set[int] = set()  # The ends of lines known to stand alone: scanning each to the end again is quadratic.
    while (start := _next_command(text, position)) < len(text):
        position = _line_end(text, start)
        if position in unclosed:
            position = _continued_line_end(text, start)
        elif not is_plain_line(text, start):
            scan = Scan(text, start).run()
            unclosed.update(_line_end(text, construct.start) for construct in scan.open)
            position = _continued_line_end(text, start) if scan.open else scan.position
        line, counted = line + text.count("\n", counted, start), start
        statements.append(Statement(line, _without_trailing_blanks(text[start:position])))
    return statements


def is_complete(text: str) -> bool:
    """False while bash would show its continuation prompt."""
    if "\n" not in text and is_plain_line(text):
        return True
    return Scan(text.removesuffix("\n") + "\n").run_to_end().is_complete


def unclosed_heredoc(command: str) -> str:
    """The operator, as in `<<EOF`, of a heredoc that takes the command's later lines and never closes."""
    spans = Scan(command).run_to_end().heredocs if "<<" in command else []
    return next((command[slice(*span.operator)] for span in spans if span.body[0] < span.body[1] == span.end), "")


def _next_command(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def _line_end(text: str, position: int) -> int:
    newline = text.find("\n", position)
    return len(text) if newline < 0 else newline


def _continued_line_end(text: str, position: int) -> int:
    end = _line_end(text, position)
    while end < len(text) and text[end - 1] == "\\":
        end = _line_end(text, end + 1)
    return end


def _without_trailing_blanks(command: str) -> str:
    """An escaped space stays: without it the backslash would continue the line."""
    stripped = command.rstrip(" \t\n")
    return command.rstrip("\n") if stripped.endswith("\\") else stripped

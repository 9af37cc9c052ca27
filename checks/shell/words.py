"""Quote removal and brace expansion: from a word as typed to the text that a program receives."""

import re
from collections.abc import Iterable

from checks.shell.model import Expansion, Word

_PLAIN = re.compile(r"[\w./=:,@%+~^-]*")
_UNQUOTED = re.compile(r"""\\(.)|'([^']*)'?|\$'((?:[^'\\]|\\.)*)'?|(\$?")|([{},*?[]|[^\\'"${},*?[]+|.)""", re.DOTALL)
_IN_QUOTES = re.compile(r"""\\([\\"$`\n])|(")|([^\\"]+|.)""", re.DOTALL)
_C_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U000[0-9a-fA-F]{5}|[0-7]{1,3}|.)", re.DOTALL)
_C_LETTERS = dict(zip("abeEfnrtv\\'\"", "\a\b\x1b\x1b\f\n\r\t\v\\'\"", strict=True)) | {"\n": ""}
_MAX_BRACE_WORDS = 64


class _Bare(str):
    """Text outside quotes, where braces and wildcards keep their meaning."""


Piece = str | Expansion


def read_words(typed: list[Piece], *, braces: bool = True) -> list[Word]:
    """The words that one typed word becomes. `typed` is its text, cut at its expansions."""
    if len(typed) == 1 and isinstance(typed[0], str) and _PLAIN.fullmatch(typed[0]):
        return [Word(typed[0])]
    pieces = _unquoted(typed)
    return [joined(alternative) for alternative in (_brace_expansions(pieces) if braces else [pieces])]


def joined(pieces: Iterable[Piece]) -> Word:
    parts: list[Piece] = []
    run: list[str] = []
    globs = False
    for piece in pieces:
        if isinstance(piece, str):
            run.append(piece)
            globs = globs or (isinstance(piece, _Bare) and piece in ("*", "?", "["))
        else:
            parts += ["".join(run), piece]
            run = []
    parts = [part for part in (*parts, "".join(run)) if part]
    text = "".join(part if isinstance(part, str) else part.text for part in parts)
    is_literal = all(isinstance(part, str) for part in parts)
    return Word(text, () if is_literal else tuple(parts), globs and (text.count("[") != len(text)))


def decode_escapes(text: str) -> str:
    """Backslash escapes, as `$'...'`, `printf` and `echo -e` read them."""
    return _C_ESCAPE.sub(_character, text)


def _character(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) > 1 else _C_LETTERS.get(code, escape[0])


def _unquoted(typed: list[Piece]) -> list[Piece]:
    pieces: list[Piece] = []
    in_quotes = False
    for piece in typed:
        if isinstance(piece, Expansion):
            piece.quoted = in_quotes
            pieces.append(piece)
            continue
        position = 0
        while token := (_IN_QUOTES if in_quotes else _UNQUOTED).match(piece, position):
            position, group = token.end(), token.lastindex or 0
            if group == (2 if in_quotes else 4):
                in_quotes = not in_quotes
            elif group == 1:
                pieces.append(token[1].strip("\n"))
            elif in_quotes or group == 2:
                pieces.append(token[group])
            else:
                pieces.append(decode_escapes(token[3]).partition("\0")[0] if group == 3 else _Bare(token[0]))
    return pieces


def _brace_expansions(pieces: list[Piece]) -> list[list[Piece]]:
    done: list[list[Piece]] = []
    pending = [pieces]
    while pending:
        pieces = pending.pop()
        marks = _first_brace_list(pieces) if len(done) + len(pending) < _MAX_BRACE_WORDS else []
        if not marks:
            done.append(pieces)
        for index in reversed(range(len(marks) - 1)):
            pending.append(pieces[: marks[0]] + pieces[marks[index] + 1 : marks[index + 1]] + pieces[marks[-1] + 1 :])
    return done


def _first_brace_list(pieces: list[Piece]) -> list[int]:
    """The places of the braces and commas of the first `{a,b}` to close."""
    opened: list[list[int]] = []
    for index, piece in enumerate(pieces):
        if not isinstance(piece, _Bare):
            continue
        if piece == "{":
            opened.append([index])
        elif piece == "," and opened:
            opened[-1].append(index)
        elif piece == "}" and opened and len(marks := opened.pop()) > 1:
            return [*marks, index]
    return []

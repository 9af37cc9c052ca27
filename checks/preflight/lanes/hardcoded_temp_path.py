"""An added call that creates a folder at a fixed place in the shared temporary folder."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from checks.preflight.files import ChangedFile
from checks.preflight.lane import Context, Lane, Problems

_FIXED = re.compile(r"(?:/var)?/tmp/")
_MESSAGE = "This creates a folder at a fixed temporary path, which other runs and users share. Derive it from TMPDIR."
_MAX_ARGUMENT_TOKENS = 200
_DOUBLE, _SINGLE = r'"(?:\\.|[^"\\\n])*+"?', r"'(?:\\.|[^'\\\n])*+'?"
_SLASH_COMMENTS = r"//[^\n]*|/\*.*?(?:\*/|\Z)"


@dataclass(frozen=True)
class _Language:
    calls: str
    comments: str
    strings: str

    def tokens(self, text: str) -> list[re.Match[str]]:
        """Just enough of a lexer to tell a call from a comment or a string, and to find its first argument."""
        kinds = {
            "comment": self.comments,
            "string": self.strings,
            "call": rf"\b(?:{self.calls})\s*\(",
            "open": r"[(\[{]",
            "close": r"[)\]}]",
            "comma": ",",
            "plus": r"\+",
        }
        pattern = "|".join(f"(?P<{kind}>{part})" for kind, part in kinds.items())
        return [token for token in re.finditer(pattern, text, re.DOTALL) if token.lastgroup != "comment"]


_JAVASCRIPT = _Language(
    "(?:mkdtemp|mkdir)(?:Sync)?", rf"{_SLASH_COMMENTS}|\\.", rf"{_DOUBLE}|{_SINGLE}|`(?:\\.|[^`\\])*+`"
)
_PYTHON = _Language(
    "mkdtemp|makedirs|mkdir",
    r"#[^\n]*",
    rf'"""(?:\\.|.)*?(?:"""|\Z)|' rf"'''(?:\\.|.)*?(?:'''|\Z)|{_DOUBLE}|{_SINGLE}",
)
_RUST = _Language("create_dir_all", _SLASH_COMMENTS, r"""r#"(?:.*?"#|.*)|"(?:\\.|[^"\\])*+"?|'\\?.\'""")
_LANGUAGES = {
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"), _JAVASCRIPT),
    ".py": _PYTHON,
    ".rs": _RUST,
}
_INTERPRETERS = {"node": _JAVASCRIPT, "python": _PYTHON, "python3": _PYTHON}


def check(file: ChangedFile, context: Context) -> Problems:
    language = _LANGUAGES.get(file.suffix) or (_INTERPRETERS.get(file.shebang[0]) if file.shebang else None)
    if file.is_shell:
        lines = _shell_calls(file)
    elif language:
        lines = _source_calls(file, language)
    else:
        return []
    return [(line, _MESSAGE) for line in lines if line]


def _shell_calls(file: ChangedFile) -> Iterator[int | None]:
    for call in file.script.calls("mkdir"):
        parents, operands, words = False, [], iter(call.args)
        for word in words:
            if not word.startswith("-"):
                operands.append(word)
            parents = parents or bool(re.fullmatch(r"--parents|-[a-zA-Z]*p\w*", word))
            if re.fullmatch(r"--mode|-[a-zA-Z]*m", word):
                next(words, None)
        if parents and operands and _FIXED.match(operands[0]):
            yield file.first_added(*call.lines)


def _source_calls(file: ChangedFile, language: _Language) -> Iterator[int | None]:
    tokens, line, counted = language.tokens(file.text), 1, 0
    for index, call in enumerate(tokens):
        if call.lastgroup != "call":
            continue
        line, counted = line + file.text.count("\n", counted, call.start()), call.start()
        literal, end = _first_argument(tokens[index + 1 : index + _MAX_ARGUMENT_TOKENS])
        if literal and "TMPDIR" not in file.text[call.end() : end]:
            yield file.first_added(line, line + file.text.count("\n", call.start(), literal.start()))


def _first_argument(tokens: list[re.Match[str]]) -> tuple[re.Match[str] | None, int]:
    """The fixed path in it, if any, and where it ends. A literal that is appended to something starts no path."""
    depth, literal, previous = 0, None, None
    for token in tokens:
        kind = token.lastgroup
        if depth == 0 and kind in ("close", "comma"):
            return literal, token.start()
        depth += (kind in ("open", "call")) - (kind == "close")
        if kind == "string" and previous != "plus" and _FIXED.match(token[0].removeprefix("r#").lstrip("\"'`")):
            literal = literal or token
        previous = kind
    return None, 0


LANE = Lane(
    "hardcoded-temp-path",
    "Temporary folders must not have a fixed path.",
    check,
    wants=lambda file: b"/tmp/" in file.content,  # nosec B108
)

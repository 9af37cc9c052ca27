"""Where bash ends a command, a quote or a heredoc.

tree-sitter-bash can't be asked this: it joins lines, loses its place in heredocs, and reports unfinished text and
wrong text alike. This linear pass finds only those boundaries, and leaves the grammar to the parser.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_TOKEN = re.compile(
    r"(?P<newline>\n)|(?P<blank>[ \t]+)|(?P<escape>\\.?)|(?P<heredoc><<(?!<)-?)"
    r"|(?P<nested>\$?\(\(|[$<>]\(|\$\{|\")|(?P<quote>\$'|['`])|(?P<redirect><<<|<>|&>>?|[<>][>&|]?)"
    r"|(?P<operator>;;&?|;&|&&|\|[|&]?|[;&])|(?P<open>\((?:[ \t]*\))?)|(?P<close>\))"
    r"|(?P<word>\$[$#]?|[^ \t\n\\$'\"`<>;&|()]+)",
    re.DOTALL,
)
# What matters inside the constructs that hold no commands of their own.
_INSIDE = {
    '"': re.compile(r'\\.|\$\$|\$\(\(?|\$\{|["`]', re.DOTALL),
    "${": re.compile(r"""\\.|\$\(\(?|\$\{|["'`};&|]""", re.DOTALL),
    "((": re.compile(r"""\\.|\$\((?!\()|\$\{|["'`()]""", re.DOTALL),
    "<<": re.compile(r"\\.|\$\$|\$\(\(?|\$\{|`", re.DOTALL),
}
_QUOTED = {
    "'": re.compile(r"[^']*+'"),
    "$'": re.compile(r"(?:[^'\\]|\\.)*+'", re.DOTALL),
    "`": re.compile(r"(?:[^`\\]|\\.)*+`", re.DOTALL),
}
_DELIMITER = re.compile(r"""[ \t]*((?:[^\s'"\\<>;&|()]|\\.|'[^'\n]*'|"[^"\n]*")++)(?!>+[ \t]*(?:\n|\Z)|>>)""")
_NAME_THEN_DO = re.compile(r"[ \t]+\w+(?=[ \t]+do\s)")  # `for name do` needs no `;`.
_ONLY_TEXT = re.compile(r"\$\{\w[^(]{0,200}")  # `${name:-<(a; b)}` holds commands, as does `${ a; }` from bash 5.3.
_CLOSERS = {"if": "fi", "case": "esac", "{": "}", "[[": "]]"} | dict.fromkeys(
    ("for", "select", "while", "until"), "done"
)
_BEFORE_COMMAND = frozenset(("if", "then", "elif", "else", "while", "until", "do", "{", "!", "time", "coproc"))
_WORD_BORDER = frozenset(("", " ", "\t", "\n", ";", "&", "|", "(", ")", "<", ">"))


class HeredocSpan(NamedTuple):
    operator: tuple[int, int]  # From `<<` to the end of the delimiter.
    body: tuple[int, int]
    end: int  # After the closing delimiter.
    expands: bool
    strips_tabs: bool


@dataclass(eq=False, repr=False)
class _Open:
    kind: str
    start: int
    state: str = ""  # In a `case`: "subject", "pattern" or "body".


_OUTSIDE = _Open("", 0)


@dataclass(eq=False, repr=False)
class Scan:
    """One complete command from `position`, or with `run_to_end` all of them."""

    text: str
    position: int = 0
    open: list[_Open] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)  # Where a newline ends a command: just after its last word.
    starts: list[int] = field(default_factory=list)  # Each word that stands where a command's name would.
    read_writes: list[int] = field(default_factory=list)  # Each `<>`.
    literals: list[int] = field(default_factory=list)  # Each `$` that ends a word, and operator inside `${...}`.
    joins: list[int] = field(default_factory=list)  # Each backslash and newline outside quotes.
    backticks: list[tuple[int, int]] = field(default_factory=list)
    substitutions: list[tuple[int, int]] = field(default_factory=list)  # Each `$(...)`.
    heredocs: list[HeredocSpan] = field(default_factory=list)
    depth: int = 0  # The deepest nesting.
    pipes: int = 0  # In the longest pipeline.
    continues: bool = False  # The text ended after an operator or a backslash, or inside a heredoc.
    _awaited: list[re.Match[str]] = field(default_factory=list)
    _at_command: bool = True
    _names_function: bool = False
    _word_end: int | None = None
    _pipes: int = 0

    @property
    def is_complete(self) -> bool:
        return not (self.open or self.continues or self._awaited)

    @property
    def _innermost(self) -> _Open:
        return self.open[-1] if self.open else _OUTSIDE

    def run(self) -> "Scan":
        """Stops at the newline that ends the command, or at the end of the text."""
        while self.position < len(self.text):
            if self.open and self.open[-1].kind in _INSIDE:
                self._inside(self.open[-1].kind)
                continue
            token = _TOKEN.match(self.text, self.position)
            assert token  # Every character starts some token.
            self.position = token.end()
            if token.lastgroup == "blank":
                continue
            if token.lastgroup == "newline" and self._newline():
                self.position -= self.text[self.position - 1] == "\n"
                break
            self._token(token)
        return self

    def run_to_end(self) -> "Scan":
        while self.run().position < len(self.text):
            self.position += 1
        return self

    def run_as_heredoc(self) -> "Scan":
        self._push("<<", 0)
        return self.run()

    def _token(self, token: re.Match[str]) -> None:
        match token.lastgroup:
            case "word":
                self._word(token[0], token.start())
            case "escape" if token[0] == "\\\n" or token[0] == "\\":
                self.joins.append(token.start())
                self.continues = self.continues or self.position == len(self.text)
            case "escape" | "redirect":
                self.read_writes += [token.start()] * (token[0] == "<>")
                self._argument()
            case "nested" | "quote":
                self._enter(token[0], token.start())
            case "heredoc":
                self._heredoc(token)
            case "operator":
                self._operator(token[0])
            case "open" | "close":
                self._parenthesis(token[0], token.start())

    def _argument(self) -> None:
        self._at_command, self._word_end, self.continues = False, self.position, False

    def _expect_command(self, *, continues: bool = False) -> None:
        self._at_command, self._word_end, self.continues = True, None, continues

    def _push(self, kind: str, start: int, state: str = "") -> None:
        self.open.append(_Open(kind, start, state))
        self.depth = max(self.depth, len(self.open))

    def _word(self, word: str, start: int) -> None:
        before = self.text[start - 1 : start]
        starts = before in _WORD_BORDER and not (self._word_end == start and before not in "<>")
        if starts and before == "\n" and self.joins and self.joins[-1] == start - 2:
            starts = self._word_end != start - 2
        if starts and word[0] == "#":
            newline = self.text.find("\n", start)
            self.position = len(self.text) if newline < 0 else newline
            return
        at_command, names_function, self._names_function = self._at_command, self._names_function, False
        self.starts += [start] * at_command
        if word == "$" and self.text[self.position : self.position + 1] in _WORD_BORDER:
            self.literals.append(start)
        self._argument()
        if names_function:
            self._expect_command(continues=True)
        elif starts and self.text[self.position : self.position + 1] in _WORD_BORDER:
            self._keyword(word, start, at_command)

    def _keyword(self, word: str, start: int, at_command: bool) -> None:
        top = self._innermost
        if top.state == "subject":
            if word == "in":
                top.state = "pattern"
        elif word == _CLOSERS.get(top.kind) and (at_command or top.kind == "[[" or top.state == "pattern"):
            self.open.pop()
            self._at_command = True  # Another closer may follow at once, as in `fi }`.
        elif at_command and top.kind not in ("[[", "=(") and top.state != "pattern":
            if word in _CLOSERS:
                self._push(word, start, "subject" if word == "case" else "")
            if word in _BEFORE_COMMAND:
                self._expect_command()
            self._names_function = word == "function"
            if word in ("for", "select") and (name := _NAME_THEN_DO.match(self.text, self.position)):
                self.position = name.end()
                self.ends.append(self.position)
                self._expect_command()
        elif word == "-p" and self.text.endswith("time ", 0, start):
            self._expect_command()

    def _operator(self, operator: str) -> None:
        if operator.startswith((";;", ";&")) and self.open and self.open[-1].kind == "case":
            self.open[-1].state = "pattern"
        self._pipes = self._pipes + 1 if operator in ("|", "|&") else 0
        self.pipes = max(self.pipes, self._pipes)
        self._expect_command(continues=operator in ("&&", "||", "|", "|&"))

    def _parenthesis(self, token: str, start: int) -> None:
        top = self._innermost
        in_word = self.text[start - 1 : start] in ("=", "@", "?", "*", "+", "!")
        if token == "(":
            if in_word or top.state != "pattern":
                self._push("=(" if in_word or top.kind in ("[[", "=(") else "(", start)
                self._expect_command()
        elif token != ")":
            self._expect_command(continues=not in_word and self._defines_function(start))
        elif top.state == "pattern":
            top.state = "body"
            self._expect_command()
        elif top.kind in ("(", "=(", "$("):
            self.open.pop()
            self._argument()
            self._at_command = top.kind == "("
            if top.kind == "$(":
                self.substitutions.append((top.start, self.position))

    def _defines_function(self, parenthesis: int) -> bool:
        """`name()` waits for a body only where one can follow: `main()` in a line of Python swallows nothing."""
        return bool(re.compile(r"\s*(?:[{(]|\Z)").match(self.text, self.position)) and parenthesis > 0

    def _enter(self, token: str, start: int) -> None:
        if token in _QUOTED:
            closed = _QUOTED[token].match(self.text, self.position)
            self.position = closed.end() if closed else len(self.text)
            if not closed:
                self._push(token, start)
            elif token == "`":
                self.backticks.append((start, self.position))
            self._argument()
        elif token.endswith("(("):
            self._push("((", start)
            self._push("((", start)
        elif token.endswith("("):
            self._push("$(", start)
            self._expect_command()
        else:
            self._push(token, start)

    def _inside(self, kind: str) -> None:
        found = _INSIDE[kind].search(self.text, self.position)
        self.position = found.end() if found else len(self.text)
        if not found or found[0][0] == "\\" or found[0] == "$$":
            return
        if found[0] in ("}", ")") or found[0] == kind == '"':
            self.open.pop()
            self._argument()
        elif found[0] in (";", "&", "|"):
            if _ONLY_TEXT.fullmatch(self.text, self.open[-1].start, found.start()):
                self.literals.append(found.start())
        elif found[0] == "(":
            self._push("((", found.start())
        elif found[0] != "'" or len(self.open) < 2 or self.open[-2].kind not in ('"', "<<"):
            self._enter(found[0], found.start())

    def _heredoc(self, token: re.Match[str]) -> None:
        if delimiter := _DELIMITER.match(self.text, self.position):
            self._awaited.append(delimiter)
            self.position = delimiter.end()
        self._argument()

    def _newline(self) -> bool:
        """Whether it ends the whole command."""
        top = self._innermost
        in_list = top.kind in ("[[", "=(") or top.state in ("subject", "pattern")
        if self._word_end is not None and not in_list:
            self.ends.append(self._word_end)
            self._pipes = 0
        self._expect_command(continues=self.continues)
        awaited, self._awaited = self._awaited, []
        for delimiter in awaited:
            self._read_body(delimiter)
        return not self.open and not self.continues

    def _read_body(self, delimiter: re.Match[str]) -> None:
        strips_tabs = self.text[delimiter.start() - 1] == "-"
        name = re.sub(r"""\\(.)|'([^']*)'|"([^"]*)\"""", lambda quoted: quoted[quoted.lastindex or 0], delimiter[1])
        indent = "\t*" if strips_tabs else ""
        closing = r"(?=\)|$)" if any(construct.kind == "$(" for construct in self.open) else "$"
        found = re.compile(f"^{indent}{re.escape(name)}{closing}", re.MULTILINE).search(self.text, self.position)
        body_end, end = found.span() if found else (len(self.text), len(self.text))
        operator = (delimiter.start() - 2 - strips_tabs, delimiter.end())
        self.heredocs.append(HeredocSpan(operator, (self.position, body_end), end, name == delimiter[1], strips_tabs))
        self.position = end + self.text.startswith("\n", end)
        self.continues = self.continues or not found

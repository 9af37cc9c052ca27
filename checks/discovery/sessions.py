"""Blocks that show a terminal session: the commands stand after prompts, and the other lines are output."""

import re
from itertools import takewhile

from checks.discovery.programs import is_well_known
from checks.shell.boundaries import Scan
from checks.shell.split import Statement, is_complete, split

_PROMPT = re.compile(
    r"""[ \t]*+(?:\([\w.@+ -]++\)[ ]?)*+            # (venv)
    (?: \[?[\w.-]++@[\w.-]++(?:[: ][^$#%\n]{0,120}?)?\]?[ ]?[$#%]   # user@host:~/widget$
      | [\w.-]++@[\w.-]++[ ][~/][\w./-]*+(?:[ ]\([\w./|-]++\))?>   # fish: user@host ~/widget (main)>
      | (?:~|/|[\w.-]++:)[\w./~-]*+[ ]?\$           # ~/widget $
      | [\w.-]++:[\w.~-]++[ ][\w.-]++\$             # host:widget user$
      | [a-z][\w.-]*+[ ][\w./~-]++\$(?=[ ]\S)       # user widget$
      | [\w./~-]++[ ](?:git:)?\([\w./-]++\)[ ]?\$   # widget (main) $
      | \u2514\u2500++[$#]                          # The second line of a boxed prompt.
      | ~[\w./-]*+(?:[ ]\([\w./-]++\))?[ ][$%\u276f]   # ~/widget (main) %
      | [\w.-]++\$ | \[[\w./~: -]++\][ ]?\$         # bash-5.2$, [nix-shell:~]$
      | \u279c[ ]++(?:\S++[ ]git:\([^()\n]*+\)(?:[ ]\u2717)?|~\S*+)   # oh-my-zsh, with its folder and branch
      | \u279c(?![ ]++(?:\w++:|press[ ]))           # Vite starts its output with this arrow.
      | \$>? | [%\u276f\u03bb\u203a\u25b6]
    )(?:[ \t\u00a0]++|$)""",
    re.VERBOSE,
)
ARROW_PROMPT = re.compile(r"[ \t]*+>[ \t]++")
_CONTINUATION = re.compile(r">(?: |$)|\$ ")
# How many lines one command may span. Looking is quadratic, so after a command that never closes, the reach shrinks.
_REACH, _SHORT_REACH = 1000, 30
_QUOTES = ("'", '"', "$'", "`")


def prompt_of(text: str) -> re.Pattern[str] | None:
    """The block's prompt. What only looks like one, in a heredoc or in quotes, doesn't count."""
    if _PROMPT.match(text):
        return _PROMPT
    lines = text.split("\n")
    prompted = {number for number, line in enumerate(lines) if _PROMPT.match(line)}
    return _PROMPT if prompted and any(statement.line in prompted for statement in split(text)) else None


def without_prompt(line: str) -> str:
    prompt = _PROMPT.match(line)
    return line[prompt.end() :] if prompt else line


def typed_in(text: str, prompt: re.Pattern[str]) -> list[Statement]:
    lines = text.split("\n")
    statements: list[Statement] = []
    number, reach = 0, _REACH
    while number < len(lines):
        length = 1
        if match := prompt.match(lines[number]):
            first = _without_folder(match)
            below = lines[number + 1 : number + reach]
            typed = _continued(first, below) or _as_a_terminal_shows_it(first, below)
            if typed is None:
                typed, reach = first, _SHORT_REACH
            statements += [Statement(number + statement.line, statement.text) for statement in split(typed)]
            length += typed.count("\n")
        number += length
    return statements


def _without_folder(prompt: re.Match[str]) -> str:
    """Outside a repository, only two spaces part oh-my-zsh's arrow from the folder's name."""
    typed = prompt.string[prompt.end() :]
    folder, _, rest = typed.partition(" ")
    is_a_folder = not is_well_known(folder) and is_well_known(rest.partition(" ")[0])
    return rest if prompt[0].endswith("\u279c  ") and is_a_folder else typed


def _continued(typed: str, below: list[str]) -> str | None:
    """`typed` with the lines that complete it, or None where none do."""
    for line in below:
        if is_complete(typed):
            return typed
        if (prompt := _CONTINUATION.match(line)) and not _ends_in_literal_text(typed):
            line = line[prompt.end() :]
        typed += "\n" + line
    return typed if is_complete(typed) else None


def _as_a_terminal_shows_it(typed: str, below: list[str]) -> str | None:
    """A heredoc that closes only as `> EOF` was copied from a terminal, with a prompt on each line."""
    return _continued(typed, [line[2:] for line in takewhile(lambda line: line.startswith(">"), below)])


def _ends_in_literal_text(typed: str) -> bool:
    scan = Scan(typed + "\n").run_to_end()
    in_heredoc = any(heredoc.body[1] == len(scan.text) for heredoc in scan.heredocs)
    return in_heredoc or any(construct.kind in _QUOTES for construct in scan.open[-1:])

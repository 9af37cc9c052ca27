"""Text that stands where a command would, and is something else."""

import re
from typing import Literal

from checks.discovery.programs import command_words

Lookalike = Literal["source", "output", "aside"]


def any_of(*patterns: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), flags)


# Each pattern is matched at the start of a statement. Source and output carry on below; an aside is one line.
_ASIDES = any_of(
    r"(?i:or|and|then|else|and/or)\b[ ,:.]*(?:$|[a-z]+ )|\(or\b|\.\.\.|\u2026|//|/\*|::|;|REM |-{2,}(?: |$)",
    r"/[a-z][\w:-]*(?:\s|$)",  # A slash command of a chat program.
    r"(?:Get|Set|New|Remove|Invoke|Install|Import|Add|Start|Stop|Write|Copy|Move|Expand|Test|Select|Update)-[A-Z]",
    r"PS\b[^>\n]*>|[A-Za-z]:[\\>]|\$(?i:env):|(?:iwr|irm|iex|setx|xcopy|robocopy)\b(?! -S)(?= \S)|@echo\b|@?powershell\b",
    r"(?i:set) \"?\w+=|(?:& +)?[\w.%-]+\\[\w.][\w.-]+(?:\\|\.(?:exe|bat|cmd|ps1)\b|\s|$)|\.\\|\S+\.(?:bat|cmd|ps1)(?:\s|$)",
    r"(?:copy|del|cd|dir|type|call|md) +(?:/\w +)*[\w.:%]+\\\w|.*[ |]`$|.* \^$",
)
_SOURCE = any_of(
    r"(?:import|package|using|namespace) [\w.{*\"(]+(?:;|,|$| as | from | \w+,| \w+ \})|from [\w.]+ import |#include\b",
    r"(?:const|var|let(?: mut)?|val) [\w{\[][^=\n]* = |(?:def|class|fn|func|pub|public|private|async|impl|struct) \w+.*[:{(]",
    r"require[ (]['\"]|gem ['\"]|(?:compile|implementation|testImplementation) +(?:group:|['\"(])|use [\w\\]+(?:::|;)",
    r"[$\w.\[\]\"'-]+ +[:+?]?= ",  # name = value
    r"[\w.$:>-]+\((?!\s*\))|[\w$]+(?:\.\w+)+\(|[\w.]+\(\);?$",  # call(argument)
    r"\{\s*[\"'][^\"'\n]*[\"']\s*:|\{\s*\w+: |[{\[]\s*$|[}\])]|\[\s*[{\"][^\n]*[,:]\s|\[\s*\{|[\"'][^\"'\n]*[\"']\s*[:,]",
    r"\[\[?[\w.\"' :/@-]*[\w\"]\]\]?$|<[?!/]|<[\w:.-]+(?: [\w:-]+=[^>]*)?/?>(?:$|.*</)|@\w+|>>> |In \[\d+\]",
    r"[\w.-]+ (?:\"[^\"\n]*\" )*\{$(?<!\) \{)",  # A block of nginx, HCL or Gradle.
    r"(?:FROM|RUN|COPY|WORKDIR|ENTRYPOINT|SELECT|INSERT|CREATE|ALTER|GRANT|GET|POST|PUT|PATCH|DELETE) ",
    r"[a-z][\w-]*(?:\.[\w-]+)+=",
)
_OUTPUT = any_of(
    r"[\w.()/-]*[\w)]:(?:\s|$)|[\w./-]+:\d+[: ]",  # key: value, or file:line:
    r"[-*+=|](?:\s|$)|[-=*+_~]{2,}|[-=]+>|-+\w|\|[-_]|`-|\+-|[<>] [A-Z][\w-]*[:/]|> \S+@\d",
    r"[\u2190-\u2bff\u2022\u00b7\U0001f000-\U0001faff\u3000-\u9fff\uac00-\ud7af]",  # Arrows, boxes, ticks, emoji, CJK.
    r"v?\d[\d.,:%/T-]*(?:[a-zA-Z]{0,2}(?:\s|$)|\))|\[[\w:. /%+-]*[\w%+]\](?:\s|:|$)|[dl-][rwx-]{9}|\w+://\S+$",
    r"(?:not )?ok\s+(?:\d|\S+\s+[\d(])|total \d|(?:real|user|sys)\s+\d|(?:added|removed|found|collected|running|audited) \d+ ",
    r"test \S+ \.\.\. |test result:|npm (?:ERR|WARN|notice)|up to date|\S+\.(?:py|t) [.FEsx]{2,}(?:\s|$)|\S+ (?:PASSED|FAILED)\b|[\w-]+ v?\d+\.\d+\.\d+(?: \(|$)",
    r"[\w.-]+/[\w.-]+ (?:created|configured|unchanged|deleted)$|(?:git|cmake|go|gcc|clang|ffmpeg|openjdk) version \"?(?:go|v)?\d|[\w.-]+/(?:\s+#.*)?$",
    r"(?!R |Rscript |Xvfb |MSBuild )[A-Z][A-Za-z']*+[,.!:]*+(?:$|\s++(?!--?[a-zA-Z]))",  # A sentence, or a table's header.
)
_SHELL_ANYWAY = re.compile(r"(?:function [\w:.-]+|coproc|time) \{|\[\[? ")
_QUOTED_OR_COMMENT = re.compile(r"""'[^']*+'|"[^"]*+"|\s#.*""", re.DOTALL)
_SMALL_WORDS = re.compile(
    r"(?<!\S)(?:the|an|is|are|was|be|been|has|have|will|can|should|of|to|your|you|this|that|it|with|not|sure|and|for|on)(?!\S)"
)


def lookalike(statement: str) -> Lookalike | None:
    if _SHELL_ANYWAY.match(statement):
        return None
    first_line = statement.partition("\n")[0][:300]
    if _ASIDES.match(first_line):
        return "aside"
    if _SOURCE.match(statement[:300] if first_line in ("{", "[") else first_line) and not _is_group(statement):
        return "source"
    return "output" if _OUTPUT.match(first_line) else None


def _is_group(statement: str) -> bool:
    return bool(re.match(r"\{\n\s*[\w./-]+[ \n]", statement))


def reads_as_a_sentence(statement: str) -> bool:
    """As in "make sure that it is running", or a line of help with its description in a second column."""
    bare = _QUOTED_OR_COMMENT.sub("", statement.partition("\n")[0])
    words = command_words(bare)
    if not words or words[0] in ("echo", "printf", "for"):
        return False
    if re.search(r"\S {2,}(?:- )?[A-Z][a-z]+ [a-z]+", bare):
        return True
    return not re.search(r" --?\w|[|&$]", bare) and len(_SMALL_WORDS.findall(bare)) >= 2

"""Text that stands where a command would, and is something else."""

import re
from typing import Literal

from checks.discovery.programs import command_words
from checks.text.rules import Rules, names

Lookalike = Literal["source", "output", "aside"]

# Each is matched at the start of a statement. Source and output carry on below it; an aside is one line.
_ASIDES = Rules(r"""
    (?i:or|and|then|else|and/or)\b[ ,:.]*(?:$|[a-z]+ )|\(or\b  # or
    \.\.\.|\u2026|//|/\*|::|;|REM\b|-{2,}(?: |$)  # A gap, or another language's comment.
    /[a-z][\w:.-]*+(?<!\.sh)(?:\s|$)  # /plugin install, typed into a chat program.
    # PowerShell and cmd:
    (?:Get|Set|New|Remove|Invoke|Install|Import|Add|Start|Stop|Write|Copy|Move|Expand|Test|Select|Update)-[A-Z]
    PS\b[^>]*>|[A-Za-z]:[\\>]|\$(?i:env):|@echo\b|@?powershell\b|(?:iwr|irm|setx|xcopy|robocopy) \S|iex [(\"]
    (?i:set) "?\w+=
    (?:& +)?[\w.%-]+\\(?:Scripts\\|[\w.-]+\\\w\w|[\w-]+\.\w+)|\.\\  # venv\Scripts\activate
    \S+\.(?:bat|cmd|ps1)(?:\s|$)
    (?:copy|del|cd|dir|type|call|md) +(?:/\w +)*[\w.:%]+\\\w
    [^`]*[ |]`$|.* \^$  # Their ways to continue a line.
""")
_SOURCE = Rules(r"""
    (?:import|package|using|namespace) [\w.{*"(]+(?:;|,|$| as | from | \w+,| \w+ \})|from [\w.]+ import\b
    (?:const|var|let(?: mut)?|val) [\w{\[][^=]* =[ ]
    (?:def|class|fn|func|pub|public|private|async|impl|struct) \w+.*[:{(]
    export (?:default|const|function|class|interface|type|async|\{)[ ]|source ['"]https?:|set [a-z]\w+(?: |$)
    require[ (]['"]|gem ['"]|use [\w\\]+(?:::|;)
    (?:compile|implementation|testImplementation) +(?:group:|['"(])
    [$\w.\[\]"'-]+ +[:+?]?=[ ]  # name = value
    [a-z][\w-]*(?:\.[\w-]+)+=  # server.port=80
    [\w.:-]+\((?!\s*\))|[\w$]+(?:\.\w+)+\(|[\w.]+\(\);?$  # call(argument)
    (?!function )\w+ [\w.]+\([^()]*\)[;:]?$  # await start()
    \{\s*(?:"[^"]*"|'[^']*'|\w+)\s*:\s|\{"[^"]*":|[{\[]\s*$|\[\s*\{|\[\s*".*",|[}\])]  # JSON
    (?:"[^"]*"|'[^']*')\s*[:,]
    \[\[?[\w."' :/@-]*[\w"]\]\]?$  # [section]
    <[?!/]|<[\w:.-]+(?: [\w:-]+=[^>]*)?/?>(?:$|.*</)  # XML
    @\w+|>>>[ ]|In \[\d+\]
    [\w.-]+ (?:"[^"]*" )*\{$  # A block of nginx, HCL or Gradle.
    (?:FROM|RUN|COPY|WORKDIR|ENTRYPOINT|SELECT|INSERT|CREATE|ALTER|GRANT|GET|POST|PUT|PATCH|DELETE)[ ]
""")
_OUTPUT = Rules(r"""
    [\w.()/-]*[\w)]:(?:\s|$)|\$?[\w./-]+:\d+[: ]  # key: value, or file:line:
    [-*+=|](?:\s|$)|[-=*+_~]{2,}|[-=]+>|-+\w|\|[-_]|`-|\+-  # Bullets, rules, options and trees.
    HTTP/\d|[<>] [A-Z][\w-]*[:/]|> \S+@\d|nox >[ ]  # The chatter of curl, npm and nox.
    v?\d[\d.,:%/T-]*(?:(?:[mµn]?s|[kKMG]i?B?|B|x)?(?:\s|$)|\))  # A number, a version or a time.
    [\w()\[\]:-]{3,}(?:=[#>]|>)(?: |$)|\([\w:.-]+\) \w  # The prompt of another program: mysql>, (gdb)
    \[-{1,2}\w|\[\d+,|\d+ ?\|[ ]  # The rest of a synopsis, or a numbered listing.
    (?:python|node|go|java|ruby|php|npm|cmake|gcc|docker) (?:[<>~]?= ?)?v?\d[\d.x]*\+?$  # A requirement.
    \[(?!sudo\])[\w:./%+-][\w:. /%+-]*\](?:\s|:|$)  # [INFO]
    "[^"$/]* [^"$/]*"$  # A quoted phrase.
    [dl-][rwx-]{9}|total \d|(?:real|user|sys)\s+\d|\w+://\S+$|[\w.-]+/(?:\s+#.*)?$
    [\w./<>~-]*/[\w.<>-]+\.(?:json|ya?ml|toml|xml|md|txt)$  # The path of a data file.
    (?:not )?ok\s+(?:\d|\S+\s+[\d(])|test \S+ \.\.\.[ ]|test result:|\S+ (?:PASSED|FAILED)\b
    \S+\.(?:py|t) [.FEsx]{2,}(?:\s|$)
    (?:added|removed|found|collected|running|audited) \d+[ ]|npm (?:ERR|WARN|notice)|up to date
    [\w.-]+/[\w.-]+ (?:created|configured|unchanged|deleted)$
    [\w-]+ v?\d+\.\d+\.\d+(?: \(|$)|(?:git|cmake|go|gcc|clang|ffmpeg|openjdk) version "?(?:go|v)?\d
    (?!R |Rscript |Xvfb |MSBuild )[A-Z][A-Za-z']*+[,.!:]*+(?:$|\s++(?!--?[a-zA-Z]))  # A sentence or a table's header.
""")
_SHELL_ANYWAY = re.compile(r"(?:function [\w:.-]+|coproc|time) \{|\[\[? |\{\n\s*[\w./-]+[ \n]")
_QUOTED_OR_COMMENT = re.compile(r"""'[^']*+'|"[^"]*+"|\s#.*""")
_SMALL_WORDS = names("the an is are was be been has have will can should of to your you this that it with not sure and")
# Arrows, boxes and ticks; Chinese, Japanese and Korean; emoji. Letters that pass for Latin ones are left to the screen.
_STARTS_NO_COMMAND = (("\u2022", "\u2022"), ("\u2190", "\u2bff"), ("\u3001", "\ud7a3"), ("\U0001f000", "\U0001faff"))


def lookalike(statement: str) -> Lookalike | None:
    if _SHELL_ANYWAY.match(statement):
        return None
    first_line = statement[:300].partition("\n")[0]
    if _ASIDES.start(first_line):
        return "aside"
    if _SOURCE.start(first_line):
        return "source"
    is_a_symbol = any(low <= first_line[:1] <= high for low, high in _STARTS_NO_COMMAND)
    return "output" if is_a_symbol or _OUTPUT.start(first_line) else None


def reads_as_a_sentence(statement: str) -> bool:
    """As in "make sure that it is running", or a line of help with its description in a second column."""
    bare = _QUOTED_OR_COMMENT.sub("", statement[:1000].partition("\n")[0])
    words = command_words(bare)
    if not words or words[0] in ("echo", "printf", "for"):
        return False
    if "  " in bare and re.search(r"\S {2,}(?:- )?[A-Z][a-z]+ [a-z]+", bare):
        return True
    return sum(word in _SMALL_WORDS for word in words) >= 2 and not re.search(r" --?\w|[|&$]", bare)

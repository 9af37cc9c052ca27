"""Text that a reader is meant to replace."""

import re

from checks.discovery.invocations import ANGLED
from checks.discovery.lookalikes import any_of

_QUOTED = r"""'[^']*+'|"(?:[^"\\]|\\.)*+\""""
_COMMENT = re.compile(rf"({_QUOTED})|(?<!\S)#.*")
_HEREDOC_BODY = re.compile(r"(<<-?\s*['\"]?\w+['\"]?.*)\n[\s\S]*")
_MARKUP = re.compile(r"</\w+>|/>|<[\w.+-]+@[\w.-]+>|\b[A-Z]\w*<[A-Z]\w*>|\(\?P?<|\\<")
_NOUN = (
    "name|id|key|token|secret|password|path|file|filename|dir|directory|folder|url|uri|host|hostname|port|user|username|version"
    "|tag|branch|command|cmd|args?|arguments?|options?|flags?|project|package|module|target|region|bucket|value|number|pattern"
    "|repo|owner|org|email|input|output|query|image|namespace|address|domain|source|dest|destination|subcommand|params?"
)
_ANYWHERE = any_of(
    r"(?i:path[/_-]to[/_-]|/path/(?:of|for|where)\b|\bsome/(?:path|dir|file|where)|/(?:your|my)/\w)",
    r"(?i:(?<![a-z])your[_-]?[a-z]{2,}|[_-]here\b|\b(?:change|replace)[_-]?(?:me|this|with)\b|\binsert[_-]your)|\b[Yy]our [a-zA-Z]+ ?(?i:key|token|name|id)",
    r"(?<![a-zA-Z])(?<!\w\.)(?:x{3,}|(?<!X)X{3,5})(?![a-zA-Z])|\bv?(?i:x\.y(?:\.z)?|x\.x\.x)\b|\bv?\d+\.[xX]\.[xXyY]\b|\bYYYY-?MM",
    r"[\w][_-](?:\.\.\.|\u2026)|=[\"']?(?:\.\.\.|\u2026)|[\"'](?:\.\.\.|\u2026)[\"']",
    r"\b(?:test_?(?:name|(?:function|method|case|file)(?:_name)?|something|foo)|[Tt]est(?:Name|(?:Function|Method|Class|Case)Name|Foo)|(?:My|Some)Test\w*|name_of_\w+)\b",
    r"(?<![\w$-])(?<!\$\{)(?:file|package|module|project|branch|feature|crate|app|plugin|container|pod|script)[_-]name\b(?![=:])(?<!--file-name)",
    r"\bmy_?(?:proj|project|package|module|pkg)\b|[/:](?:username|USERNAME|USER|OWNER|yourname)/|\bowner/repo\b",
    r"https?://(?:endpoint|host|hostname|server|domain|url|(?:abcd?|xyz)\w{0,4}\.[\w.-]+)(?:[/:]|\s|$)",
)
_OUTSIDE_QUOTES = any_of(
    r"(?<!\S)\[(?:-{1,2}[\w-]|[A-Za-z<.][^\]\s]*[\] ])(?<!\[\.\])",  # [OPTIONS], though not pkg[extra] or [ -f x ]
    r"://\[[a-z]{3}|\w\[[:/?]\w+\]",  # scheme://[user@]host[:port]
    r"(?<![/.])(?:\.\.\.|\u2026)(?=\s|$)",  # Not Go's ./...
    rf"(?<![$%@{{])\{{(?i:(?:[a-z]+[_-]?)?(?:{_NOUN}))\}}|(?<!\$)\{{\{{ ?[A-Za-z_]+ ?\}}\}}",
    rf"(?<!-e )(?<!env )(?<!arg )(?<=[\s=/:@])(?:[A-Z]+[_-])*(?:{_NOUN.upper()}|[A-Z]*ABC123)\d?(?=[\s/:]|\.\w|$)",
)
_TAKES_NAMES = re.compile(
    r"\s*(?:export|unset|printenv|read|declare|echo|grep|cat|cp|git add) [^=<\[]*$|.*\bsecrets? (?:set|put) \w+$"
)
_TOLD_TO_REPLACE = re.compile(
    r"(?i)\b(?:replac(?:e|ing)|substitut(?:e|ing))\s+(?:the )?([\w$.-]{3,}) (?:with|by|for)\b"
)


def has_placeholder(text: str, words_round_it: str) -> bool:
    code = _COMMENT.sub(lambda match: match[1] or "", text)
    if _ANYWHERE.search(code):
        return True
    code = _HEREDOC_BODY.sub(r"\1", code)
    if ANGLED.search(code) and not _MARKUP.search(code) and not _is_two_redirects(code):
        return True
    if (told := _TOLD_TO_REPLACE.search(words_round_it)) and told[1] in code:
        return True
    return bool(_OUTSIDE_QUOTES.search(re.sub(_QUOTED, "''", code))) and not _TAKES_NAMES.match(code)


def _is_two_redirects(code: str) -> bool:
    """As in `sort <in.txt>out.txt` or `cmd <in 2>err`."""
    return all(
        re.fullmatch(r"<\S+\.\w+>\w|<\S+ .*(?<= )\d>.?", code[match.start() : match.end() + 1])
        for match in ANGLED.finditer(code)
    )

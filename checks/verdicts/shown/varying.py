"""The parts of shown output that must vary from one run or machine to the next."""

import re
from collections.abc import Sequence

from checks.text.rules import Rules

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_VARIES = Rules(rf"""
    \.{{3,}}|\u2026|\[(?:snip|truncated)\]|<[\w -]+>|\b(?:x{{3,}}|X{{3,}})\b  # What the doc left out.
    \b\d{{1,4}}[-/](?:\d\d?|{_MONTH})[-/]\d{{1,4}}T?  # A date.
    \b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? +)?(?:\d\d? {_MONTH}|{_MONTH} +\d\d?\b),?(?: \d{{4}})?
    # A time:
    \d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm]\b)?(?:Z| ?[+-]\d\d:?\d\d| [A-Z]{{3,4}}\b)?(?: \d{{4}}\b)?
    \b(?:\d+[hm] ?)*\d+(?:[.,]\d+)? ?(?:[nuµμm]?s|m|h|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?)\b  # A duration.
    \b\d+ \w+ ago\b
    \b\d[\d.,]* ?(?:[kKMGT]i?[Bb]?|B|bytes|it|ops|req)\b(?:/s\w*)?|\d[\d.]* ?%  # A size, a rate or progress.
    \b[0-9a-fA-F]{{8}}(?:-[0-9a-fA-F]{{4}}){{3}}-[0-9a-fA-F]{{12}}\b|\b0x[0-9a-fA-F]+|\b\d{{9,}}(?:\.\d+)?\b  # An id.
    \b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{{6,}}\b  # A hash.
    \b(?=[\w-]{{0,40}}\d[a-zA-Z])[\w-]{{8,}}  # A random key.
    (?i:(?<![a-z])(?:pid|process|port|line|seed|thread|worker|job|session)(?:[ _-]?id)?)\W{{1,3}}\d+
    \[\d{{3,}}\]|#\d{{3,}}
    (?i:(?<![a-z])(?:id|uuid|token|etag|time|took|elapsed|duration))["']?[:= ] *(?:W/)?["']?[\w.-]*\d[\w.-]*
    (?:\blocalhost|\b[\d.]{{7,15}}|(?<!["'])):\d{{1,5}}\b  # A port, or a line of a file.
    # A version:
    (?:\bv|(?<=[a-z])|\b)\d+(?:\.\d+){{2,}}[\w.+-]*|(?i:\bv|\bversion:? |python ?|(?<=[a-z])[/@-])\d+\.\d[\w.+-]*
    # A path of the author's machine, where a folder such as Program Files has a space:
    (?<![\w:/.])(?:~|[A-Z]:)?[/\\](?:[\w.@+-]| (?=[A-Z]))+[/\\](?:[^\s"',:)]| (?=[A-Z]\w*[/\\]))*|(?<!\w)~/\S+
    \$?\b[A-Z]+(?:_[A-Z]+)+/\S*  # A variable that stands for one.
    (?<![\w-])-\w(?: [^\n]{{1,80}}?)?,(?= --)  # Since 3.13, argparse names an option's value only once.
    \b(?:darwin|linux|win32|macos|x86_64|amd64|arm64|aarch64)\b
    \b\d+\.\d{{7,}}\b  # A float with all its digits is timed, drawn or rounded otherwise.
""")
# Whole lines that say more of the machine than of the command.
_INCIDENTAL = Rules(r"""
    \s*(?:File ".*", line |at \S+.*:\d+|Traceback \(most|[\^~]+\s*$)  # A stack trace.
    \s*(?:#|//) |.*\.\.\. *(?:snip|more|omitted|truncated)|.*(?:omitted|truncated|and so on).*[\])>]\s*$
    (?:platform|rootdir|plugins|cachedir|configfile)\b|total \d+$|[dl-][rwx-]{9}|(?:real|user|sys)\s+\d
    (?:[<>*] )?(?i:date|server|etag|last-modified|content-length|connection|keep-alive|user-agent|x-[\w-]+):
    \s*(?:Compiling|Finished|Running|Downloading|Downloaded|Updating|Installing|Resolved|Installed) |> \S+@\d
    .*(?:[#=\u2588\u2501]{4}.*\d ?%|\d ?%.*[#=\u2588\u2501|]{2})|\s*% Total|\s*Dload  # A progress bar.
    .*\[[#=]{2}[#=> .-]{3,}\]
    \^C|optional arguments:  # Newer Pythons say "options:".
""")
_TOUCHING = re.compile(r"(?<![^\W_])[^\W_]*+(?:\0[^\W_]*+)+")  # A word that varies in part varies.
_MEASURES = Rules(r"\d ?(?:%|(?:[kKMG]i?B|[nuµm]?s|sec(?:onds)?)\b)")
_LONGEST_LINE = 2000
_LONGEST_EXAMPLE = 10  # Lines.


def is_a_report(lines: Sequence[str]) -> bool:
    """Whether its numbers are the author's own measurements, counts and line numbers. Those of JSON are data."""
    filled = [line[:_LONGEST_LINE] for line in lines if line.strip()]
    if not filled or filled[0].lstrip().startswith(("{", "HTTP/")) or filled[0].strip() == "[":
        return False
    return len(filled) > _LONGEST_EXAMPLE or sum(map(_MEASURES.occur_in, filled)) > 2


def fixed_parts(line: str, *, numbers_vary: bool = False) -> list[str]:
    """The stretches of a shown line that a run should repeat."""
    if _INCIDENTAL.start(line[:_LONGEST_LINE]):
        return []
    if len(line) > _LONGEST_LINE:
        line = line[:_LONGEST_LINE].rpartition(" ")[0]
    masked = _VARIES.pattern.sub("\0", line)
    if numbers_vary:
        masked = re.sub(r"\d+", "\0", masked)
    masked = _TOUCHING.sub("\0", masked)
    return re.split(r"\0|(?<=[\"}\]\del]), ?(?=[\"{])", masked)  # JSON's members come in any order.

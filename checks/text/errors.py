"""The lines of a program's output that report an error."""

import re

from checks.text.rules import Rules

_REPORTS = Rules(r"""
    ^\W*(?:[\w./-]+(?::\d+)*: )*(?i:error|fatal|panic|abort(?:ed)?|err!)(?:\[\w+\])?(?:[:!\]]|\W*$)
    ^\W*(?:\w+\.)*\w*(?:Error|Exception)(?::|$)|^\W*(?:ERROR|FAIL(?:ED|URE)?)\b
    (?i:^\W*(?:[\w./-]+: )*(?:missing|invalid|unknown|unrecogni[sz]ed|no such|cannot|can't|could not|failed to)) \S
    (?i::.* (?:not found|permission denied|no such file or directory|is required)\W*$)
    \bexit(?:ed with)? (?:status|code) [1-9]
""")
_TALLY = re.compile(r"\b[1-9]\d* (?:failed|failing|errors?)\b|\bcollected 0 items\b")  # Which fails pytest.


def error_lines(output: str) -> list[str]:
    """Of a tally, only the count of failures."""
    lines = [line[:300] for line in output.split("\n")[:500]]
    tallies = [match[0] for match in map(_TALLY.search, lines) if match]
    return [*filter(_REPORTS.occur_in, lines), *tallies]

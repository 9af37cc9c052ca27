"""Looks for each shown line in what came out, by its words alone.

So layout, wrapping, punctuation, colour and the order of lines don't count, and nor do lines that the doc leaves out.
Only the shown text is examined closely, which keeps a long output cheap.
"""

import difflib
import re
import string
from dataclasses import dataclass

from checks.model.steps import Shown
from checks.terminal import plain
from checks.verdicts.shown.varying import fixed_parts, is_a_report

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
# Every byte of a character outside ASCII is kept, so symbols such as box lines are taken out before.
_SYMBOLS = re.compile("[\u00a0\u2010-\u2bff\ufe0f\U0001f000-\U0001faff]+")
_SEPARATORS = (string.punctuation + string.whitespace + "".join(map(chr, range(32)))).encode()
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_MOST_LINES = 500
_MOST_SCANNED = 200_000_000  # Bytes searched in one comparison.
_DIFF_LINES = 6
_NEAR_LINES = 200
_WIDTH = 160


@dataclass(frozen=True)
class Comparison:
    compared: tuple[str, ...]  # The shown lines that promise something.
    missing: tuple[str, ...]


def compare(shown: str, output: str) -> Comparison:
    words = _words(_ESCAPES.sub("", output) if "\x1b" in output else output)
    compared, missing, scanned = [], [], 0
    lines = _promising(shown)
    numbers_vary = is_a_report(lines)
    for line in lines:
        parts = [part for part in map(_words, fixed_parts(line, numbers_vary=numbers_vary)) if part.strip()]
        if not parts:
            continue
        places = []
        for part in parts:
            places.append(words.find(part))
            scanned += len(words) if places[-1] < 0 else places[-1]
            if places[-1] < 0 or scanned > _MOST_SCANNED:
                break
        compared.append(line)
        if -1 in places:
            missing.append(line)
        if scanned > _MOST_SCANNED:
            break
    return Comparison(tuple(compared), tuple(missing))


def differs(shown: Shown, comparison: Comparison, output: str) -> bool:
    """Where the doc promises only something alike, it is enough that the two have a third of their words in common."""
    if not comparison.missing or not shown.is_loose:
        return bool(comparison.missing)
    wanted = {word for line in comparison.compared for word in _words(line).split() if not word.isdigit()}
    came = set(_words(_ESCAPES.sub("", output[:100_000] + output[-100_000:])).split())
    return len(wanted) > 2 and len(wanted & came) * 3 < len(wanted)


def short_diff(comparison: Comparison, output: str) -> str:
    """Each shown line that didn't come, with the line most like it. If none is alike, the output's last lines."""
    ends = output if len(output) < 40_000 else f"{output[:20_000]}\n{output[-20_000:]}"
    shown = {line.strip() for line in comparison.compared}
    came = [line.strip()[:_WIDTH] for line in plain(ends).split("\n") if line.strip() and line.strip() not in shown]
    came = came if len(came) <= 2 * _NEAR_LINES else came[:_NEAR_LINES] + came[-_NEAR_LINES:]
    lines = []
    for line in (line.strip()[:_WIDTH] for line in comparison.missing[:_DIFF_LINES]):
        lines.append(f"- {line}")
        for alike in difflib.get_close_matches(line, came, n=1):
            came.remove(alike)
            lines.append(f"+ {alike}")
    has_pairs = len(lines) > len(comparison.missing[:_DIFF_LINES])
    if more := len(comparison.missing[_DIFF_LINES:]):
        lines.append(f"- ({more} more)")
    if not has_pairs:
        lines += [f"+ {line}" for line in came[-_DIFF_LINES:]]
    return "\n".join(lines if output.strip() else [*lines, "+ (nothing)"])


def _promising(shown: str) -> list[str]:
    """Without the source lines of a Python traceback, which belong to the line above."""
    lines = shown.split("\n", _MOST_LINES)[:_MOST_LINES]
    return [line for above, line in zip(["", *lines], lines, strict=False) if not above.lstrip().startswith('File "')]


def _words(text: str) -> bytes:
    """The text's words, each between single spaces."""
    data = (text if text.isascii() else _SYMBOLS.sub(" ", text)).encode(errors="replace").translate(_TO_SPACES)
    while b"  " in data:
        data = data.replace(b"    ", b" ").replace(b"  ", b" ")
    return b" " + data.strip() + b" "

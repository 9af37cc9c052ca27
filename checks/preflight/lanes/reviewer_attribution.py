"""An added line that credits a review bot, where it should give the reason for the code."""

import os
import re

from checks.preflight.files import ChangedFile
from checks.preflight.lane import Context, Lane, Problems

BOTS = ("qodo", "copilot", "coderabbit", "codex", "devin")
_CREDIT = r"(?:(?:\w+ )?(?:per|via|from|by|thanks(?: to)?)[ ,]+(?:the |a )?)?"
_PASS = r"(?:(?:code[ -])?review\b|(?:PR|pull request)(?:\b|\d)|#\d)"
_SHAPES = (
    rf"(?<!\w)\( ?{_CREDIT}BOT[ ,:/-]+(?:(?:in|on) )?{_PASS}",
    rf"(?<!\w)\( ?{_CREDIT}(?:(?:PR ?#?|#)\d+|review(?:ed)?)[ ,:/-]+(?:by |from |per )?BOT(?: review)? ?\)",
    r"\bper (?:the |a )?BOT (?:code |PR )?review\b",
    r"BOT (?:code |PR )?review (?:of|on) (?:PR ?)?#\d",
)


def check(file: ChangedFile, context: Context) -> Problems:
    names = re.findall(r"[^\s,|]+", os.environ.get("PREFLIGHT_BOT_NAMES", "").lower()) or BOTS
    text = file.text.lower()
    if not any(name in text for name in names):
        return
    bot = rf"(?:github )?@?(?<!\w)(?:{'|'.join(map(re.escape, names))})(?:ai)?(?:\[bot\])?(?:'s)?"
    credit = re.compile("|".join(shape.replace("BOT", bot) for shape in _SHAPES), re.IGNORECASE)
    for number, line in file.added_lines():
        if credit.search(" ".join(line.split())):
            yield number, "This credits a review bot. Say why the code is as it is, and leave the credit to the commit."


LANE = Lane(
    "reviewer-attribution",
    "Files must not credit a review bot's pass.",
    check,
    wants=lambda file: file.name != "CHANGELOG.md",
)

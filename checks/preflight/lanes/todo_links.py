"""An added marker of unfinished work that points to no issue."""

import re

from checks.preflight.files import ChangedFile
from checks.preflight.lane import Context, Lane, Problems

# Go's `context.TODO` is a function, and no marker.
_MARKER = re.compile(r"(?<!context\.)\b(TODO|FIXME)[:(]")
_LINK = re.compile(r"#\d|\b[A-Z][A-Z0-9]++-\d|https?://\S")


def check(file: ChangedFile, context: Context) -> Problems:
    for number, line in file.added_lines():
        if (marker := _MARKER.search(line)) and not _LINK.search(line):
            yield number, f"This {marker[1]} links to nothing. Add an issue number, a tracker key or a URL."


LANE = Lane(
    "todo-links",
    "A marker of unfinished work must link to an issue.",
    check,
    wants=lambda file: b"TODO" in file.content or b"FIXME" in file.content,
)

"""Line icons on a 16 by 16 grid, drawn inline so that they take the text's colour."""

from functools import cache

from django.utils.html import format_html
from django.utils.safestring import SafeString

_RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5"
PATHS = {
    "alert": "M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01",
    "ban": _RING + "M3.6 3.6l8.8 8.8",
    "branch": "M4.5 2v8a2 2 0 1 0 0 4 2 2 0 0 0 0-4M11.5 6a2 2 0 1 0 0-4 2 2 0 0 0 0 4c0 3-3 2.5-7 4",
    "check": "M3 8.5l3.2 3.2L13 4.5",
    "clock": _RING + "M8 4.5V8l2.3 1.5",
    "commit": "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M1.5 8h4M10.5 8h4",
    "cross": "M4 4l8 8M12 4l-8 8",
    "dash": "M4 8h8",
    "doc": "M3.5 1.75h6l3 3v9.5h-9zM6 8h4M6 11h4",
    "dot": "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
    "down": "M4.5 6.5 8 10l3.5-3.5",
    "download": "M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
    "folder": "M1.75 3.5h4.5L7.75 5h6.5v8H1.75z",
    "inbox": "M1.75 9 4 3h8l2.25 6v4H1.75zM1.75 9H5.5l1 1.5h3l1-1.5h3.75",
    "info": _RING + "M8 7.5V11M8 5v.01",
    "lock": "M3.5 7h9v7h-9zM5.5 7V4.5a2.5 2.5 0 0 1 5 0V7",
    "person": "M8 2a2.75 2.75 0 1 0 0 5.5A2.75 2.75 0 0 0 8 2M2.75 14c.5-5.3 10-5.3 10.5 0",
    "play": "M4.5 2.75v10.5L13 8z",
    "plus": "M8 3v10M3 8h10",
    "question": _RING + "M6.2 6.3C6.4 4.2 9.8 4.3 9.8 6.4 9.8 7.7 8 7.7 8 9M8 11.3v.01",
    "search": "M7 2a5 5 0 1 0 0 10A5 5 0 0 0 7 2M10.7 10.7 14 14",
    "shield": "M8 1.75 2.75 3.5v4.25C2.75 11 5 13.2 8 14.25c3-1.05 5.25-3.25 5.25-6.5V3.5z",
    "spinner": "M8 2a6 6 0 1 1-6 6",
}


@cache
def icon(name: str) -> SafeString:
    svg = '<svg class="icon icon-{}" viewBox="0 0 16 16" aria-hidden="true"><path d="{}"/></svg>'
    return format_html(svg, name, PATHS[name])

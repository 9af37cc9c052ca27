"""Which of a source's versions meets a request."""

import re
from collections.abc import Collection

from rattler import Version, VersionSpec
from rattler.exceptions import InvalidVersionSpecError

from checks.toolchains.locks import Request
from checks.toolchains.tool import Unavailable

_LISTED = 12
_MOST_BEHIND = 5  # Releases by which a source may lag. A pin further ahead is a slip of the pen.


def candidates(request: Request, offered: Collection[str], source: str) -> list[str]:
    """The best first: a preferred one, then the newest. Never empty, and never a pre-release that was not named."""
    if request.version in offered and not _is_numbers(request.version):
        return [request.version]
    releases = sorted(filter(_is_numbers, set(offered)), key=Version, reverse=True)
    fitting = _meeting(request.version, releases) or _stand_in(request, releases)
    if not fitting:
        series = list(dict.fromkeys(".".join(text.split(".")[:2]) for text in releases))
        has = f"Its newest are {', '.join(series[:_LISTED])}." if series else "It has none at all."
        raise Unavailable(f"{source} has no such version. {has}")
    preferred = [text for wish in request.preferred for text in _meeting(wish, fitting)]
    return list(dict.fromkeys([*preferred, *fitting]))


def note_on(request: Request, version: str, source: str) -> str:
    if version == request.version or _meeting(request.version, [version]):
        return ""
    return f"{source} lacks {request}, so its nearest release stands in."


def _meeting(wanted: str, versions: list[str]) -> list[str]:
    wanted = re.sub(r"== *(?=[\d.]+\*)", "", wanted)  # rattler would read `==3.7.*` as 3.7.0.
    try:
        spec = VersionSpec(f"{wanted}.*" if _is_numbers(wanted) else wanted or "*")
    except InvalidVersionSpecError:
        raise Unavailable(f"{wanted!r} is neither a version nor a range.") from None
    return [text for text in versions if spec.matches(Version(text))]


def _stand_in(request: Request, releases: list[str]) -> list[str]:
    """Packagers skip patch releases, and lag behind. No other major version stands in."""
    pin = request.version
    if not _is_numbers(pin) or "." not in pin:
        return []
    major, minor, *patch = map(int, pin.split(".")[:3])
    series = _meeting(f"{major}.{minor}", releases)
    if series:
        earliest = f"{major}.{minor}.{max(patch[0] - _MOST_BEHIND, 0)}"
        return _meeting(f">{pin}", series)[-1:] or _meeting(f">={earliest}", series)[:1]
    if later := _meeting(f">{pin},{major}.*", releases):
        goes_by_major = any(map(str.isdecimal, request.preferred))  # As Node.js 22 does, and Python 3.13 doesn't.
        return later[-1:] if goes_by_major else []
    return _meeting(f">={major}.{max(minor - _MOST_BEHIND, 0)},{major}.*", releases)[:1]


def _is_numbers(text: str) -> bool:
    return all(part.isdecimal() for part in text.split("."))

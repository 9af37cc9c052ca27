"""Commands for another operating system or distribution, or for a Docker that the runner lacks."""

import platform
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from checks.discovery.candidates import Candidate
from checks.discovery.invocations import Invocation
from checks.discovery.lookalikes import any_of
from checks.discovery.programs import names

# A platform's own programs. On any other platform they are hinted unless the runner has them all the same.
_PROGRAMS = {
    "debian": names("apt apt-get apt-key apt-cache aptitude dpkg add-apt-repository apt-add-repository gdebi"),
    "ubuntu": names("snap"),
    "fedora": names("dnf yum microdnf rpm rpm-ostree yum-config-manager"),
    "suse": names("zypper rpm"),
    "arch": names("pacman yay paru pamac makepkg yaourt trizen pikaur pacaur aura"),
    "alpine": names("apk"),
    "gentoo": names("emerge eselect layman"),
    "void": names("xbps-install"),
    "nixos": names("nix nix-env nix-shell nix-build nix-channel nixos-rebuild home-manager flox"),
    "bsd": names("pkg pkg_add pkgin portmaster"),
    "macos": names("""
        brew port fink mas xcodebuild xcrun xcode-select softwareupdate launchctl defaults codesign osascript pbcopy pbpaste
        hdiutil diskutil spctl xattr lipo otool sw_vers pod carthage open
    """),
    "windows": names("choco cinst scoop winget wsl msbuild devenv powershell cmd py"),
    "other": names(
        "guix crew eopkg cave urpmi opkg pkgman swupd prt-get slackpkg sbopkg kiss tdnf termux-setup-storage"
    ),
}
_ONLY_ON = {
    "macos": any_of(
        r"(?<![\w.~}])/(?:Users|Applications|Library|Volumes|opt/homebrew)/|(?:~|\$HOME)/Library/|\$\(brew ",
        r"\barch -(?:arm64|x86_64)\b|\bsysctl .*\b(?:sysctl|machdep|hw)\.|\bsed -i ''|\.(?:dmg|xcodeproj|xcworkspace)\b",
        r"https?://\S*(?i:darwin|macos|osx)\S*\.(?:t?gz|zip|sh|pkg)\b",
    ),
    "windows": any_of(
        r"\w\.(?:exe|msi)(?:\s|$)(?<!\bwine )|(?<!\w)[A-Z]:[\\/]\w|/Scripts/activate|-G ?[\"']Visual Studio|%[A-Z_]{3,}%"
    ),
}
_NAMES = {
    "linux": r"linux|unix|posix|wsl2?|\*nix|other|all|any",
    "debian": "debian|ubuntu|mint|raspbian",
    "fedora": "fedora|centos|rhel|red ?hat|rocky",
    "suse": "(?:open)?suse",
    "arch": "arch(?: ?linux)?|manjaro",
    "alpine": "alpine(?: linux)?",
    "gentoo": "gentoo",
    "nixos": "nixos",
    "bsd": "(?:free|open|net)bsd",
    "macos": "mac ?os(?: ?x)?|os ?x|mac",
    "windows": "windows|msys2?|cygwin|mingw|powershell",
    "other": "android|termux|solaris|haiku",
}
_NAMED = re.compile(
    "|".join(rf"(?P<{key}>(?<!\w)(?:{spellings})\b)" for key, spellings in _NAMES.items()), re.IGNORECASE
)
# Words that confine what follows to a platform: they open with it, or say "on" or "for" it.
_CONFINES = re.compile(
    r"(?i)^\W*$|^\W*(?:(?:if you(?:'re| are)|only|install\w*|build\w*|compil\w+|set ?up|running)\W+(?:\w+ ){0,2}?)?(?:on|for|under|using) $"
)
_DOCKER = re.compile(
    r"docker(?:-compose)?\b|kind (?:create|load|build)|k3d cluster|act\b(?!-)|(?:make|just|task|npm) (?:\S+[:_-])?docker|.*\b(?:spring-boot:build-image|bootBuildImage)"
)


@dataclass(frozen=True)
class Runner:
    """The machine that would run the commands."""

    platforms: frozenset[str]
    has: Callable[[str], bool]


@cache
def this_runner() -> Runner:
    if sys.platform != "linux":
        return Runner(frozenset({{"darwin": "macos", "win32": "windows"}.get(sys.platform, "bsd")}), _is_installed)
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    return Runner(frozenset({"linux", *f"{release.get('ID', '')} {release.get('ID_LIKE', '')}".split()}), _is_installed)


def _is_installed(program: str) -> bool:
    from checks.execution.tools import missing_programs  # Most docs never ask, and the import takes time.

    return not missing_programs([program])


def is_for_another_platform(candidate: Candidate, called: list[Invocation], runner: Runner) -> bool:
    for program in {name for call in called if not call.is_local for name in (call.program, *call.wrappers)}:
        homes = {home for home, programs in _PROGRAMS.items() if program in programs}
        if homes:
            if not homes & runner.platforms and not runner.has(program):
                return True
            if homes & runner.platforms:
                return False
    code = re.sub(r"\s#.*", "", candidate.text)
    if any(home not in runner.platforms and pattern.search(code) for home, pattern in _ONLY_ON.items()):
        return True
    above, _, beside = candidate.remark.partition("\n")
    offers_another_way = re.search(r"(?i):\s*\S|\b(?:use|run|or)\b|\\", beside)
    nearest_first = ("" if offers_another_way else beside, above, candidate.lead, *reversed(candidate.section.headings))
    meant_for = next(filter(None, map(_platforms_named, nearest_first)), None)
    return meant_for is not None and not meant_for & runner.platforms


def _platforms_named(words: str) -> set[str]:
    named = list(_NAMED.finditer(words))
    if not named or not _CONFINES.match(words[: named[0].start()]):
        return set()
    return {str(match.lastgroup) for match in named}


def needs_docker(called: list[Invocation], runner: Runner) -> bool:
    return any(_DOCKER.match(call.line) or "docker" in call.wrappers for call in called) and not runner.has("docker")

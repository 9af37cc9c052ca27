"""Debian packages without root: what the system lacks is downloaded and unpacked. No maintainer script runs."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from checks.toolchains.locks import PROGRAMS, Download, Lock, Request
from checks.toolchains.tool import Unavailable

_PROGRAM_FOLDERS = ("usr/bin", "usr/sbin", "bin", "sbin", "usr/games")
_ALWAYS_THE_SYSTEMS = ("libc6", "libc-bin")  # apt may want to upgrade them, but they must match the loader.
_ALTERNATIVE = re.compile(r"--(?:install|slave) +/(?:usr/)?s?bin/(\w[\w.+-]*) +\S+ +/((?:usr/)?\w+(?:/\w[\w.+-]*)+)\s")
# The system's sources, keys and proxies, with lists of our own. Its hooks are for the system's lists.
_SETTINGS = """
Dir::State::Lists "{index}/lists"; Dir::Cache "{index}"; Debug::NoLocking "true";
APT::Cmd::Pattern-Only "true"; APT::Install-Recommends "false"; APT::Update::Error-Mode "any"; APT::Sandbox::User "";
Acquire::ForceHash "SHA256"; Acquire::Languages "none"; Acquire::IndexTargets::deb::DEP-11::DefaultEnabled "false";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""


def resolve(request: Request, index: Path) -> Lock:
    versions = _installed(request.packages)
    downloads = []
    if missing := [name for name in request.packages if name not in versions]:
        for folder in ("lists", "archives"):
            (index / folder / "partial").mkdir(parents=True, exist_ok=True)
        (index / "apt.conf").write_text(_SETTINGS.format(index=index), encoding="utf-8")
        apt = ("apt-get", "-c", str(index / "apt.conf"), "-qq")
        _run(*apt, "update")
        for line in _run(*apt, "install", "--print-uris", "--", *missing).splitlines():
            url, file, size, checksum = shlex.split(line)
            name, version, _ = file.replace("%3a", ":").split("_")
            if name not in _ALWAYS_THE_SYSTEMS:
                downloads.append(Download(name, version, url, checksum, int(size)))
    versions |= {download.name: download.version for download in downloads}
    wanted = {name: versions.get(name, "through another package") for name in request.packages}
    return Lock(request.name, wanted, tuple(downloads), system=request.origin)


def install(request: Request, lock: Lock, prefix: Path) -> None:
    archive = prefix / "download.deb"
    alternatives: dict[str, Path] = {}
    for download in lock.downloads:
        _run(
            "/usr/lib/apt/apt-helper",
            "-oAPT::Sandbox::User=",
            "download-file",
            download.url,
            str(archive),
            download.hash,
        )
        _run("dpkg-deb", "--extract", str(archive), str(prefix))
        alternatives |= {name: prefix / path for name, path in _alternatives(archive)}
        archive.unlink()
    for place, folders, files in os.walk(prefix):
        for path in (Path(place, name) for name in (*folders, *files)):
            if path.is_symlink():
                _mend_link(path, prefix)
            elif path.suffix == ".pc" and path.is_file():
                path.write_bytes(path.read_bytes().replace(b"=/usr", b"=" + bytes(prefix / "usr")))
    unpacked = [path for folder in _PROGRAM_FOLDERS for path in (prefix / folder).glob("*")]
    (prefix / PROGRAMS).mkdir()
    programs = {path.name: path for path in [*_installed_programs(request.packages), *unpacked]}
    for name, program in (alternatives | programs).items():
        (prefix / PROGRAMS / name).symlink_to(program)


def _alternatives(archive: Path) -> list[tuple[str, str]]:
    """The programs that its script would have `update-alternatives` link, each with its file. It is only read."""
    script = subprocess.run(["dpkg-deb", "--info", archive, "postinst"], capture_output=True).stdout
    return _ALTERNATIVE.findall(re.sub(r"\\\n|\t", " ", script.decode(errors="replace")))


def _mend_link(link: Path, prefix: Path) -> None:
    """It leads to the prefix's copy of its target, or else to the system's."""
    on_system = Path(os.path.normpath("/" / link.parent.relative_to(prefix) / link.readlink()))
    in_prefix = prefix / on_system.relative_to("/")
    link.unlink()
    link.symlink_to(in_prefix if os.path.lexists(in_prefix) else on_system)


def _installed(names: tuple[str, ...]) -> dict[str, str]:
    rows = [line.split() for line in _query("-W", "-f=${db:Status-Status} ${Package} ${Version}\n", "--", *names)]
    return {row[1]: row[2] for row in rows if row[0] == "installed"}


def _installed_programs(names: tuple[str, ...]) -> list[Path]:
    """The clean room lacks even those that the system has. Many a package only depends on the one with the program."""
    relations = ",".join(_query("-W", "-f=${Depends}\n", "--", *names)).replace("|", ",").split(",")
    needed = [relation.split()[0].partition(":")[0] for relation in relations if relation.strip()]
    files = [Path(line) for line in _query("-L", "--", *names, *needed)]
    programs = [file for file in files if str(file.parent).lstrip("/") in _PROGRAM_FOLDERS]
    chosen = [link for link in Path("/etc/alternatives").glob("*") if link.is_symlink() and link.readlink() in programs]
    return programs + chosen


def _query(*arguments: str) -> list[str]:
    """It fails if any one of the packages is not installed, and still answers for the rest."""
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout.splitlines()


def _run(*argv: str) -> str:
    done = subprocess.run(argv, capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"})
    if done.returncode:
        raise Unavailable(f"{Path(argv[0]).name} says: {done.stderr.strip() or done.stdout.strip()}")
    return done.stdout

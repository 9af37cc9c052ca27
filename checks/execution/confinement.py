"""How each sandbox confines a supervisor to a workspace."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from checks.errors import CountersignError
from checks.execution import bubblewrap, network
from checks.execution.allow_list import AllowList
from checks.execution.bubblewrap import Mount
from checks.execution.environment import USER
from checks.execution.jobs import CODE, Launch
from checks.execution.places import Places
from checks.execution.workspaces import Workspace

_INSIDE = Path("/sandbox")  # The same in every run, so that outputs can be compared.
_NAME_FILES = ("/etc/passwd", "/etc/group", "/etc/hosts", "/etc/resolv.conf")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx")


@dataclass(frozen=True)
class Confinement:
    launch: Launch
    places: Places  # As commands see them.
    needs_connecting: bool = False  # It has a network of its own, which is to reach the outside.


def unconfined(workspace: Workspace, allowed: AllowList, network_on: bool) -> Confinement:
    return Confinement(Launch(), workspace.places)


def in_landlock(workspace: Workspace, allowed: AllowList, network_on: bool) -> Confinement:
    if workspace.in_place:
        raise CountersignError(
            "--in-place needs bubblewrap: Landlock can't keep .git read-only inside a folder that commands may write. "
            "Install bubblewrap, or leave out --in-place."
        )
    readable = [part for path in allowed.shown for part in _around(path, allowed.hidden)]
    rules = {
        "readable": [*map(str, readable), *_NAME_FILES, "/proc"],
        "writable": [*map(str, workspace.places.private), *_DEVICES],
        "network": network_on,
    }
    return Confinement(Launch(orders={"landlock": rules}), workspace.places)


def _around(path: Path, hidden: tuple[Path, ...]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds something hidden is allowed entry by entry."""
    if not any(place.is_relative_to(path) for place in hidden):
        yield path
    elif path not in hidden and os.access(path, os.R_OK):
        for entry in path.iterdir():
            yield from () if entry.is_symlink() else _around(entry, hidden)


def in_bubblewrap(workspace: Workspace, allowed: AllowList, network_on: bool) -> Confinement:
    host = workspace.places
    root = host.root if workspace.in_place else _INSIDE / "work" / host.root.name
    inside = Places(_INSIDE, root, Path("/tmp"))
    slirp = network_on and not network.fault()
    (host.base / "shm").mkdir()
    # Every mount point is made before the first command runs, so none can be a link that a command planted.
    mounts = [
        *(Mount(there, here, writable=True) for here, there in zip(host.private, inside.private, strict=True)),
        Mount(Path("/dev/shm"), host.base / "shm", writable=True),
        Mount(Path("/var/tmp"), host.temporary, writable=True),
        Mount(_INSIDE / CODE.name, CODE),
        *(Mount(path, path) for path in allowed.shown if not (workspace.in_place and path.is_relative_to(root))),
        *(Mount(path, None) for path in allowed.hidden),
        *_name_files(host.base / "etc", inside, slirp),
        *(_in_place(workspace, allowed) if workspace.in_place else ()),
    ]
    wrapper = bubblewrap.command(mounts, own_network=not network_on)
    launch = Launch((*network.namespace_command(), *wrapper) if slirp else wrapper, _INSIDE / CODE.name)
    return Confinement(launch, inside, needs_connecting=slirp)


def _in_place(workspace: Workspace, allowed: AllowList) -> Iterator[Mount]:
    """The checkout at its own path, since its virtualenvs and build files name that path."""
    root, parent = workspace.root, workspace.root.parent
    taken = (*allowed.shown, *allowed.hidden, Path("/sandbox"))
    if parent not in map(Path, ("/", "/tmp", "/var/tmp")) and not any(map(parent.is_relative_to, taken)):
        yield Mount(parent, workspace.places.work, writable=True)
    yield Mount(root, root, writable=True)
    yield from (Mount(path, path) for path in workspace.git_paths)
    if (data := workspace.places.base.parent.parent).is_relative_to(root):
        yield Mount(data, None)


def _name_files(folder: Path, inside: Places, slirp: bool) -> Iterator[Mount]:
    """Users and hosts as the sandbox has them. Java and ssh find the home folder here, not in HOME."""
    user, group = bubblewrap.USER_ID, bubblewrap.GROUP_ID
    hosts, resolver = (
        Path(path).read_text(encoding="utf-8", errors="replace") if os.access(path, os.R_OK) else ""
        for path in ("/etc/hosts", "/etc/resolv.conf")
    )
    if slirp:
        resolver = f"nameserver {network.NAME_SERVER}\n" + re.sub(r"(?m)^nameserver.*\n?", "", resolver)
    files = {
        "passwd": f"{USER}:x:{user}:{group}::{inside.home}:/bin/bash\nroot:x:0:0::/root:/bin/sh\n"
        "nobody:x:65534:65534::/:/bin/false\n",
        "group": f"{USER}:x:{group}:\nroot:x:0:\nnogroup:x:65534:\n",
        "hosts": f"127.0.0.1 localhost {bubblewrap.HOST_NAME}\n{hosts}",
        "resolv.conf": resolver,
    }
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
        yield Mount(Path("/etc", name), folder / name)


CONFINEMENTS = {"bubblewrap": in_bubblewrap, "landlock": in_landlock, "unconfined": unconfined}

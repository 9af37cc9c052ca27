"""Bubblewrap: namespaces of the run's own, in which only what is allowed exists."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from checks.execution import network
from checks.execution.jobs import CODE, Launch
from checks.execution.places import USER, Places
from checks.execution.sandboxes import bwrap
from checks.execution.sandboxes.bwrap import Mount
from checks.execution.sandboxes.protocol import Confinement
from checks.model.batches import Settings
from checks.model.sandboxes import NetworkMode

if TYPE_CHECKING:
    from checks.execution.allow_list import AllowList
    from checks.execution.workspaces import Workspace

_INSIDE = Path("/sandbox")  # The same in every run, so that outputs can be compared.


def fault() -> str:
    return bwrap.fault()


def describe(mode: NetworkMode) -> tuple[str, ...]:
    return (
        "bubblewrap shows the system and its toolchains read-only, with a private workspace, home and /tmp.",
        _describe_network(mode),
    )


def _describe_network(mode: NetworkMode) -> str:
    if mode == "limited":
        return "The only way out is a proxy, to the package indexes and the listed hosts that are on the internet."
    if mode == "off":
        return "With the network off, commands reach only the servers that this run starts."
    if reason := network.fault():
        return f"With the network on, commands share this machine's ports and its loopback, because {reason}."
    return "With the network on, commands reach other hosts, but on this machine's loopback only a proxy or index."


def places_inside(workspace: "Workspace") -> Places:
    host = workspace.places
    root = host.root if workspace.in_place else _INSIDE / host.root.relative_to(host.base)
    return Places(_INSIDE, root, (Path("/tmp"), Path("/var/tmp")))


def confine(workspace: "Workspace", allowed: "AllowList", settings: Settings) -> Confinement:
    host, inside = workspace.places, places_inside(workspace)
    root = inside.root
    is_open = settings.network_mode == "on"
    slirp = is_open and not network.fault()
    (host.base / "shm").mkdir()
    # Every mount point is made before the first command runs, so none can be a link that a command planted.
    mounts = [
        # One mount, like a reader's one disk: a rename or a hard link can't cross from one to another.
        Mount(_INSIDE, host.base, writable=True),
        Mount(inside.state, host.state, writable=True),
        Mount(_INSIDE / "etc", None),
        *(Mount(path, host.temporary, writable=True) for path in inside.also_temporary),
        Mount(Path("/dev/shm"), host.base / "shm", writable=True),
        Mount(_INSIDE / CODE.name, CODE),
        *(Mount(path, path) for path in allowed.shown if not (workspace.in_place and path.is_relative_to(root))),
        *(Mount(path, path, writable=True) for path in allowed.writable),
        *(Mount(path, None) for path in allowed.hidden),
        *_name_files(host.base / "etc", inside, slirp),
        *(_in_place(workspace, allowed) if workspace.in_place else ()),
    ]
    wrapper = bwrap.command(mounts, own_network=not is_open)
    launch = Launch(
        (*network.namespace_command(), *wrapper) if slirp else wrapper, _INSIDE / CODE.name, {"seccomp": True}
    )
    return Confinement(launch, inside, needs_connecting=slirp, ports="shared" if is_open and not slirp else "own")


def _in_place(workspace: "Workspace", allowed: "AllowList") -> Iterator[Mount]:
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
    user, group = bwrap.USER_ID, bwrap.GROUP_ID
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
        "hosts": f"127.0.0.1 localhost {bwrap.HOST_NAME}\n{hosts}",
        "resolv.conf": resolver,
    }
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
        yield Mount(Path("/etc", name), folder / name)

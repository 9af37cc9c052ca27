"""Opening a session: its sandbox, its network, and what its commands start with."""

import contextlib
import os
import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from checks.execution import cgroups, terminals
from checks.execution.allow_list import allow_list, search_path
from checks.execution.changes import Changes
from checks.execution.environment import environment, furnish_home
from checks.execution.installs import install_settings
from checks.execution.jobs import supervise
from checks.execution.machines import equipped_machine, this_machine
from checks.execution.masking import Secrets
from checks.execution.placing import refuse_clash
from checks.execution.sandboxes import backend_for
from checks.execution.scratch import explaining_file_errors
from checks.execution.services import start_services
from checks.execution.session import Session
from checks.execution.shell import Shell
from checks.execution.virtualenvs import make_virtualenv
from checks.execution.watch import Watch, rlimits
from checks.execution.ways_out import way_out
from checks.execution.workspaces import Workspace
from checks.model.batches import Settings
from checks.toolchains.equipment import WORKERS_OWN, Equipment


@contextlib.contextmanager
def open_session(
    settings: Settings,
    workspace: Workspace,
    variables: Mapping[str, str],
    *,
    on_terminal: bool = False,
    equipment: Equipment = WORKERS_OWN,
    cancel: threading.Event | None = None,
) -> Iterator[Session]:
    backend = backend_for(settings.sandbox)
    installs = install_settings()
    copied = [] if workspace.in_place else [workspace.source]
    path = [] if equipment.clean_room else search_path(*copied)
    with explaining_file_errors():
        allowed = allow_list(path, installs.paths, copied, equipment)
        confinement = backend.confine(workspace, allowed, settings)
    outside = way_out(settings, confinement, installs)
    own_path = environment(workspace.places, (), installs, WORKERS_OWN)["PATH"].split(os.pathsep)
    own_files = [workspace.places.home / name for name in (*outside.installs.files, *equipment.files, *equipment.links)]
    refuse_clash(workspace.places, settings.clone_at, [*map(Path, own_path), *own_files])
    with explaining_file_errors():
        furnish_home(workspace.places, outside.installs, equipment)
    env = environment(confinement.places, path, outside.installs, equipment)
    with contextlib.ExitStack() as stack:
        stack.callback(cgroups.remove_unused)
        screens = stack.enter_context(terminals.terminals()) if on_terminal else []
        orders = {"rlimits": rlimits(), "listen": list(outside.ports)}
        launch = replace(confinement.launch, orders={**confinement.launch.orders, **orders})
        supervisor = stack.enter_context(supervise(launch, screens))
        stack.enter_context(outside.opened(supervisor))
        make_virtualenv(supervisor, workspace.places, confinement.places, env, equipment)
        services = start_services(
            equipment.launches, supervisor, confinement.places.home, env, cancel or threading.Event()
        )
        session = Session(
            supervisor,
            Shell(supervisor, confinement.places, {**env, **(terminals.VARIABLES if on_terminal else {}), **variables}),
            Watch(supervisor.pid, workspace.places.base, (workspace.root, *equipment.writable)),
            stack.enter_context(contextlib.closing(Changes(workspace.root, workspace.tracked))),
            Secrets({*variables.values(), *installs.secrets}),
            settings,
            replace(equipped_machine(this_machine(path, settings.sandbox), equipment), ports=confinement.ports),
            outside,
        )
        yield session
        session.end()
        supervisor.stop(services, at_once=True)

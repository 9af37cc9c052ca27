"""How a sandbox with a network of its own reaches anything else."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from checks.execution import network
from checks.execution.installs import InstallSettings
from checks.execution.jobs import Supervisor
from checks.execution.proxy import clients
from checks.execution.proxy.destinations import destinations, indexes
from checks.execution.relay import Answer, answering, relay
from checks.execution.sandboxes.protocol import Confinement
from checks.model.batches import Settings


@dataclass(frozen=True)
class WayOut:
    installs: InstallSettings  # As commands are to have them.
    ports: dict[int, Answer]  # Those that listen inside, and what answers each from outside.
    needs_connecting: bool = False
    newly_refused: Callable[[], tuple[str, ...]] = tuple
    newly_unreached: Callable[[], tuple[str, ...]] = tuple

    @contextlib.contextmanager
    def opened(self, supervisor: Supervisor) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            if self.needs_connecting:
                stack.enter_context(network.connected(supervisor.pid))
            for listener, answer in zip(supervisor.listeners, self.ports.values(), strict=True):
                stack.enter_context(answering(listener, answer))
            yield


def way_out(settings: Settings, confinement: Confinement, installs: InstallSettings) -> WayOut:
    if confinement.needs_connecting:
        return WayOut(installs, dict.fromkeys(installs.loopback_ports, relay), needs_connecting=True)
    if settings.network_mode != "limited" or confinement.ports != "own":
        return WayOut(installs, {})
    from checks.execution.proxy.server import Proxy  # The standard library's HTTP modules are slow to import.

    proxy = Proxy(destinations(settings.hosts or (), installs))
    # Clients go straight to an index on loopback, as they do to the run's own servers.
    local = {port for host, port in indexes(installs) if host in ("localhost", "127.0.0.1")}
    ports: dict[int, Answer] = {port: relay for port in installs.loopback_ports if port in local}
    ports[clients.PORT] = proxy.serve
    return WayOut(
        clients.through_the_proxy(installs),
        ports,
        newly_refused=proxy.newly_refused,
        newly_unreached=proxy.newly_unreached,
    )

"""A host, or a server on this machine, that could not be reached."""

import re
from dataclasses import replace

from checks.model.hosts import THIS_MACHINE
from checks.verdicts.calls import all_calls, own_calls
from checks.verdicts.earlier import Earlier, missed
from checks.verdicts.failure import Clue, Failure, Lines, Verdict
from checks.verdicts.signs import clues

LOCAL = re.compile(rf"{THIS_MACHINE}|::1\b|on socket")
OFFLINE = Verdict("environment", "It needs the network, which was off for this run. Turn it on (`--network`).")
_NO_SERVER = Verdict("unknown", "It needs a server that is not running. Make the doc say which, or start it first.")
_SERVICES = {"5432": "PostgreSQL", "3306": "MySQL", "6379": "Redis", "27017": "MongoDB", "5672": "RabbitMQ"}
_RESULT_OF_A_TEST = re.compile(r"^E +\+ +where ")
_UNREACHED = {"curl": (5, 6, 7), "wget": (4,)}  # Their exit statuses, which is all that they say when silenced.


def unreachable(failure: Failure) -> Verdict | None:
    if failure.find("from versions: none"):
        # pip reports an index that it can't reach in warnings, and then says that the package doesn't exist.
        return mentions_the_network(failure)
    # A test that catches a network error still shows it, in the result that it compared.
    compared = [(index, line) for index, line in failure.errors if _RESULT_OF_A_TEST.search(line)]
    return _among(failure, [*failure.raised, *compared])


def mentions_the_network(failure: Failure) -> Verdict | None:
    """Even in a warning."""
    return _among(failure, failure.reported)


def _among(failure: Failure, lines: Lines) -> Verdict | None:
    clue = next(clues("unreachable", lines), None)
    if clue is None and failure.context.batch.settings.network_mode != "on":
        clue = next((clue for clue in clues("not-fetched", lines) if not LOCAL.search(clue.line)), None)
    return replace(_out_of_reach(failure), evidence=clue.line) if clue else None


def _out_of_reach(failure: Failure) -> Verdict:
    if not failure.context.batch.settings.network:
        return OFFLINE
    is_limited = failure.context.batch.settings.network_mode == "limited" and failure.context.machine.ports == "own"
    if is_limited and not failure.find(r"\b(?:403|5\d\d)\b"):  # Only what uses the proxy gets an answer.
        advice = "It reached no host: the limited network is only for what uses a proxy. Allow any host (`--network`)."
        return Verdict("environment", advice)
    advice = "The runner could not reach a host that it needs. Check its DNS, proxy, mirrors and certificates."
    return Verdict("environment", advice)


def refused(failure: Failure, clue: Clue) -> Verdict | None:
    nearby = failure.around(clue, 1, 1) + " " + failure.command.text
    if not LOCAL.search(nearby) and re.search(r"https?://|host=", nearby):
        return _out_of_reach(failure)
    if row := missed(failure, _starts_a_server):
        return row.verdict("the server from")
    if service := next((name for port, name in _SERVICES.items() if re.search(rf"\b{port}\b", nearby)), None):
        return Verdict("environment", f"It needs a {service} server, which the runner doesn't offer. Provide one.")
    if not (failure.typed("localhost") or failure.typed("127.0.0.1")):
        return None if failure.failed_tests else _NO_SERVER
    if any(call.background for result in failure.context.earlier for call in own_calls(result.command)):
        return Verdict("unknown", "The server may not have been ready yet. Make the doc wait for it.")
    if any(row.step.serves for row in failure.context.batch.rows):
        return Verdict("unknown", "Nothing is listening there, though the doc has a step that starts a server.")
    return Verdict("doc", "Nothing is listening there, and no earlier row starts a server. Add that step.")


def silent_request(failure: Failure) -> Verdict | None:
    for call in all_calls(failure.command):
        statuses = _UNREACHED.get(call.program, ())
        if any(failure.attempt.exit == status or failure.find(rf"\] Error {status}$") for status in statuses):
            if any(map(LOCAL.search, call.args)):
                return refused(failure, Clue(""))
            if not failure.context.batch.settings.network:
                return OFFLINE
    return None


def _starts_a_server(row: Earlier) -> bool:
    if row.serves or "long-running" in row.command.hints or row.command.does("serve", "container"):
        return True
    return any(call.background or "start" in call.args for call in own_calls(row.command))

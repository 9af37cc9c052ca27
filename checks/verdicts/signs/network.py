"""Signs that a host, or a server on this machine, could not be reached."""

import re

from checks.verdicts.earlier import missed
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.signs.sign import signs
from checks.verdicts.steps import does, own_calls

LOCAL = re.compile(r"localhost|127\.0\.0\.1|0\.0\.0\.0|::1\b|on socket")
OFFLINE = Verdict("environment", "It needs the network, which was off for this run. Turn it on (`--network`).")
_SERVICES = {"5432": "PostgreSQL", "3306": "MySQL", "6379": "Redis", "27017": "MongoDB", "5672": "RabbitMQ"}


def _unreachable(failure: Failure, _clue: Clue) -> Verdict:
    if not failure.context.batch.settings.network:
        return OFFLINE
    advice = "The runner could not reach a host that it needs. Check its DNS, proxy and certificates, and the address."
    return Verdict("environment", advice)


def _refused(failure: Failure, clue: Clue) -> Verdict | None:
    row = missed(
        failure,
        lambda row: (
            "long-running" in row.command.hints
            or does(row.command, "serve")
            or any(call.background for call in own_calls(row.command))
        ),
    )
    nearby = failure.around(clue, 1, 1) + " " + failure.command.text
    if not LOCAL.search(nearby) and re.search(r"https?://|host=", nearby):
        return _unreachable(failure, clue)
    if row:
        return row.verdict("the server from")
    if service := next((name for port, name in _SERVICES.items() if re.search(rf"\b{port}\b", nearby)), None):
        return Verdict("environment", f"It needs a {service} server, which the runner doesn't offer. Provide one.")
    if failure.typed("localhost") or failure.typed("127.0.0.1"):
        if any(call.background for result in failure.context.earlier for call in own_calls(result.command)):
            return Verdict("unknown", "The server may not have been ready yet. Make the doc wait for it.")
        return Verdict("doc", "Nothing is listening there, and no earlier row starts a server. Add that step.")
    return None


def _offline(failure: Failure, clue: Clue) -> Verdict | None:
    return None if failure.context.batch.settings.network else _unreachable(failure, clue)


NETWORK = (
    *signs(
        _unreachable,
        (r"Temporary failure in name resolution", "<urlopen error [Errno -3] Temporary failure in name resolution>"),
        (r"Name or service not known|NameResolutionError", "socket.gaierror: [Errno -2] Name or service not known"),
        (r"No address associated with hostname", "socket.gaierror: [Errno -5] No address associated with hostname"),
        (r"(?i)(?:could ?n[o']t|unable to) resolve (?:host|proxy)", "curl: (6) Could not resolve host: example.com"),
        (r"(?i)network is unreachable|No route to host", "OSError: [Errno 101] Network is unreachable"),
        (r"\b(?:EAI_AGAIN|ENOTFOUND|ENETUNREACH|EHOSTUNREACH)\b", "npm error code EAI_AGAIN"),
        (r"\bENOTCACHED\b", "npm error code ENOTCACHED"),
        (r"dial (?:tcp|udp)\b.*(?:lookup|i/o timeout)", "dial tcp: lookup example.com: no such host"),
        (r"dns error|failed to lookup address", "  Caused by: dns error: failed to lookup address information"),
        (r"UnknownHostException|Could not transfer artifact", "java.net.UnknownHostException: example.com"),
        (r"Cannot access \S+ \(.*\) in offline mode", "Cannot access central (https://example.com) in offline mode"),
        (r"ProxyError|[Tt]unnel (?:connection )?failed|from proxy after", "curl: (56) CONNECT tunnel failed"),
        (r"CERTIFICATE_VERIFY_FAILED|SSL certificate problem", "SSL certificate problem: self-signed certificate"),
        (r"SELF_SIGNED_CERT|UNABLE_TO_GET_ISSUER|PKIX path", "npm error code SELF_SIGNED_CERT_IN_CHAIN"),
        (r"ConnectTimeoutError|ReadTimeoutError|connect ETIMEDOUT", "Error: connect ETIMEDOUT 192.0.2.1:443"),
        (r"npm (?:error|ERR!) (?:network|code E(?:403|5\d\d|CONNRESET))", "npm error code E503"),
    ),
    *signs(
        _offline,
        (r"Failed to establish a new connection", "Failed to establish a new connection: [Errno 111]"),
        (r"(?i)failed to (?:download|fetch)|unable to access 'http", "error: failed to download from `https://x`"),
    ),
)
REFUSED = signs(
    _refused,
    (r"(?i)connection refused|ECONNREFUSED", "ConnectionRefusedError: [Errno 111] Connection refused"),
    (r"Failed to connect to \S+ port", "curl: (7) Failed to connect to localhost port 8000 after 0 ms"),
    (r"connection to server .* failed", 'connection to server on socket "/run/.s.PGSQL.5432" failed: No such file'),
)

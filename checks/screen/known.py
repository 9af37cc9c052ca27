"""A program's risk and its need of the network, by the standings that the ecosystems give."""

from checks.screen.findings import UNKNOWN_PROGRAM
from checks.screen.rules import Argv, Rule, RuleBook
from checks.tools.ecosystems import ECOSYSTEMS

INSTALLS = "it installs or fetches"
_REASONS = {"changes": "it changes files", "installs": INSTALLS}  # The first that applies is given.
_OFFLINE = frozenset(("--offline", "--no-index", "--no-install"))
RULES = [
    Rule(row.kind, "", row.example, row.programs, row.verbs, row.argument)
    for ecosystem in ECOSYSTEMS
    for row in ecosystem.standings
]
_BOOK = RuleBook(RULES)
_WITH_VERBS = frozenset(program for rule in RULES if rule.verbs for program in rule.programs.split())


def standing(invocation: Argv) -> tuple[str, bool]:
    """Why it isn't safe, or nothing where it is, and whether it needs the network."""
    kinds = {rule.name for rule in _BOOK.matching(invocation)}
    only = invocation.args[0] if len(invocation.args) == 1 else ""
    if only in ("--version", "--help", "-version") or (only in ("-v", "-V") and kinds):
        return "", invocation.program in ("mvnw", "gradlew")  # These fetch their own program first.
    network = bool(kinds & {"installs", "resolves"}) and _OFFLINE.isdisjoint(invocation.args)
    reason = next((reason for kind, reason in _REASONS.items() if kind in kinds), "")
    if invocation.program in (".", "source") and "".join(invocation.args).endswith("/activate"):
        reason = "it activates a virtual environment"
    elif not reason and "safe" not in kinds:
        verb = invocation.verbs.partition(" ")[0] if invocation.program in _WITH_VERBS else ""
        reason = UNKNOWN_PROGRAM + f"{invocation.program} {verb}".strip()
    return reason, network

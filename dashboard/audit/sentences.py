"""Events in plain words. An action that is not listed here still reads sensibly."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from checks.model.journeys import DECLARED
from checks.surface.reports import counted
from checks.text.visible import visible

Details = Mapping[str, Any]

# Each action's name in a filter, and what follows the actor's name. A {field} is a phrase below, or else a detail.
ACTIONS: dict[str, tuple[str, str]] = {
    "plan.requested": ("Plan requested", "requested a {kind} plan for {place}"),
    "batch.changed": ("Batch changed", "changed the batch for {place}{ticks}"),
    "plan.approved": ("Plan approved", "approved {commands} for {place}{left_out}{waiting}"),
    "plan.declined": ("Plan declined", "declined {commands} for {place}"),
    "plan.failed": ("Plan failed", "could not read a plan for {place}"),
    "plan.superseded": ("Plan superseded", "replaced the plan for {place} with a newer one"),
    "plan.expired": ("Plan expired", "marked the plan for {place} as expired"),
    "run.started": ("Run started", "started run {run} of {repo}"),
    "run.cancelled": ("Run cancelled", "cancelled run {run} of {place}"),
    "run.ended": ("Run ended", "{ended} run {run} of {place}: {counts}"),
    "standing.granted": ("Standing approval given", "gave a standing approval of {commands} for {place}{waiting}"),
    "standing.used": ("Standing approval used", "queued run {run} of {place} under standing approval {standing}"),
    "standing.revoked": ("Standing approval revoked", "revoked standing approval {standing} for {place}"),
    "standing.lapsed": (
        "Standing approval lapsed",
        "ended standing approval {standing} for {place}: its batch or its branch changed",
    ),
    "standing.expired": ("Standing approval expired", "marked standing approval {standing} for {place} as expired"),
    "failure.marked": ("Failure marked as known", "marked a failure in {place} as known until {until}"),
    "failure.unmarked": ("Known failure unmarked", "took the mark off a known failure in {place}"),
    "preflight.requested": ("Preflight requested", "requested preflight {preflight} of {place}"),
    "preflight.finished": ("Preflight finished", "finished preflight {preflight} of {place}; findings: {findings}"),
    "preflight.failed": ("Preflight failed", "could not finish preflight {preflight} of {place}"),
    "repo.registered": ("Repository registered", "registered {repo} from {url}"),
    "repo.changed": ("Repository settings changed", "changed the settings of {repo}: {changes}"),
    "repo.removed": ("Repository removed", "removed {repo}"),
    "credential.set": ("Git credential saved", "saved a git {kind} for {holder}"),
    "credential.removed": ("Git credential removed", "removed the git {kind} for {holder}"),
    "variable.set": ("Variable saved", "saved the variable {name} for {repo}"),
    "variable.removed": ("Variable removed", "removed the variable {name} from {repo}"),
    "schedule.added": ("Schedule added", "scheduled {kind} plans for {place} at “{cron}”, {zone}"),
    "schedule.changed": ("Schedule changed", "changed a schedule of {repo}: {changes}"),
    "schedule.paused": ("Schedule paused", "paused the schedule “{cron}” for {place}"),
    "schedule.resumed": ("Schedule resumed", "resumed the schedule “{cron}” for {place}"),
    "schedule.removed": ("Schedule removed", "removed the schedule “{cron}” for {place}"),
    "webhook.created": ("Webhook created", "created a push webhook for {repo}"),
    "webhook.changed": ("Webhook changed", "changed the push webhook of {repo}: {changes}"),
    "webhook.rotated": ("Webhook secret rotated", "rotated the secret of the push webhook of {repo}"),
    "webhook.signed": ("Webhook signing token saved", "saved GitLab's signing token for the webhook of {repo}"),
    "host.connected": ("Git host connected", "connected {url} as {account}"),
    "host.changed": ("Git host's token replaced", "replaced the token for {url}, now as {account}"),
    "host.imported": ("Repositories imported", "began to import from {organisation} on {url}: {repositories} ticked"),
    "host.retried": ("Git host tried again", "had all that waited for {url} tried again"),
    "host.disconnected": ("Git host disconnected", "disconnected {url}"),
    "group.created": ("Group added", "added the group “{name}”"),
    "group.changed": ("Group changed", "changed the group “{name}”: {changes}"),
    "group.followed": ("Group's default restored", "had {repo} take its {setting} from the group “{name}” again"),
    "group.removed": ("Group removed", "removed the group “{name}”"),
    "job.allowed": ("CI job allowed to run", "had a CI job run {commands} for {place}, under approval {standing}"),
    "pull.updated": ("Pull request updated", "found pull request {pull_request} by {author} at {place}"),
    "pull.closed": ("Pull request closed", "found pull request {pull_request} of {place} closed"),
    "webhook.removed": ("Webhook removed", "removed the push webhook of {repo}"),
    "destination.added": ("Destination added", "added the {service} destination “{name}”"),
    "destination.changed": ("Destination changed", "changed the destination “{name}”: {changes}"),
    "destination.tested": ("Destination tested", "sent a test to the destination “{name}”"),
    "destination.removed": ("Destination removed", "removed the destination “{name}”"),
    "mail.tested": ("Mail tested", "sent themselves a test mail"),
    "message.retried": ("Notification retried", "had a notification to “{recipient}” tried again"),
    "policy.changed": ("Site settings changed", "changed the site's settings: {changes}"),
    "database.restored": ("Restored from a backup", "restored the site from a backup"),
    "database.moved": ("Database moved", "moved the site to another database"),
    "session.started": ("Signed in", "signed in with {proof}"),
    "session.ended": ("Signed out", "signed out"),
    "session.failed": ("Sign-in failed", "failed to sign in as {claimed}"),
    "session.throttled": ("Sign-in throttled", "failed to sign in as {claimed} too often, and must wait"),
    "invitation.created": ("Invitation created", "created an invitation for a new {role}"),
    "invitation.withdrawn": ("Invitation withdrawn", "withdrew an invitation for a new {role}"),
    "user.first_admin": ("First admin created", "became the first admin"),
    "user.added": ("Person added", "added {user} as {a_role}"),
    "user.joined": ("Invitation accepted", "accepted an invitation and joined as {a_role}"),
    "user.signed_up": ("Joined by single sign-on", "joined as {a_role} through {issuer}"),
    "user.connected": ("Single sign-on connected", "connected their account to {issuer}"),
    "user.role_changed": ("Role changed", "changed {user}'s {changes}"),
    "user.deactivated": ("Person deactivated", "deactivated {user}"),
    "user.reactivated": ("Person reactivated", "reactivated {user} as {a_role}"),
    "user.removed": ("Person removed", "removed the account {user}"),
    "user.reset_issued": ("Reset link issued", "issued a password reset link for {user}"),
    "user.password_reset": ("Password reset", "set a new password with a reset link"),
    "user.password_changed": ("Password changed", "changed their password"),
    "user.password_refused": ("Password change refused", "gave a wrong password when asked for their current one"),
    "user.email_changed": ("Email changed", "changed their {email}"),
    "token.created": ("Token created", "created the token “{label}” for {user}, with the scopes {scopes}"),
    "token.revoked": ("Token revoked", "revoked {user}'s token “{label}”"),
    "event.altered": ("", "has altered this event in the database: it doesn't match its hash"),
}
_ENDINGS = {"finished": "finished", "cancelled": "stopped the cancelled", "lost": "gave up on the lost"}
_PROOFS = {"password": "a password", "link": "a one-time link", "oidc": "single sign-on"}


def sentence(body: Details) -> str:
    return f"{visible(body['actor']['name'])} {predicate(body)}"


def predicate(body: Details) -> str:
    """What the actor did. Hidden characters are spelled out, and it is plain text that still needs escaping."""
    fields = _Fields({**body["details"], "repo": body["repo"]["name"]} if body["repo"] else body["details"])
    try:
        text = ACTIONS[body["action"]][1].format_map(fields)
    except (KeyError, TypeError):
        text = _unlisted(body["action"], fields.details)
    return visible(" ".join(text.split("\n"))) + "."


def in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if value in (None, "", [], {}):
        return "none"
    if isinstance(value, list):
        return ", ".join(map(in_words, value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)


def _unlisted(action: str, details: Details) -> str:
    noun, _, verb = action.replace("_", " ").partition(".")
    text = f"{verb} the {noun}" if verb else f"recorded “{noun}”"
    if "repo" in details:
        text += f" for {details['repo']}"
    if isinstance(details.get("before"), dict) and isinstance(details.get("after"), dict) and _changes(details):
        text += f": {_changes(details)}"
    return text


def _changes(details: Details) -> str:
    before, after = details["before"], details["after"]
    return "; ".join(
        f"{name.replace('_', ' ')} from {in_words(before.get(name))} to {in_words(after.get(name))}"
        for name in {**before, **after}
        if before.get(name) != after.get(name)
    )


def _place(details: Details) -> str:
    revision = " at ".join(part for part in (details.get("branch"), (details.get("commit") or "")[:7]) if part)
    journey = "" if details.get("journey") == DECLARED else details.get("journey")
    which = ", ".join(part for part in (revision, journey) if part)
    return f"{details['repo']} ({which})" if which else str(details["repo"])


def _count(rows: list[Any]) -> str:
    return counted(len(rows), "command")


def _ticks(details: Details) -> str:
    parts = [f"{verb} {_count(details[verb])}" for verb in ("included", "excluded") if details.get(verb)]
    parts += filter(None, [_changes(details)])
    return f": {'; '.join(parts)}" if parts else ""


_PHRASES: dict[str, Callable[[Details], str]] = {
    "a_role": lambda details: f"{'an' if details['role'].startswith('a') else 'a'} {details['role']}",
    "changes": _changes,
    "claimed": lambda details: details["user"] or "an unknown name",
    "commands": lambda details: _count(details["commands"]),
    "counts": lambda details: ", ".join(f"{details[name]} {name}" for name in ("passed", "failed", "skipped")),
    "email": lambda details: _changes(details) if "before" in details else "email",
    "ended": lambda details: "reported, unwitnessed," if details.get("reported_by") else _ENDINGS[details["state"]],
    "holder": lambda details: details.get("repo") or details["host"],
    "left_out": lambda details: f", with {len(details['excluded'])} excluded" if details.get("excluded") else "",
    "place": _place,
    "proof": lambda details: _PROOFS[details["method"]],
    "ticks": _ticks,
    "waiting": lambda details: "; a second approval was still needed" if details.get("missing_approvals") else "",
}


class _Fields:
    def __init__(self, details: Details) -> None:
        self.details = details

    def __getitem__(self, name: str) -> str:
        return _PHRASES[name](self.details) if name in _PHRASES else in_words(self.details[name])

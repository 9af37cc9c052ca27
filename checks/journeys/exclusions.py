"""The rows that no journey takes, whoever its reader is."""

from checks.journeys import cues
from checks.journeys.drafts import DraftRow, still_in
from checks.journeys.library import Library
from checks.journeys.machine import leave_the_machine_to_the_runner
from checks.journeys.tutorials.servers import is_a_client, stays_up
from checks.model.actions import ActionKind
from checks.model.commands import Hint
from checks.text.rules import Rules

_HINTED: dict[Hint, str] = {
    "self-clone": "It is about the clone, for which the checkout stands in.",
    "placeholder": "It has a placeholder, and none is ever filled in.",
    "other-platform": "It is for another platform.",
    "needs-docker": "It needs Docker.",
    "interactive": "It waits for a person.",
}
_NOT_A_NEWCOMERS: dict[ActionKind, str] = {
    "publish": "It releases or deploys.",
    "account": "It needs an account.",
    "container": "It needs Docker.",
    "install-system": "It installs system packages, which is the runner's job.",
    "watch": "It watches for changes, and never ends.",
    "git": "It is git workflow.",
}
_BY_THEIR_TEXT = {
    "It is for another shell.": Rules(r"/activate\.(?:fish|csh|nu|xsh)$"),
    "It is git workflow.": Rules(r"^\S+ (?:run )?install\w*[-_:]?[Hh]ooks?$"),
    "It opens an editor.": Rules(r"^(?:code|cursor|idea|subl|zed) \.$"),
    "It sets up the reader's coding agent.": Rules(r"^\w+ skills add\b"),
}


def leave_out_what_cannot_run(rows: list[DraftRow], library: Library) -> None:
    leave_the_machine_to_the_runner(rows, library)
    for index, row in enumerate(rows):
        command = row.command
        if command.risk == "denied":
            row.leave_out(f"It is denylisted ({command.screening.rule}).", "denylisted")
        elif command.blocked:
            row.leave_out(command.blocked, "unscreened")
        elif command.skip_comment is not None:
            row.leave_out(f"The doc says to skip it. {command.skip_comment}".strip(), "excluded")
        elif row.words[:2] == ("direnv", "allow"):
            row.leave_out("It acts only at a person's next prompt.", "hint")
        elif row.words == ("deactivate",) and not any(one.is_for("activate") for one in rows[index + 1 :]):
            row.leave_out("It leaves the environment that the steps run in.")
        elif reason := next((reason for reason, rules in _BY_THEIR_TEXT.items() if rules.occur_in(row.code)), ""):
            row.leave_out(reason)
        for hint, reason in _HINTED.items():
            if hint in command.hints:
                row.leave_out(reason, "hint")
        for kind, reason in _NOT_A_NEWCOMERS.items():
            if row.is_for(kind) and not row.is_for("test"):
                row.leave_out(reason)


def leave_out_what_is_for_others(rows: list[DraftRow]) -> None:
    needed = _section_that_serves_the_rest(rows)
    for row in rows:
        if row.section != needed and (heading := cues.heading_for_others(row)):
            row.leave_out(f"“{heading}” is not a newcomer's path.")
        elif cues.is_only_for_trouble(row):
            row.leave_out("The doc gives it only for a special case.")


def _section_that_serves_the_rest(rows: list[DraftRow]) -> tuple[str, int] | None:
    """A tutorial may start its server under a heading such as "Hosting your app", and go on to ask it."""
    server = next((row for row in still_in(rows) if stays_up(row)), None)
    if server is None or not cues.heading_for_others(server):
        return None
    later = (row for row in rows[rows.index(server) :] if not cues.heading_for_others(row))
    talking = next((row for row in later if is_a_client(row) or stays_up(row)), None)
    return server.section if talking and is_a_client(talking) else None

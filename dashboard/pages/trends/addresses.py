"""Where a command's page is, for a branch and a phase."""

from urllib.parse import urlencode

from django.urls import reverse

from dashboard.runs.models import Command


def command_address(repository_id: int, command_id: int, branch: str, phase: str, name: str = "command") -> str:
    query = urlencode({"branch": branch, "phase": phase} if phase else {"branch": branch})
    return f"{reverse(name, args=[repository_id, command_id])}?{query}"


def command_url(command: Command, branch: str, phase: str = "", name: str = "command") -> str:
    return command_address(command.repository_id, command.pk, branch, phase, name)

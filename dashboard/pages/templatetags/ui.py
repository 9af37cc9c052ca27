"""The components that every page is built from."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from checks.surface.reports import journey_title, wording
from checks.text.durations import duration
from checks.text.flags import without_flags
from dashboard.accounts.models import Role, User
from dashboard.pages import tabs, text
from dashboard.pages.icons import icon
from dashboard.pages.statuses import LOOKS
from dashboard.pages.trends.labels import look_of
from dashboard.pages.widgets import choice_box
from dashboard.repos.models import Repository
from dashboard.runs.inbox import approvable, signable
from dashboard.runs.models import Run
from dashboard.trends.status import Status, status_of_run

_OUR_OPENINGS = ("it ", "its ", "a ", "an ", "the ", "this ", "new since", "changed since")

register = template.Library()
register.simple_tag(icon)
register.simple_tag(choice_box)
register.filter(journey_title)
register.filter(without_flags)
register.filter(text.shown)
register.filter(text.prose)
register.filter(text.note)
register.filter(duration)
register.filter(wording.counted)


@register.simple_tag
def pill(status: str, label: str = "") -> SafeString:
    look = LOOKS[status]
    return format_html('<span class="pill {}">{}{}</span>', look.tone, icon(look.icon), label or look.label)


@register.simple_tag
def status_pill(status: Status) -> SafeString:
    """Never one without the other: the status, and how much was checked."""
    look = look_of(status)
    html = '<span class="pill {}">{}{}</span> <span class="coverage">{}</span>'
    return format_html(html, look.tone, icon(look.icon), look.label, status.coverage)


@register.simple_tag
def run_pill(run: Run) -> SafeString:
    return status_pill(status_of_run(run))


@register.simple_tag
def notice(level: str, message: str) -> SafeString:
    look, role = LOOKS[level], "alert" if level == "error" else "status"
    html = '<div class="notice {}" role="{}">{}<p>{}</p></div>'
    return format_html(html, look.tone, role, icon(look.icon), text.prose(message))


@register.simple_block_tag
def empty_state(content: str, heading: str, symbol: str = "info") -> SafeString:
    return format_html('<div class="empty">{}<h2>{}</h2>{}</div>', icon(symbol), heading, content)


@register.filter
def when(moment: datetime | None, style: str = "relative") -> str:
    """In UTC, which the browser turns into local time: "5 minutes ago", or with "exact" the date and time."""
    if not moment:
        return ""
    utc = moment.astimezone(UTC)
    html = '<time datetime="{}" data-local="{}">{}</time>'
    return format_html(html, utc.isoformat(timespec="seconds"), style, f"{utc:%Y-%m-%d %H:%M} UTC")


@register.filter
def sentence(phrase: str) -> str:
    """With a full stop, and a capital unless it starts with a name from a command, whose case matters."""
    start = phrase[:1].upper() if phrase.startswith(_OUR_OPENINGS) else phrase[:1]
    return start + phrase[1:] + ("" if phrase.endswith((".", "?")) else ".")


@register.filter
def has_role(user: object, role: str) -> bool:
    return isinstance(user, User) and user.has_role(role)


@register.inclusion_tag("components/tabs.html", takes_context=True)
def site_tabs(context: RequestContext) -> dict[str, Any]:
    links = _links(context, tabs.SITE_TABS)
    if has_role(context["user"], Role.APPROVER):
        count = context.get("inbox_count") or len(approvable(context["user"])) + len(signable(context["user"]))
        next(link for link in links if link["name"] == "inbox")["count"] = count
    return {"label": "Site", "tabs": links}


@register.inclusion_tag("components/tabs.html", takes_context=True)
def repository_tabs(context: RequestContext, repository: Repository) -> dict[str, Any]:
    here = getattr(context["request"].resolver_match, "url_name", "")
    entries = [tab for tab in tabs.REPOSITORY_TABS if tab.url_name == here or tab.applies_to(repository)]
    return {"label": "Repository", "tabs": _links(context, entries, repository.pk)}


@register.inclusion_tag("components/tabs.html", takes_context=True)
def settings_tabs(context: RequestContext) -> dict[str, Any]:
    return {"label": "Settings", "tabs": _links(context, tabs.SETTINGS_TABS)}


def _links(context: RequestContext, entries: Iterable[tabs.Tab], *args: int) -> list[dict[str, Any]]:
    """The tabs that this person may open. The current one has the longest URL that the page's own starts with."""
    links: list[dict[str, Any]] = [
        {"label": tab.label, "name": tab.url_name, "url": reverse(tab.url_name, args=args)}
        for tab in entries
        if has_role(context["user"], tab.role)
    ]
    path = context["request"].path
    above = [link for link in links if path.startswith(link["url"])]
    current = max(above, key=lambda link: len(link["url"]), default=None)
    return [link | {"current": link is current} for link in links]

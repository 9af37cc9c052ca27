"""Tags for the pages that show a plan's commands."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from checks.reports import wording
from dashboard.pages.plans.source import source_url
from dashboard.pages.text import shown

register = template.Library()
register.simple_tag(source_url)
register.filter(wording.stop_rule)


@register.simple_tag
def source_link(plan_id: int, file: str, line: int) -> SafeString:
    return format_html('<a class="source" href="{}">{}:{}</a>', source_url(plan_id, file, line), shown(file), line)


@register.simple_tag
def setting_change(name: str, before: object, after: object) -> str:
    return f"{name.replace('_', ' ').capitalize()}: {_in_words(before)} → {_in_words(after)}"


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return (", ".join(value) or "none") if isinstance(value, tuple) else str(value)

"""The components of trends."""

from functools import cache

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from dashboard.pages.templatetags.ui import pill
from dashboard.pages.trends import addresses, charts, looks
from dashboard.runs.models import Command
from dashboard.trends.health import Health
from dashboard.trends.models import Track

register = template.Library()
register.simple_tag(charts.strip)
register.simple_tag(addresses.command_url)


@register.simple_tag
@cache
def state_pill(state: str) -> SafeString:
    return pill(*looks.STATES[state])


@register.simple_tag
def headline(track: Track) -> SafeString:
    """Never one without the other: a track's health, and how much its last run checked."""
    state = looks.headline_of(track)
    coverage = track.coverage.removeprefix("passed ") if state == Health.PASSED else track.coverage
    return format_html('{} <span class="coverage">{}</span>', state_pill(state), coverage)


@register.filter
def name_of(of: Command) -> str:
    """In one short line. Its own page shows it whole."""
    first, _, rest = (of.family or of.text).partition("\n")
    return first[:200] + "…" * bool(rest or first[200:])

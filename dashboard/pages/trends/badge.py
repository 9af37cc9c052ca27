"""The status badge, for a README."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_safe

from dashboard.accounts.models import User
from dashboard.pages.trends.panel import asked_branch
from dashboard.repos.models import Repository
from dashboard.trends.health import Health
from dashboard.trends.models import Track

_LABEL = "docs"
_GREY = "#5f6875"
# A known failure is still a failure, and the runner's fault is not the repository's.
_COLOURS = {Health.PASSED: "#1a7f45", Health.FAILING: "#c4262e", Health.KNOWN: "#c4262e", Health.UNTICKED: "#946000"}
_CHARACTER, _MARGIN = 6, 7


@login_not_required
@require_safe
def badge(request: HttpRequest, pk: int) -> HttpResponse:
    """A badge that is off, or restricted and not for this person, gets the same answer as no repository."""
    repository = get_object_or_404(Repository, pk=pk, badge=True)
    if repository.restricted and not (isinstance(request.user, User) and repository.is_visible_to(request.user)):
        raise Http404
    track = Track.find(repository, asked_branch(request, repository))
    health = track.health
    words = health.label.lower()
    if track.run:
        words = track.coverage if health == Health.PASSED else f"{words}: {track.coverage}"
    response = HttpResponse(_drawn(words, _COLOURS.get(health, _GREY)), content_type="image/svg+xml")
    # An image proxy that kept a green badge would flatter, and would outlast turning it off.
    response["Cache-Control"] = "private, no-store" if repository.restricted else "no-cache"
    return response


def badge_markdown(repository: Repository) -> str:
    image, page = (settings.SITE_URL + reverse(name, args=[repository.pk]) for name in ("badge", "repository"))
    return f"[![Do the documented commands work?]({image})]({page})"


def _drawn(words: str, colour: str) -> str:
    """The viewer's font is unknown, so each text is fitted to the width that is set aside for it."""
    label, message = len(_LABEL) * _CHARACTER, len(words) * _CHARACTER
    split = label + 2 * _MARGIN
    parts = [(_LABEL, _MARGIN, label), (words, split + _MARGIN, message)]
    context = {"parts": parts, "title": f"{_LABEL}: {words}", "colour": colour, "split": split}
    return render_to_string("trends/badge.svg", context | {"width": split + message + 2 * _MARGIN})

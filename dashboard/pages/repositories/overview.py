"""A repository's first tab: where it stands now, and how it got there."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from checks.model.journeys import BEST
from dashboard.pages.access import find_repository
from dashboard.pages.repositories.history import plans_of, runs_of
from dashboard.pages.trends.badge import badge_markdown
from dashboard.pages.trends.panel import asked_branch, asked_track, trend_of
from dashboard.repos.models import Repository
from dashboard.runs.models import Plan
from dashboard.runs.offers import unwatched_offers
from dashboard.trends.status import watched_tracks, worst

_NEEDS_ATTENTION = (Plan.State.READING, Plan.State.WAITING, Plan.State.FAILED)
_LATEST, _SHOWN = 10, 4


@require_safe
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    repository = find_repository(request, pk)
    tracks = watched_tracks(repository, asked_branch(request, repository))
    track = (
        asked_track(request, repository) if "journey" in request.GET else worst(one for one in tracks if not one.phase)
    )
    offers = unwatched_offers(repository)
    several = len(repository.watched_journeys) > 1
    context = {
        "repository": repository,
        "plans": open_plans(repository),
        "tracks": tracks,
        "several": several,
        "offers": offers,
        "other_offers": [offer for offer in offers if not offer.is_best],
        "trend": trend_of(request, track),
        "runs": list(runs_of(repository)[:5]),
        "badge_journey": track.journey if several else "",
        "badge_markdown": badge_markdown(repository, track.journey if several else ""),
        "owners": list(repository.owners.all()),
    }
    return render(request, "repository/overview.html", context)


def open_plans(repository: Repository) -> list[Plan]:
    """Of the latest plans, those that need attention and have no successor."""
    newest: dict[tuple[object, ...], Plan] = {}
    for plan in plans_of(repository).filter(pull_request=None)[:_LATEST]:
        is_unnamed = plan.batch_id is None and plan.journey in ("", BEST)  # A later plan has the real name.
        if not (is_unnamed and any(later.branch in (plan.branch, repository.branch) for later in newest.values())):
            newest.setdefault((plan.phase, plan.journey, plan.branch), plan)
    return [plan for plan in newest.values() if plan.current_state in _NEEDS_ATTENTION][:_SHOWN]

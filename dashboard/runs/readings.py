"""What a repository's latest readings say of it. The web process never reads git, so this is all that it knows."""

from django.db.models import QuerySet

from dashboard.repos.models import Repository
from dashboard.runs.models import Plan


def latest_docs_reading(repository: Repository, branch: str = "") -> Plan | None:
    """Of `branch`, or of the repository's own."""
    return _readings(repository).filter(kind=Plan.Kind.DOCS, branch=branch or repository.branch).first()


def reading_with_manifest(repository: Repository, branch: str = "") -> Plan | None:
    """The latest of `branch`, if it found a gate manifest.

    With no branch it is the repository's own, or else the very latest, since a manifest starts life on a branch.
    """
    readings = _readings(repository)
    latest = readings.filter(branch=branch).first() if branch else readings.first()
    candidates = [latest]
    if latest and not branch and latest.branch != repository.branch:
        candidates.insert(0, readings.filter(branch=repository.branch).first())
    return next((plan for plan in candidates if plan and plan.runner.gates), None)


def unread_request(repository: Repository, reading: Plan | None, branch: str = "") -> Plan | None:
    """The branch's last docs plan, if it came after `reading` and is still being read, or could not be."""
    plans = repository.plans.filter(kind=Plan.Kind.DOCS, branch=branch or repository.branch, batch=None)
    return plans.filter(pull_request=None, pk__gt=reading.pk if reading else 0).order_by("-pk").first()


def read_branches(repository: Repository) -> list[str]:
    """The repository's own branch, and those of its latest readings."""
    latest = _readings(repository).values_list("branch", flat=True)[:200]
    return [name for name in dict.fromkeys([repository.branch, *latest]) if name][:20]


def has_gates(repository: Repository) -> bool:
    """Its history stays in reach after the manifest has gone."""
    return bool(reading_with_manifest(repository)) or repository.runs.filter(kind=Plan.Kind.GATES).exists()


def _readings(repository: Repository) -> QuerySet[Plan]:
    """A repeated run and a pull request say nothing about where a branch is now."""
    return (
        repository.plans.filter(again_json="", pull_request=None)
        .exclude(batch=None)
        .exclude(kind=Plan.Kind.CI)
        .defer("content_json")
        .order_by("-pk")
    )

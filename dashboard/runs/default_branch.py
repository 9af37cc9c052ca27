"""The first fetch finds a repository's default branch, and a later one may find that it has been renamed."""

from dashboard.audit.trail import record
from dashboard.repos.models import Repository
from dashboard.runs import standing
from dashboard.runs.models import Plan, StandingApproval
from dashboard.runs.records import WORKER
from dashboard.runs.signals import branch_renamed


def follow_default(repository: Repository, gone: str, default: str, keeps_history: bool) -> None:
    """For a locked repository. Standing approvals lapse, since their signers vouched for the old name's protection."""
    if repository.branch != gone:
        return
    repository.branch = default
    repository.save(update_fields=["branch"])
    if not gone:
        return
    if keeps_history and not repository.runs.filter(branch=default, pull_request=None).exists():
        repository.runs.filter(branch=gone, pull_request=None).update(branch=default)
        branch_renamed.send(Repository, repository=repository, old=gone, new=default)
    record(WORKER, "repo.changed", repo=repository, before={"branch": gone}, after={"branch": default})
    given = repository.standing_approvals.filter(state__in=StandingApproval.OPEN, batch__plan__branch=gone)
    for approval in given.exclude(batch__plan__kind=Plan.Kind.CI):
        standing.close(WORKER, approval, StandingApproval.State.LAPSED)

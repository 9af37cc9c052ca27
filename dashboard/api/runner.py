from django.http import HttpRequest
from pydantic import Field

from dashboard.api.access import Routes, find_repository
from dashboard.api.shapes import Answer
from dashboard.errors import Conflict
from dashboard.runs.readings import latest_docs_reading
from dashboard.stored import storable

router = Routes(tags=["Runner"])


class RunnerEvidence(Answer):
    path: str
    sha256: str | None = Field(description="Null where only its presence counts.")


class RunnerChoice(Answer):
    template: str
    problem: str = Field(description="Why there is no script. The fields that follow are then empty.")
    ecosystem: str
    version: str
    evidence: list[RunnerEvidence]
    steps: list[list[str]]
    output: str = Field(description="Where the file belongs, from the repository's root.")
    script: str = Field(description="The file. Saved as UTF-8, it has the digest `sha256`.")
    sha256: str


class RunnerPlan(Answer):
    plan: int = Field(description="The plan whose reading generated it.")
    branch: str
    commit: str
    choices: list[RunnerChoice] = Field(description="One, or one a template where several fit.")


@router.get("/repos/{int:id}/runner", response=RunnerPlan)
def get_the_runner(request: HttpRequest, id: int, branch: str = "") -> object:
    """The generator's plan and file, as of the branch's latest docs plan. Nothing is written to the repository."""
    plan = latest_docs_reading(find_repository(request, id), storable(branch))
    if plan is None:
        raise Conflict("This branch has not been read yet. Request a plan of it, and ask again once that is read.")
    return {"plan": plan.pk, "branch": plan.branch, "commit": plan.commit, "choices": plan.runner.offers}

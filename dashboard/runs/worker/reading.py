"""Fetches a requested branch and reads it into a plan."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from django.utils import timezone

from checks.errors import CountersignError
from checks.model import plans
from checks.model.journeys import DECLARED
from checks.surface.gates import MANIFEST, Outline, read_outline
from checks.surface.git import CommitTree, ask
from checks.surface.reading import choose_docs, missing_tools, read_plan, this_machine
from checks.surface.runner import offers
from checks.surface.running import best_sandbox, describe
from dashboard.repos.mirrors import Mirror
from dashboard.repos.models import Repository
from dashboard.repos.remotes import NoSuchBranch
from dashboard.repos.trail import corrected_branch
from dashboard.runs import jobs, previewing
from dashboard.runs.models import Plan
from dashboard.runs.models.facts import RunnerFacts
from dashboard.runs.offers import journey_offers
from dashboard.runs.worker.presence import Presence, raise_if_stopping
from dashboard.runs.worker.proposed import proposed_changes

_SOURCES: tuple[plans.Source | None, ...] = (None, "agents", "readme")


def read(plan_id: int, presence: Presence) -> None:
    """Reading runs nothing of the repository's, so a plan whose reader has died is simply read again."""
    if plan := jobs.claim(Plan, plan_id, presence):
        with jobs.working_on(plan, previewing.fail):
            previewing.publish(plan, _read(plan, Mirror(plan.repository, raise_if_stopping, gives_way=True)))


def _read(plan: Plan, mirror: Mirror) -> previewing.Found:
    repository = plan.repository
    branch, commit, head_at = plan.branch, plan.commit, plan.head_at
    if commit:
        mirror.obtain(commit, branch, plan.head_ref)
    else:
        branch, commit = _head(plan, mirror)
        head_at = timezone.now()
    open_tree = partial(CommitTree, mirror.path, commit)
    reading = plans.Reading(repository.name, _origins(plan), source="all", extra_docs=tuple(repository.extra_docs))
    content = read_plan(open_tree, _for_its_line(reading, plan))
    tree, sandbox = open_tree(), best_sandbox()
    sources: dict[str, list[str]] = (
        {} if plan.phase else {source or "": _docs(tree, reading, source) for source in _SOURCES}
    )
    runner = RunnerFacts(
        sandbox,
        describe(sandbox, "on"),
        describe(sandbox, "off"),
        missing_tools(content, tree, this_machine()),
        with_limited_network=describe(sandbox, "limited"),
    )
    if not plan.phase:
        runner = replace(runner, offers=offers(tree), journeys=journey_offers(content, sources[""], sandbox))
    if MANIFEST in tree.entries:
        runner = replace(runner, gates=read_outline(open_tree) if plan.phase else _outline_or_problems(open_tree))
        if runner.gates and runner.gates.phases:
            content = replace(content, files={MANIFEST: tree.text(MANIFEST) or "", **content.files})
    if plan.pull_request is not None:
        runner = replace(runner, proposed=proposed_changes(mirror, plan.base_branch, commit, content.files))
    continues = branch != plan.branch and mirror.leads_to(commit, _last_commit(plan))
    return previewing.Found(branch, commit, head_at, content, sources, runner, continues)


def _head(plan: Plan, mirror: Mirror) -> tuple[str, str]:
    """When the repository's own branch, which was there before, has gone, the remote's default takes its place."""
    try:
        return mirror.fetch(plan.branch)
    except NoSuchBranch as missing:
        if missing.default and _is_of_its_own_branch(plan, missing.default) and _last_commit(plan):
            return mirror.fetch(missing.default)
        raise


def _is_of_its_own_branch(plan: Plan, default: str) -> bool:
    """Also if another journey's plan, which was requested with it, has already followed the default."""
    repository = Repository.objects.get(pk=plan.repository_id)
    if repository.branch == default:
        return corrected_branch(repository, plan.branch, plan.created_at) == default
    return repository.branch == plan.branch


def _last_commit(plan: Plan) -> str:
    """The latest that was read of the plan's branch, or ""."""
    read = plan.repository.plans.filter(branch=plan.branch, pull_request=None).exclude(commit="")
    return read.order_by("head_at").values_list("commit", flat=True).last() or ""


def _for_its_line(reading: plans.Reading, plan: Plan) -> plans.Reading:
    if plan.phase:
        return replace(reading, kind="gates", phase=plan.phase)
    named = () if plan.journey in ("", DECLARED) else (plan.journey,)
    return replace(reading, offer_journeys=True, journeys=named, doc_globs=tuple(plan.doc_globs))


def _outline_or_problems(open_tree: Callable[[], CommitTree]) -> Outline:
    """A broken manifest is no reason to leave the docs unchecked."""
    try:
        return read_outline(open_tree)
    except CountersignError as error:
        return Outline(problems=tuple(str(error).splitlines()))


def _docs(tree: CommitTree, reading: plans.Reading, source: plans.Source | None) -> list[str]:
    """The repository's extra docs go with the usual source, but not with one that names a single doc."""
    narrowed = replace(reading, source=source, extra_docs=() if source else reading.extra_docs)
    return [doc.path for doc in choose_docs(tree, narrowed)[0]]


def _origins(plan: Plan) -> tuple[str, ...]:
    """A local checkout's docs clone it by the URL of its own remote."""
    repository = plan.repository
    remote = ask(Path(repository.url), "config", "--get", "remote.origin.url") if repository.is_local else None
    return (repository.url, remote) if remote else (repository.url,)

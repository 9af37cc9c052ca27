"""The selection that a journey's or a phase's next plan starts from, and who answers for it.

Whoever changed it stays a requester of later plans until the change is approved or taken back, so that a fresh plan
doesn't launder it.
"""

from dataclasses import replace

from checks.model.batches import Options
from checks.surface.selecting import former_selves, options_for
from dashboard import stored
from dashboard.runs.drafting import candidates, draft_batch
from dashboard.runs.models import Batch, Plan, Selection
from dashboard.runs.models.batches import Choice

MOST_SECONDS = 86_400


def opening_batch(plan: Plan, requester_ids: list[int | None]) -> Batch:
    """The plan's journey as it was last chosen. It is not yet saved."""
    selection = _selection(plan)
    choice = stored.load(Choice, plan.again_json) if plan.again_json else _following_edits(plan, selection)
    batch = draft_batch(plan, choice, [*requester_ids, *selection.author_ids])
    batch.author_ids = selection.author_ids
    return batch


def remember(batch: Batch, author_id: int) -> None:
    if not batch.plan.reads_the_branch:
        return
    selection = _selection(batch.plan)
    selection.author_ids = sorted({*selection.author_ids, author_id})
    _keep(selection, batch.choice, batch.plan)


def note_approval(batch: Batch) -> None:
    """If this batch is the remembered selection, its authors' change is now approved."""
    if batch.plan.again_json and batch.plan.pull_request is None:
        _keep_allowed_hosts(batch)
    if selection := _selection_that_is(batch):
        selection.author_ids = [pk for pk in selection.author_ids if pk not in batch.requester_ids]
        selection.save()


def note_decline(batch: Batch) -> None:
    """What was changed on a declined plan is taken back, so that nobody goes on answering for it."""
    if selection := _selection_that_is(batch):
        opening = next(one for one in batch.plan.batches.order_by("pk") if one.journey == batch.journey)
        selection.author_ids = opening.author_ids
        _keep(selection, opening.choice, batch.plan)


def _keep_allowed_hosts(batch: Batch) -> None:
    """Of a repeated run only its hosts are remembered, or the next plan would be refused the same ones."""
    selection = _selection(batch.plan)
    choice = _remembered(batch.plan, selection)
    if choice.options.network is None and (added := set(batch.options.hosts) - set(choice.options.hosts)):
        hosts = tuple(sorted({*choice.options.hosts, *added}))
        _keep(selection, replace(choice, options=replace(choice.options, hosts=hosts)), batch.plan)


def _keep(selection: Selection, choice: Choice, plan: Plan) -> None:
    selection.choice_json, selection.stated_timeout = stored.dump(choice), _stated_timeout(plan)
    selection.save()


def _remembered(plan: Plan, selection: Selection) -> Choice:
    """Of a remembered timeout and one that is edited in the settings file, the later wins."""
    if selection.choice_json == "{}":
        return Choice(untouched_options(plan))
    choice = stored.load(Choice, selection.choice_json)
    if selection.stated_timeout in (None, _stated_timeout(plan)):
        return choice
    return replace(choice, options=replace(choice.options, timeout=untouched_options(plan).timeout))


def _stated_timeout(plan: Plan) -> int:
    return min(options_for(plan.content, plan.journey).timeout, MOST_SECONDS)


def _selection(plan: Plan) -> Selection:
    return plan.repository.selections.get_or_create(kind=plan.kind, phase=plan.phase, journey=plan.journey)[0]


def _selection_that_is(batch: Batch) -> Selection | None:
    selection = _selection(batch.plan)
    if not batch.plan.reads_the_branch or selection.choice_json == "{}":
        return None
    remembered = draft_batch(batch.plan, _remembered(batch.plan, selection), ())
    return selection if remembered.choice == batch.choice else None


def untouched_options(plan: Plan) -> Options:
    if plan.kind == Plan.Kind.GATES:
        return Options(stop_after=0)  # As on the command line, one failure hides no other.
    options = options_for(plan.content, plan.journey)
    if group := plan.repository.group:
        limits = group.limits
        if options.timeout != Options.timeout:  # The settings file overrides the group.
            limits.pop("timeout", None)
        options = replace(options, **limits)
    return replace(options, timeout=min(options.timeout, MOST_SECONDS))


def _following_edits(plan: Plan, selection: Selection) -> Choice:
    """An edit changes a command's id, and a command that a person unticked must not come back for that."""
    choice = _remembered(plan, selection)
    now = {command.id: command for command in candidates(plan)}
    missing = set(choice.options.exclude) - now.keys()
    earlier = Plan.objects.filter(repository=plan.repository_id, kind=plan.kind, phase=plan.phase, journey=plan.journey)
    earlier = earlier.filter(pk__lt=plan.pk, branch__in=(plan.branch, plan.base_branch, plan.repository.branch))
    before = earlier.exclude(batch=None).order_by("pk").last() if missing else None
    if before is None:
        return choice
    then = {command.id: command for command in candidates(before)}
    gone = [then[key] for key in sorted(missing & then.keys())]
    edited = former_selves(gone, [now[key] for key in now if key not in then], lambda command: command.file)
    exclude = tuple(sorted({*choice.options.exclude, *(command.id for command in edited)}))
    choice = replace(choice, options=replace(choice.options, exclude=exclude))
    if plan.reads_the_branch:
        _keep(selection, choice, plan)
    return choice

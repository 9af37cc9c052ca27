"""A checkout, read into a plan and a batch that a person can still change."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from checks.errors import CountersignError
from checks.journeys.selecting import journey_named, options_for, select
from checks.model.batches import Batch, Options
from checks.model.commands import Command
from checks.model.journeys import BEST, DECLARED
from checks.model.plans import Plan, Reading, Source
from checks.model.sandboxes import UNCONFINED, Sandbox
from checks.pipeline.reading import read_plan
from checks.repository.git import ask, checkout_root, repository_name
from checks.repository.trees import WorkingTree

_ABOUT_ROWS = ("include", "exclude")


@dataclass(frozen=True)
class Proposal:
    tree: WorkingTree
    reading: Reading
    plan: Plan
    given: dict[str, Any]  # The options that were typed, which hold for whichever journey is chosen.
    options: Options
    batch: Batch

    @property
    def root(self) -> Path:
        return self.tree.root

    @property
    def notices(self) -> list[str]:
        return list((journey_named(self.plan, self.batch.journey) or self.plan).notices)

    @cached_property
    def offers(self) -> list[Batch]:
        """The batch of each journey, and last of the declared rule."""
        names = (*(journey.name for journey in self.plan.journeys), DECLARED)
        return [self.batch if name == self.batch.journey else self.following(name).batch for name in names]

    def choosing(self, options: Options) -> "Proposal":
        return replace(self, options=options, batch=select(self.plan, options, self.batch.settings.sandbox))

    def following(self, journey: str) -> "Proposal":
        return self.choosing(replace(options_for(self.plan, journey), **self.given))

    def unticking(self, command: Command) -> "Proposal":
        return self.choosing(replace(self.options, exclude=(*self.options.exclude, command.id)))

    def ticking(self, command: Command) -> "Proposal":
        """With `command` ticked as well as every row that is, even past the cap."""
        # An excluded FILE:LINE may name several inline commands, and the others stay out.
        names = self.options.exclude
        commands = [row.command for row in self.batch.rows]
        excluded = [other.id for other in commands if other.id in names or other.source in names]
        options = replace(
            self.options,
            include=(*self.options.include, command.id),
            exclude=tuple(name for name in excluded if name != command.id),
            max_commands=max(self.options.max_commands, len(self.batch.ticked) + 1),
        )
        return self.choosing(options)

    def is_stale(self) -> bool:
        """Whether the checkout would now give another plan."""
        now = read_plan(partial(WorkingTree, self.root), self.reading)
        return (now.commit, now.commands, now.journeys) != (self.plan.commit, self.plan.commands, self.plan.journeys)


def propose(
    path: Path,
    source: Source | None,
    unconfined: bool,
    journey: str | None,
    docs: tuple[str, ...],
    *,
    has_a_person: bool,
    lists_journeys: bool = False,
    **typed: Any,
) -> Proposal:
    """Read the checkout that holds `path`. `typed` holds fields of `Options`, with None for those left alone."""
    root = checkout_root(path)
    if root is None:
        raise CountersignError("dynamic-check needs a git checkout")
    given = {name: value for name, value in typed.items() if value is not None}
    of_rows = {name: given.pop(name) for name in _ABOUT_ROWS}
    remotes = _remotes(root)
    name = repository_name(remotes.get("origin", ""))
    reading = Reading(
        name if name.strip(".") else root.name,
        tuple(remotes.values()),
        source=source,
        offer_journeys=has_a_person or lists_journeys,
        journeys=(journey,) if journey else (),
        doc_globs=docs,
        provide_for=Options(**of_rows) if given.get("provide") and journey in (None, DECLARED) else None,
        folder=path.resolve().relative_to(root.resolve()).as_posix(),
    )
    tree = WorkingTree(root)
    plan = read_plan(partial(WorkingTree, root), reading, meanwhile=partial(_get_ready, tree, has_a_person))
    if journey is None and source:
        journey = DECLARED
    elif journey is None and has_a_person and not any(of_rows.values()):
        journey = plan.named[0] if len(plan.named) == 1 else BEST
    elif journey not in (None, BEST, DECLARED):
        journey = plan.named[0]
    options = replace(options_for(plan, journey or ""), **given, **of_rows)
    sandbox: Sandbox = UNCONFINED if unconfined else _best_sandbox()
    return Proposal(tree, reading, plan, given, options, select(plan, options, sandbox))


def _get_ready(tree: WorkingTree, previewed: bool) -> None:
    """Slow starts, made while a child process reads the docs."""
    _best_sandbox()
    _ = tree.entries
    import_module("checks.cli.preview" if previewed else "checks.reports.documents")


def _best_sandbox() -> Sandbox:
    from checks.execution.sandboxes import best_sandbox

    return best_sandbox()


def _remotes(root: Path) -> dict[str, str]:
    """URLs by remote. A fork's doc clones the upstream, so every remote counts as this repository."""
    listing = ask(root, "config", "--get-regexp", r"^remote\..*\.url$") or ""
    pairs = (line.partition(" ") for line in listing.splitlines())
    return {key.removeprefix("remote.").removesuffix(".url"): url for key, _, url in pairs}

"""Works out the journeys that a reading asks for."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from checks.discovery.catalogue import matching
from checks.errors import CountersignError
from checks.journeys.contribute import contribute
from checks.journeys.drafts import DraftRow
from checks.journeys.examples import keep_the_first_examples
from checks.journeys.finishing import finished_rows
from checks.journeys.layout import Layout
from checks.journeys.library import Library
from checks.journeys.named import follow_a_page, follow_the_settings, leave_out_what_is_skipped, refuse_unknown_skips
from checks.journeys.tutorials.following import add_steps
from checks.journeys.use import use
from checks.model.commands import checked_by
from checks.model.journeys import BEST, DECLARED, Journey
from checks.model.plans import Plan, Reading
from checks.project.settings_file import JourneySettings, SettingsFile, suggestion


class _Recipe(NamedTuple):
    choose: Callable[[Library, Layout], list[DraftRow]]
    shorten: Callable[[list[DraftRow], Library], None] | None = None  # Once it is known which steps can run.
    skims: bool = False  # Its reader saves no file that another section shows.


_BUILT_IN = {"contribute": _Recipe(contribute, skims=True), "use": _Recipe(use, keep_the_first_examples)}


def with_journeys(plan: Plan, reading: Reading, settings: SettingsFile, library: Library) -> Plan:
    """Raises `CountersignError` for a name that matches nothing."""
    planner = _Planner(plan, settings, library)
    default = planner.name_for_the_default()
    asked = [planner.resolved(name) for name in reading.journeys if name not in (BEST, DECLARED)]
    offered = [*settings.journeys, *_BUILT_IN, *planner.pages_of_the_settings()] if reading.offer_journeys else []
    pages = matching(library.tree, reading.doc_globs)
    nearby = [path for path in library.kinds if posixpath.dirname(path) == reading.folder]
    best = default or (planner.best() if reading.offer_journeys or BEST in reading.journeys else DECLARED)
    wanted = [name for name in (best, *asked) if name != DECLARED]
    journeys = [planner.journey(name) for name in dict.fromkeys((*wanted, *offered, *pages, *nearby))]
    kept = tuple(journey for journey in journeys if journey.name in wanted or _has_steps(journey))
    names = {journey.name for journey in kept}
    notices = list(library.notices)
    if reading.folder != ".":
        notices.append(_about_the_subfolder(reading.folder, [path for path in nearby if path in names]))
    return replace(
        plan,
        journeys=tuple(replace(journey, notices=(*notices, *journey.notices)) for journey in kept),
        named=tuple(name for name in dict.fromkeys((*asked, *pages)) if name in names),
        best=best,
        default=default or DECLARED,
        notices=tuple(dict.fromkeys((*plan.notices, *notices))),
    )


def _about_the_subfolder(folder: str, pages: list[str]) -> str:
    offer = f"For its own, add --journey {pages[0]}." if pages else "It has no doc of its own with a step that can run."
    return f"The docs were read from the repository's root, not from {folder}/. {offer}"


def _has_steps(journey: Journey) -> bool:
    return any(row.skip is None for row in journey.rows)


class _Planner:
    def __init__(self, plan: Plan, settings: SettingsFile, library: Library) -> None:
        self._settings, self._library = settings, library
        self._declares_any = any(one.tier == "declared" and not one.hints for one in plan.commands)
        self._planned: dict[str, Journey] = {}

    def resolved(self, name: str) -> str:
        """A journey's own name: for a page, its path with links followed."""
        if name in self._settings.journeys or name in _BUILT_IN:
            return name
        if path := self._library.tree.resolve(name):
            return path
        known = [*self._settings.journeys, *_BUILT_IN, BEST, DECLARED, *self._library.kinds]
        raise CountersignError(
            f"There is no journey named {name!r}. Name contribute, use, best, declared, the path of a doc from the "
            f"root, or a journey of the settings file.{suggestion(name, known)}"
        )

    def name_for_the_default(self) -> str:
        name = self._settings.default
        if name == BEST:
            return self.best()
        try:
            return name if name in ("", DECLARED) else self.resolved(name)
        except CountersignError:
            known = [*self._settings.journeys, *_BUILT_IN, *self._library.kinds]
            raise self._settings.error(name, f"the default, `{name}`, is not a journey.", known=known) from None

    def pages_of_the_settings(self) -> list[str]:
        pages: list[str] = []
        for glob in self._settings.docs:
            try:
                pages += matching(self._library.tree, [glob])
            except CountersignError as error:
                raise self._settings.error(glob, str(error), known=self._library.kinds) from None
        self._library.tree.read_ahead(pages)
        return pages

    def best(self) -> str:
        steps = [row.command for row in self.journey("contribute").rows if row.skip is None]
        if checked_by(steps) == "checkout":
            return "contribute"
        if _has_steps(self.journey("use")):
            return "use"
        return "contribute" if steps and not self._declares_any else DECLARED

    def journey(self, name: str) -> Journey:
        if name not in self._planned:
            self._planned[name] = self._plan(name)
        return self._planned[name]

    def _plan(self, name: str) -> Journey:
        chosen = self._settings.journeys.get(name, JourneySettings())
        layout = Layout(self._library.project, self._library.repo)
        recipe = _BUILT_IN.get(name) or _Recipe(partial(follow_a_page, name))
        if chosen.follow:
            recipe = _Recipe(partial(follow_the_settings, name, self._settings))
        draft = recipe.choose(self._library, layout)
        if chosen.skip:
            leave_out_what_is_skipped(draft, chosen.skip)
            refuse_unknown_skips(name, self._settings, draft)
        add_steps(draft, self._library, layout, skims=recipe.skims)
        if recipe.shorten:
            recipe.shorten(draft, self._library)
        docs = tuple(dict.fromkeys(row.page for row in draft))
        journey = Journey(
            name,
            finished_rows(draft, self._library, layout),
            docs,
            chosen.follow or (() if name in _BUILT_IN else (name,)),
            layout.clone_at,
            timeout=chosen.timeout,
            strict_output=chosen.strict_output,
            notices=tuple(notice for doc in docs for notice in self._library.pages.read(doc).notices),
        )
        return self._library.equip(journey) if _has_steps(journey) else journey

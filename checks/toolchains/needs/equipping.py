"""From a journey to the tools, system packages and services that its reader is assumed to have."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from checks.discovery.pages import Page, Pages
from checks.model.journeys import Journey
from checks.model.provisions import Provision
from checks.project.project import Project
from checks.project.versions import Asked
from checks.repository.trees import Unreadable
from checks.toolchains.catalogue import TOOLS
from checks.toolchains.needs.gathering import Needs
from checks.toolchains.needs.hosts import addresses_behind
from checks.toolchains.needs.libraries import libraries_behind
from checks.toolchains.needs.names import names_of
from checks.toolchains.needs.preparing import preparations, programs_met, why_it_is_met
from checks.toolchains.needs.programs import Use, is_left_to_the_docs, languages_behind, uses_in
from checks.toolchains.needs.prose import Sentence, libraries_in, prerequisites, tools_in
from checks.toolchains.needs.stand_ins import stand_ins
from checks.toolchains.needs.stops import Stop, stops_of

_FRONT_PAGES = ("README.md", "README.rst", "readme.md", "Readme.md", "README.adoc")


def equip(journey: Journey, pages: Pages, project: Project, wanted: Sequence[Provision] = ()) -> Journey:
    """`wanted` is what the settings file names."""
    stops = list(stops_of(journey.rows, project.tree))
    needs = Needs(project, wanted)
    met, partly_met = {}, {}
    for stop, preparation in preparations(stops, project):
        needs.add_prepared(preparation, stop)
        if preparation.is_met and (preparation.provisions or stop.row.skip is None):
            met[stop.row.command.id] = why_it_is_met(preparation)
        elif stop.row.skip is None and (programs := programs_met(stop, project)):
            partly_met[stop.row.command.id] = programs
    steps = [stop for stop in stops if stop.row.skip is None and stop.row.command.id not in met]
    followed = list(_read(journey.docs, pages))
    front = [page for page in _read(_FRONT_PAGES, pages) if page.path not in journey.docs]
    for use in uses_in(steps, project):
        needs.add_used(use, is_unstated=not _is_mentioned(use, (*followed, *front)))
    _add_prerequisites(needs, steps, followed, front)
    for use in languages_behind(steps, project, has_a_language=needs.has_a_language):
        needs.add(use.tool.name, use.source, use.stop.folder)
    for library in libraries_behind(steps, project):
        needs.add_package(library)
    stands_in_for = _add_stand_ins(needs, steps)
    needs.uses_the_checkout = bool(stands_in_for) or not _keeps_to_its_own_folder(journey)
    provides = tuple(needs.provisions(steps))
    return replace(
        journey,
        met=met,
        partly_met=partly_met,
        provides=provides,
        stands_in_for=stands_in_for,
        addresses=addresses_behind(steps, project),
        notices=tuple(dict.fromkeys((*journey.notices, *needs.notices, *_unread(project)))),
    )


def _keeps_to_its_own_folder(journey: Journey) -> bool:
    folders = [row.folder for row in journey.rows if row.skip is None and row.folder]
    return bool(folders) and not journey.clone_at and all(folder.startswith("~/") for folder in folders)


def _unread(project: Project) -> Iterator[str]:
    for path, fault in project.faults.items():
        cause = fault.removeprefix(f"{path} was not read: ").partition("\n")[0][:200].rstrip(".")
        yield f"{path} was not read, so the runner may not provide what it asks for: {cause}."


def _read(paths: Iterable[str], pages: Pages) -> Iterator[Page]:
    for path in paths:
        with suppress(Unreadable):
            yield pages.read(path)


def _add_prerequisites(needs: Needs, steps: Sequence[Stop], followed: list[Page], front: list[Page]) -> None:
    """A front page that the journey doesn't follow may give a version, and adds no tool."""
    actions = [action for stop in steps for action in stop.row.command.actions]
    for sentence in (sentence for page in followed for sentence in _on_the_way(page, steps)):
        for asked in tools_in(sentence):
            needs.add_stated(asked, sentence.passage.text)
            if not is_left_to_the_docs(TOOLS[asked.name], ".", actions, needs.project):
                needs.add(asked.name, asked.source)
        for library in libraries_in(sentence):
            needs.add_package(Provision(library, kind="package", why=sentence.source))
    for asked in _versions_on(front):
        needs.add_stated(asked)


def _on_the_way(page: Page, steps: Sequence[Stop]) -> list[Sentence]:
    """Those beside a step, and then those under a heading of prerequisites or in a section round a step."""
    headings = [stop.row.command.context.headings for stop in steps if stop.row.command.context.page == page.path]
    beside, farther = [], []
    for sentence in prerequisites(page):
        above = sentence.passage.section.headings
        if above in headings:
            beside.append(sentence)
        elif sentence.is_under_prerequisites or any(of_a_step[: len(above)] == above for of_a_step in headings):
            farther.append(sentence)
    return beside + farther


def _versions_on(pages: list[Page]) -> Iterator[Asked]:
    for page in pages:
        for sentence in prerequisites(page):
            if sentence.is_under_prerequisites:
                yield from tools_in(sentence)


def _add_stand_ins(needs: Needs, steps: Sequence[Stop]) -> tuple[str, ...]:
    names = []
    found = list(stand_ins(steps, needs.project, needs.choice))
    obstacles = {each.name: each.obstacle for each in found if each.obstacle}  # It stands in for every step or none.
    for stand_in in found:
        if obstacle := obstacles.get(stand_in.name):
            checks = f"{stand_in.stop.source} installs the published `{stand_in.package.name}`, and not this commit"
            needs.notices.append(f"{checks}: {obstacle}.")
            continue
        names.append(stand_in.name)
        if stand_in.package.ecosystem == "python" and needs.project.manifests().files.get("Cargo.toml"):
            needs.add("rust", "Cargo.toml:1")  # The release is a wheel, and the checkout must be compiled.
    return tuple(dict.fromkeys(names))


def _is_mentioned(use: Use, pages: Iterable[Page]) -> bool:
    names = "|".join(map(re.escape, names_of(use.tool)))
    return any(re.search(rf"(?<![a-z])(?:{names})(?![a-z])", page.text.lower()) for page in pages)

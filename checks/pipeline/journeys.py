"""Adds the journeys to a plan of docs, each with what the runner would provide for it."""

from dataclasses import replace

from checks.discovery.pages import Pages
from checks.journeys.checked import with_what_each_exercises
from checks.journeys.selecting import declared_rows
from checks.model.batches import Options
from checks.model.journeys import DECLARED, Journey
from checks.model.plans import Plan, Reading
from checks.model.rows import Row
from checks.project.project import Project
from checks.project.settings_file import read_settings_file


def with_journeys_asked_for(plan: Plan, reading: Reading, project: Project, pages: Pages | None = None) -> Plan:
    pages = pages or Pages(project.tree, reading)
    declared = with_what_each_exercises([Row(command) for command in plan.commands], project, reading.repo)
    plan = replace(plan, commands=tuple(row.command for row in declared))
    if reading.provide_for:
        plan = replace(plan, declared_needs=_declared_needs(plan, reading.provide_for, pages, project))
    settings = read_settings_file(project.tree)
    if not (reading.offer_journeys or reading.journeys or reading.doc_globs or settings.default):
        return plan

    from checks.journeys.library import Library
    from checks.journeys.planning import with_journeys
    from checks.toolchains.needs.equipping import equip
    from checks.toolchains.needs.wanted import wanted_by

    def equipped(journey: Journey) -> Journey:
        return equip(journey, pages, project, wanted_by(settings, journey.name))

    plan = with_journeys(plan, reading, settings, Library(project, pages, equipped, plan.commands))
    followed = [pages.read(doc) for journey in plan.journeys for doc in journey.docs]
    texts = {path: text for page in followed for path, text in ({page.path: page.text} | dict(page.included)).items()}
    return replace(plan, files={**texts, **plan.files})


def _declared_needs(plan: Plan, options: Options, pages: Pages, project: Project) -> Journey:
    from checks.toolchains.needs.equipping import equip

    rows = tuple(declared_rows(plan, replace(options, max_commands=len(plan.commands)), {}))
    return replace(equip(Journey(DECLARED, rows, plan.docs), pages, project), rows=())

"""Rows that prepare a reader's machine, with containers or system packages, and the steps that stand on them."""

from dataclasses import replace

from checks.discovery.hints.platforms import confined_to
from checks.journeys import cues
from checks.journeys.drafts import DraftRow, depends_on, still_in
from checks.journeys.library import Library
from checks.journeys.purposes import SETS_UP
from checks.journeys.variants import is_special
from checks.model.actions import ActionKind
from checks.model.machines import PLAIN_LINUX
from checks.text.rules import Rules

_FOR_THE_MACHINE: frozenset[ActionKind] = frozenset({"container", "install-system"})
_STARTS_CONTAINERS = Rules(r"\b(?:docker|podman)(?:[ -]compose\b.* (?:up|start)\b| run\b.* (?:-d\w*|--detach)\b)")
_A_SERVICE = Rules(
    r"\b(?:databases?|db|services?|dependencies|brokers?|queue|infra\w*|needs?|requires?|first|before)\b", any_case=True
)
_THE_TESTS = Rules(r"(?<!integration )(?<!e2e )(?<!end )\btest(?:s|ing| suite| database)\b", any_case=True)


def leave_the_machine_to_the_runner(rows: list[DraftRow], library: Library) -> None:
    """`brew install jq && make` can run where the runner provides jq: then it is there only to `make`."""
    for row in rows:
        if not _also_does_other_work(row) or _is_said_to_be_for_another_platform(row):
            continue
        needed = {action.program for action in row.command.own_actions if action.kind in _FOR_THE_MACHINE}
        if needed <= set(library.alone(row).partly_met.get(row.command.id, ())):
            hints = tuple(hint for hint in row.command.hints if hint not in ("needs-docker", "other-platform"))
            row.command = replace(row.command, hints=hints)
            row.purposes -= _FOR_THE_MACHINE


def leave_out_what_the_machine_lacks(rows: list[DraftRow], library: Library) -> None:
    for index, row in enumerate(rows):
        if not row.is_out or row.lost_to or _is_said_to_be_for_another_platform(row) or _is_a_choice(row):
            continue
        later = still_in(rows[index + 1 :])
        if _is_the_only_set_up(row, rows):
            dependents = [other for other in later if other.section == row.section]
        else:
            dependents = _on_its_containers(row, later, library)
        for other in dependents:
            other.leave_out(depends_on(row))


def _also_does_other_work(row: DraftRow) -> bool:
    own = {action.kind for action in row.command.own_actions}
    return bool(own & _FOR_THE_MACHINE and own - _FOR_THE_MACHINE - {"prepare", "inspect", "help"})


def _is_said_to_be_for_another_platform(row: DraftRow) -> bool:
    nearest_first = (*row.command.context.remark.split("\n"), row.lead, *reversed(row.command.context.headings))
    platforms = next(filter(None, map(confined_to, nearest_first)), PLAIN_LINUX.platforms)
    return platforms.isdisjoint(PLAIN_LINUX.platforms)


def _is_a_choice(row: DraftRow) -> bool:
    return cues.is_an_aside(row) or cues.offers_another_way(row.lead) or cues.offers_another_way(row.remark)


def _is_the_only_set_up(row: DraftRow, rows: list[DraftRow]) -> bool:
    """As `brew install rare && make deps` may be."""
    sets_up = row.purposes & SETS_UP if _also_does_other_work(row) else frozenset()
    return bool(sets_up) and not any(other.purposes & sets_up for other in still_in(rows))


def _on_its_containers(row: DraftRow, later: list[DraftRow], library: Library) -> list[DraftRow]:
    """None where the runner provides what the containers would."""
    if not row.command.does("container") or not any(map(_STARTS_CONTAINERS.occur_in, row.command.texts)):
        return []
    dependents = [other for other in later if _needs_the_containers(other, row)]
    if dependents and any(provision.kind == "service" for provision in library.alone(row).provides):
        return []
    return dependents


def _needs_the_containers(row: DraftRow, start: DraftRow) -> bool:
    if not row.is_for("test", "migrate", "serve") or cues.offers_another_way(row.lead) or "unit" in row.command.text:
        return False
    if row.section != start.section:
        return row.is_for("test") and _THE_TESTS.occur_in(start.said)
    if _A_SERVICE.occur_in(start.said) or _THE_TESTS.occur_in(start.said):
        return is_special(row) or row.sequence == start.sequence or "integration" not in start.said.lower()
    return row.sequence == start.sequence and not start.remark and not cues.offers_another_way(row.remark)

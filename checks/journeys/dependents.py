"""Leaves out whatever depends on a step that was left out."""

import posixpath
import re

from checks.journeys import cues
from checks.journeys.drafts import DraftRow, depends_on, grouped
from checks.journeys.library import Library
from checks.journeys.machine import leave_out_what_the_machine_lacks
from checks.journeys.paths import moves
from checks.text.rules import Rules

_VARIABLE_SET = re.compile(r"(?m)^\s*(?:export +)?([A-Za-z_]\w*)=\S*\s*(?:#.*)?$|\bexport +([A-Za-z_]\w*)=")
_THE_ROOT = Rules(r"(?<![\w-])root\b")
_A_READERS_FOLDER = Rules(
    r"(?:^|/)(?:my|your|some|path)(?:[-_/]|app|\w*(?:project|package))|^project(?:[-_]\w+)?$", any_case=True
)


def leave_out_dependents(rows: list[DraftRow], library: Library) -> None:
    leave_out_what_the_machine_lacks(rows, library)
    for section in grouped(rows, lambda row: row.section):
        _after_a_lost_move(section, library)
    _without_their_variables(rows)
    _without_their_environment(rows)


def _after_a_lost_move(section: list[DraftRow], library: Library) -> None:
    """Once a reader has gone where the run can't follow, the rest of the block or list happens there."""
    lost: DraftRow | None = None
    for index, row in enumerate(section):
        if lost and _is_back_on_the_path(row, lost):
            lost = None
        if not row.is_out and not lost and library.tree.folders.isdisjoint(moves(row)):
            _leave_out_a_hopeless_move(row, section[:index])
        if lost:
            row.leave_out(depends_on(lost))
        elif row.is_out and moves(row) and not row.command.leaves_in and not row.is_another_way:
            lost = row


def _is_back_on_the_path(row: DraftRow, lost: DraftRow) -> bool:
    if row.command.leaves_in or _THE_ROOT.occur_in(f"{row.remark} {row.lead if row.block != lost.block else ''}"):
        return True
    stands_alone = bool(moves(row) and row.called[1:] and lost.called[1:])  # Each is `cd somewhere && something`.
    return not _is_for_good(lost) and (row.sequence != lost.sequence or stands_alone)


def _is_for_good(move: DraftRow) -> bool:
    """Whether the next blocks go on from it: it went into something that the reader made or fetched."""
    return move.skip == "left-out" and move.is_for("prepare") and not cues.heading_for_others(move)


def _leave_out_a_hopeless_move(row: DraftRow, before: list[DraftRow]) -> None:
    for target in moves(row):
        name = posixpath.basename(target.rstrip("/"))
        makers = [other for other in before if other.is_for("clone", "scaffold", "fetch", "account")]
        makers = [other for other in makers if not other.command.leaves_in and name in other.command.text]
        if makers and all(maker.is_out for maker in makers):
            row.leave_out(depends_on(makers[-1]))
        elif _A_READERS_FOLDER.occur_in(target) and not _is_mentioned(name, row, before):
            row.leave_out("It goes into a folder that only the reader has.")


def _is_mentioned(name: str, move: DraftRow, before: list[DraftRow]) -> bool:
    return name in move.command.text.rpartition("cd ")[0] or any(name in other.command.text for other in before)


def _without_their_variables(rows: list[DraftRow]) -> None:
    unset: dict[str, DraftRow] = {}
    for row in rows:
        for name, setter in unset.items():
            if re.search(rf"\$\{{?{name}\b", row.command.text):
                row.leave_out(depends_on(setter))
        for match in _VARIABLE_SET.finditer(row.command.text[:2000]):
            name = match[1] or match[2]
            if row.is_out and name not in ("PATH", "HOME"):
                unset[name] = row
            else:
                unset.pop(name, None)


def _without_their_environment(rows: list[DraftRow]) -> None:
    makers: list[DraftRow] = []
    for row in rows:
        if row.is_for("environment"):
            makers.append(row)
        elif row.is_for("activate") and makers and all(maker.is_out for maker in makers):
            row.leave_out(depends_on(makers[-1]))

"""Puts the checkout where the doc clones it."""

import posixpath
import re
from dataclasses import replace

from checks.journeys.drafts import DraftRow, grouped, still_in
from checks.journeys.layout import HOME, Layout
from checks.journeys.paths import clone_folder, folders_made, moves

_PLAIN_PATH = re.compile(r"(?:~/)?\w[\w.-]*(?:/\w[\w.-]*)*")
_TO_THE_PROJECT = re.compile(
    r"(?i)cd [^;&|]*(?:project|repo(?:sitory)?|clone|checkout|fork)(?:[-_ ](?:dir\w*|root))?\W*"
)
_STANDS_IN = "It makes room for the clone, for which the checkout stands in."


def place_the_checkout(rows: list[DraftRow], layout: Layout) -> None:
    _put_it_where_it_is_cloned(rows, layout)
    for block in grouped(rows, lambda row: row.block):
        if block[0].command.leaves_in is None and _goes_back_into_the_clone(block[0], layout):
            block[0].leave_out("It goes into the clone, for which the checkout stands in.")
            block[0].command = replace(block[0].command, leaves_in=".")
    for row in rows:
        if row.command.leaves_in is None and _goes_to_the_authors_clone(row, layout):
            row.leave_out("It goes to where the author keeps the clone, for which the checkout stands in.")
            row.command = replace(row.command, leaves_in=".")


def take_any_project_for_the_checkout(rows: list[DraftRow]) -> None:
    """To a contributor, `cd /path/to/project` can mean only one."""
    for row in rows:
        if "placeholder" in row.command.hints and _TO_THE_PROJECT.fullmatch(row.code):
            row.command = replace(row.command, hints=("self-clone",), leaves_in=".")


def _goes_back_into_the_clone(row: DraftRow, layout: Layout) -> bool:
    """Nobody starts work inside a Python package."""
    return row.words == ("cd", layout.repo) and f"{layout.repo}/__init__.py" in layout.project.tree.entries


def _goes_to_the_authors_clone(row: DraftRow, layout: Layout) -> bool:
    """As `cd $GOPATH/src/example.com/widget` does."""
    target = row.code.removeprefix("cd ").strip("\"'/")
    is_far_away = row.code.startswith("cd ") and not row.called[1:] and target.startswith(("~", "$"))
    is_named_so = posixpath.basename(target).removesuffix("-clone") == layout.repo
    return is_far_away and is_named_so and layout.resolve(layout.root, target) != layout.root


def _put_it_where_it_is_cloned(rows: list[DraftRow], layout: Layout) -> None:
    clone = next((row for row in rows if row.command.leaves_in and clone_folder(row) is not None), None)
    if clone is None:
        return
    before = [row for row in still_in(rows[: rows.index(clone)]) if row.section == clone.section]
    place = posixpath.dirname(layout.root)
    for target in (target for row in before for target in moves(row)):
        place = layout.resolve(place, target)
    named = clone_folder(clone) or layout.repo
    destination = layout.resolve(place, layout.repo if "PLACEHOLDER" in named or named == "." else named)
    is_at_home = destination.startswith(f"{HOME}/")
    wanted = "~" + destination.removeprefix(HOME) if is_at_home else posixpath.basename(destination)
    if wanted != layout.repo and _PLAIN_PATH.fullmatch(wanted) and not layout.clone_at:
        layout.clone_at = wanted
    for row in before:
        would_fail = bool(folders_made(row)) and "-p" not in row.words  # The folder is there already.
        if row.is_for("prepare") and (would_fail or (not is_at_home and (moves(row) or folders_made(row)))):
            row.leave_out(_STANDS_IN)

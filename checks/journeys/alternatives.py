"""Where a doc gives several ways to do one thing, a reader takes one."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from checks.discovery.hints.platforms import confined_to
from checks.journeys import cues
from checks.journeys.drafts import DraftRow, grouped, still_in
from checks.journeys.purposes import CHECKS, INSTALLS, RUNNERS
from checks.model.actions import ActionKind
from checks.model.machines import PLAIN_LINUX

Way = list[DraftRow]
_DONE_ONCE: frozenset[ActionKind] = INSTALLS | CHECKS | {"environment", "activate", "serve"}


def take_one_way(rows: list[DraftRow], favoured: Collection[str], *, among_tools: bool = True) -> None:
    """`favoured` are the tools that the lock files point to. A tutorial may well build with one tool, then another."""
    finders = [_tabs, _sibling_sections, _ways_joined_by_or]
    if among_tools:
        finders.append(_rival_tools)
    for find in finders:
        for ways in find(rows):
            _choose([way for way in ways if still_in(way)], favoured)


def _choose(ways: list[Way], favoured: Collection[str]) -> None:
    if len(ways) < 2:
        return
    has_a_task = any(row.ecosystem == "tasks" for way in ways for row in way)  # `make lint` suits any lock file.

    def merits(way: Way) -> tuple[bool, ...]:
        rows = still_in(way)
        suits_the_lock = not has_a_task and any(row.tool in favoured for row in rows)
        return _can_run(way), suits_the_lock, not any(map(_may_only_watch, rows))

    chosen = max(ways, key=merits)
    for way in ways:
        if way is not chosen:
            for row in way:
                row.give_way_to(still_in(chosen)[0])


def _may_only_watch(row: DraftRow) -> bool:
    return row.is_for("serve") and not row.starts_a_server and row.command.does("watch", "test")


def _can_run(way: Way) -> bool:
    """Whether more is left of it than a `cd`."""
    return any(not row.is_for("prepare") for row in still_in(way))


def _tabs(rows: list[DraftRow]) -> Iterator[list[Way]]:
    groups: dict[int, dict[str, Way]] = {}
    for row in rows:
        for tab in row.passage.tabs:
            groups.setdefault(tab.group, {}).setdefault(tab.title, []).append(row)
    for by_title in groups.values():
        yield [by_title[title] for title in sorted(by_title, key=_how_foreign)]


def _how_foreign(title: str) -> tuple[bool, bool]:
    """Where no tab is for Linux, one for another Unix comes nearest."""
    platforms = confined_to(title)
    return bool(platforms) and platforms.isdisjoint(PLAIN_LINUX.platforms), platforms == {"windows"}


def _sibling_sections(rows: list[DraftRow]) -> Iterator[list[Way]]:
    """Sections under one heading, each named for a method or a tool, that do the same thing."""
    for family in grouped(rows, lambda row: row.command.context.headings[:-1]):
        sections = [way for way in grouped(family, lambda row: row.section) if _is_named_for_a_method(way)]
        if sections:
            yield [way for way in sections if _aims(way) & _aims(sections[0])]


def _is_named_for_a_method(section: Way) -> bool:
    heading = section[0].command.heading
    return cues.names_a_method(heading) or any(row.tool and row.tool == heading.lower() for row in section)


def _ways_joined_by_or(rows: list[DraftRow]) -> Iterator[list[Way]]:
    for section in grouped(rows, lambda row: row.section):
        ways: list[Way] = []
        for before, part in pairwise(_parts(section)):
            if not _follows_an_or(before[-1], part[0]):
                yield ways
                ways = []
                continue
            other_way = _without_what_both_share(part, before) if part[0].block == before[-1].block else part
            ways = [*(ways or [_the_like_of(other_way, before)]), other_way]
        yield ways


def _parts(section: list[DraftRow]) -> list[Way]:
    """The section's rows, cut at each block, at each comment that says "or", and at each order in a sentence."""
    parts = [section[:1]]
    for before, row in pairwise(section):
        is_under_a_new_comment = row.comment_above not in ("", before.comment_above)
        if row.block != before.block or not row.command.context.in_block or _follows_an_or(before, row):
            parts.append([row])
        elif is_under_a_new_comment and cues.offers_another_way(parts[-1][0].comment_above):
            parts.append([row])  # That comment ends the other way.
        else:
            parts[-1].append(row)
    return parts


def _follows_an_or(before: DraftRow, row: DraftRow) -> bool:
    if row.command.context.shown and row.is_for("run", "unknown"):
        return False  # An example with output of its own is worth running too.
    if row.command.context.in_block:
        if row.block != before.block:
            return cues.offers_another_way(row.lead)
        if row.purposes == {"activate"} and before.is_for("environment"):
            return False  # Its "or" is about other shells.
        if row.command.context.remark == before.command.context.remark != "":
            return False  # One comment speaks for the lines below it.
        says_or = cues.offers_another_way(row.remark) and not _names_its_own_alternative(row)
        return says_or or before.comment_beside.strip("# ").lower() == "or"
    text = row.passage.text
    if row.block == before.block:
        between = text.partition(before.command.text)[2].partition(row.command.text)[0]
        words = re.findall(r"\w+", between.lower())
        return "or" in words[-1:] or ("or" in words[:1] and len(words) < 8)
    return cues.offers_another_way(text.partition("`")[0])


def _names_its_own_alternative(row: DraftRow) -> bool:
    """As `npm install  # or yarn` does, which says nothing of the line above."""
    return any(word in RUNNERS and word != row.tool for word in re.findall(r"\w+", row.comment_beside))


def _without_what_both_share(part: Way, before: Way) -> Way:
    """In one block, the lines after the other way go on for both."""
    done = {purpose for row in before for purpose in row.purposes}
    last = max((index for index, row in enumerate(part) if row.purposes & done), default=0)
    return part[: last + 1]


def _the_like_of(other_way: Way, part: Way) -> Way:
    """The end of `part` that `other_way` stands in for. The steps before that, such as a `cd`, serve both."""
    aims = _aims(other_way) or {purpose for row in other_way for purpose in row.purposes}
    if aims & INSTALLS and other_way[1:]:
        aims |= {"environment"}
    start = next((index for index, row in enumerate(part) if row.purposes & aims), len(part) - 1)
    return part[start:]


def _rival_tools(rows: list[DraftRow]) -> Iterator[list[Way]]:
    """One thing done in one ecosystem with different tools, as `npm install` and `yarn`, with no word between."""
    for aim in (INSTALLS, {"build"}, {"test"}, {"serve"}):
        doing = [row for row in still_in(rows) if row.purposes & aim and row.tool and not row.is_for("prepare")]
        for rivals in grouped(doing, lambda row: (row.ecosystem, row.command.context.headings[:-1])):
            ways = grouped(rivals, lambda row: row.tool)
            if not any(cues.is_under_a_side_heading(row) or _moves_first(row, rows) for row in rivals):
                yield [[*_its_environment(way[0], rows), *way] for way in ways]


def _moves_first(row: DraftRow, rows: list[DraftRow]) -> bool:
    """Whether its block goes into a folder, and so may be about another part of the project."""
    return any(call.goes_to for other in still_in(rows) if other.block == row.block for call in other.calls)


def _its_environment(install: DraftRow, rows: list[DraftRow]) -> Way:
    """The virtualenv that its block makes, unless the block has several installs that share it."""
    block = [row for row in rows if row.block == install.block]
    if len({row.tool for row in block if row.purposes & INSTALLS}) != 1 or not install.purposes & INSTALLS:
        return []
    return [row for row in block if row.purposes <= {"environment", "activate"}]


def _aims(way: Way) -> set[ActionKind]:
    aims = {purpose for row in way for purpose in row.purposes if purpose in _DONE_ONCE or "install" in purpose}
    return aims | INSTALLS if aims & INSTALLS else aims

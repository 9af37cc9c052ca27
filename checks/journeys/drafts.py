"""A journey while it is being worked out: each row is open at first, and ends up taken or left out, with a reason."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from checks.discovery.passages import Passage, plain
from checks.journeys.purposes import purposes_of, starts_a_server
from checks.model.actions import ActionKind
from checks.model.commands import Command
from checks.model.rows import Skip
from checks.model.steps import Step
from checks.shell.calls import Call
from checks.shell.invocations import Invocation, invocations


@dataclass(eq=False)
class DraftRow:
    command: Command
    passage: Passage
    skip: Skip | None = None
    reason: str = ""
    lost_to: "DraftRow | None" = None  # The first row of the way that was taken instead.
    place: str = ""  # Where a reader stands when they type it, and
    next_place: str = ""  # where that leaves them. Both are paths of a `Layout`.
    part: str = ""  # The tracked folder that it works on, from the root: ".", for one in a build folder.
    step: Step = field(default_factory=Step)
    warnings: tuple[str, ...] = ()

    @property
    def is_open(self) -> bool:
        return not self.reason

    @property
    def is_taken(self) -> bool:
        return bool(self.reason) and self.skip is None

    @property
    def is_out(self) -> bool:
        return self.skip is not None

    @property
    def is_another_way(self) -> bool:
        return self.lost_to is not None or "other-platform" in self.command.hints

    def give_way_to(self, other: "DraftRow") -> None:
        self.lost_to = other
        self.leave_out(f"It is another way to do what {other.command.source} does.")

    def take(self, reason: str) -> None:
        if self.is_open:
            self.reason = reason

    def leave_out(self, reason: str, skip: Skip = "left-out") -> None:
        if not self.is_out:
            self.skip, self.reason = skip, reason

    @cached_property
    def purposes(self) -> frozenset[ActionKind]:
        return purposes_of(self.command)

    def is_for(self, *kinds: ActionKind) -> bool:
        return not self.purposes.isdisjoint(kinds)

    @property
    def starts_a_server(self) -> bool:
        return starts_a_server(self.command)

    @cached_property
    def called(self) -> list[Invocation]:
        return [] if self.command.blocked else invocations(self.command.text)

    @cached_property
    def calls(self) -> list[Call]:
        """As they are typed."""
        return [invocation.call for invocation in self.called]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Its calls in one spelling, so that `npm run test` repeats `npm test`."""
        return tuple(word for call in self.called for word in (call.program, *call.arguments.split()))

    @property
    def code(self) -> str:
        """Its text without the comment beside it."""
        return self.command.text.partition(" #")[0].strip()

    @property
    def sets_variables(self) -> bool:
        """For its own program, as in `DEBUG=1 make`."""
        return "=" in self.command.text.removeprefix("env ").partition(" ")[0]

    @cached_property
    def tool(self) -> str:
        return next((action.tool for action in self.command.own_actions if action.tool), "")

    @cached_property
    def ecosystem(self) -> str:
        own = (action for action in self.command.own_actions if action.kind in self.purposes)
        return next((action.ecosystem for action in own if action.ecosystem), "")

    @cached_property
    def lead(self) -> str:
        """The last sentence before its block or list."""
        return plain(self.command.context.before).rpartition(". ")[2]

    @cached_property
    def remark(self) -> str:
        return plain(self.command.context.remark)

    @property
    def comment_above(self) -> str:
        return self.command.context.remark.partition("\n")[0]

    @property
    def comment_beside(self) -> str:
        return self.command.context.remark.partition("\n")[2]

    @property
    def said(self) -> str:
        """The doc's words round it."""
        return f"{self.lead} {self.remark}"

    @property
    def page(self) -> str:
        return self.command.context.page

    @property
    def section(self) -> tuple[str, int]:
        return self.page, self.passage.section.number

    @property
    def block(self) -> tuple[str, int]:
        return self.page, self.command.context.passage

    @property
    def is_numbered(self) -> bool:
        return any(item.is_numbered for item in self.passage.items)

    @property
    def is_in_running_text(self) -> bool:
        return not self.command.context.in_block and not self.is_numbered

    @cached_property
    def sequence(self) -> Hashable:
        """The numbered list or else the block that holds it, which a reader follows whole."""
        numbered = next((item for item in self.passage.items if item.is_numbered), None)
        return (self.page, "list", numbered.group) if numbered else self.block


def depends_on(lost: DraftRow) -> str:
    """The reason for a row that can't run without that one."""
    return f"It depends on {lost.command.source}, which is left out."


def grouped(rows: Iterable[DraftRow], key: Callable[[DraftRow], Hashable]) -> list[list[DraftRow]]:
    groups: dict[Hashable, list[DraftRow]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return list(groups.values())


def still_in(rows: Iterable[DraftRow]) -> list[DraftRow]:
    return [row for row in rows if not row.is_out]


def taken(rows: Iterable[DraftRow]) -> list[DraftRow]:
    return [row for row in rows if row.is_taken]

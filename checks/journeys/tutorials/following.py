"""Walks a journey as a tutorial's reader would, and gives each taken row its step."""

from collections.abc import Sequence
from dataclasses import replace

from checks.discovery.pages import Pages
from checks.journeys.drafts import DraftRow, depends_on
from checks.journeys.layout import Layout
from checks.journeys.library import Library
from checks.journeys.paths import moves
from checks.journeys.tutorials.doubts import Doubts
from checks.journeys.tutorials.examples import Examples
from checks.journeys.tutorials.files import ReadersFiles
from checks.journeys.tutorials.listings import Bookmarks, Listing
from checks.journeys.tutorials.losses import Losses
from checks.journeys.tutorials.non_steps import leave_out_non_steps
from checks.journeys.tutorials.operands import inputs_of
from checks.journeys.tutorials.placing import Placing
from checks.journeys.tutorials.promises import Recaps, promised_by, should_fail
from checks.journeys.tutorials.saving import Saving
from checks.journeys.tutorials.servers import (
    addresses_to_open,
    is_a_client,
    only_watches,
    ports_named_in,
    sends_to_a_browser,
    stays_up,
)
from checks.journeys.tutorials.serving import Serving
from checks.journeys.tutorials.uses import files_used, programs_run
from checks.journeys.tutorials.warnings import can_be_run, screen_with_files
from checks.model.steps import Step


def add_steps(rows: list[DraftRow], library: Library, layout: Layout, *, skims: bool = False) -> None:
    """A row that can't run as written is left out, with the reason. `skims` is for a reader who skips sections."""
    leave_out_non_steps(rows, library, layout)
    reader = _Reader(rows, library.pages, layout, skims)
    for index, row in enumerate(rows):
        if row.is_taken:
            reader.take(row, rows[index + 1 :])
        else:
            reader.pass_over(row)


class _Reader:
    def __init__(self, rows: Sequence[DraftRow], pages: Pages, layout: Layout, skims: bool) -> None:
        self.skims = skims
        self.bookmarks = Bookmarks(pages, rows)
        self.files = ReadersFiles(layout)
        self.saving = Saving(self.files, Placing(self.files, pages))
        self.examples = Examples(self.files)
        self.losses = Losses(self.examples)
        self.serving = Serving(self.files)
        self.recaps = Recaps(self.files)
        self.doubts = Doubts(self.files)
        self.place = layout.root  # Where the last step left them.

    def take(self, row: DraftRow, later: Sequence[DraftRow]) -> None:
        stretch = self.bookmarks.up_to(row)
        self.examples.note_words(stretch.words)
        listings = [one for one in stretch.listings if not self.skims or one.is_beside(row) or one.holds_variables]
        listings += self._given_late(row, listings)
        self.saving.before(row, listings, self.serving.programs_asked_by(row))
        gives_a_file = self.examples.only_shows_a_file(row, later)
        if gives_a_file:
            self.saving.keep_shown_file(row)
        used = files_used(row, self.files)
        if reason := self._obstacle(row, used):
            self._leave_out(row, reason, later, used)
            return
        programs = programs_run(row, self.files)
        after = self.bookmarks.after(row)
        opens = addresses_to_open(row, after)
        is_opened = bool(opens) or sends_to_a_browser(row, after)
        serves = self.serving.would_serve(row, programs, later, is_opened=is_opened)
        shown = None if gives_a_file else promised_by(row, programs, is_in_doubt=self._is_in_doubt(row, used))
        row.step = Step(
            writes=self.files.take_due(row.place),
            serves=serves,
            opens=opens if serves else (),
            ports=ports_named_in(row, programs) if serves else (),
            stops_servers=self.serving.stops_before(row, stretch.words, later),
            shown=shown,
            should_fail=shown is not None and not serves and should_fail(row, later),
        )
        row.reason = " ".join([row.reason, *self.files.take_refusals()])
        self._warn(row, used)
        self.place = row.next_place
        self.examples.note_step(row, programs)
        self.serving.note_step(row, used)
        self.recaps.note_step(row, used)
        self.doubts.note_step(row)
        self.losses.note_step(row)

    def pass_over(self, row: DraftRow) -> None:
        """A person may tick it all the same."""
        self.serving.pass_over(row)
        self.doubts.note_lost(row)
        self.losses.pass_over(row)
        row.step = Step(serves=stays_up(row) and not only_watches(row))
        if self.files.texts and row.command.can_be_ticked:
            row.place = row.next_place = self.place
            self._warn(row, files_used(row, self.files) & self.files.texts.keys())

    def _given_late(self, row: DraftRow, above: list[Listing]) -> list[Listing]:
        """The script that the row runs, if the page gives it only below."""
        scripts = [self.files.layout.resolve(row.place, operand.path) for operand in inputs_of(row) if operand.is_run]
        if not scripts or any(map(self.files.has, scripts)) or any(listing.naming for listing in above):
            return []
        return self.bookmarks.just_below(row)

    def _is_in_doubt(self, row: DraftRow, used: set[str]) -> bool:
        behind_it = used.union(self.serving.served) if is_a_client(row) else used
        self.doubts.note_unplaced(row, self.saving.unnamed, behind_it)
        return self.doubts.hang_over(row, behind_it)

    def _obstacle(self, row: DraftRow, used: set[str]) -> str:
        for place in sorted(used):
            if place in self.files.unsaved:
                return self.files.unsaved[place].reason
        lacking = self.examples.obstacle(row, used) or self.losses.obstacle(row)
        return lacking or self.serving.obstacle(row) or self.recaps.obstacle(row, used)

    def _leave_out(self, row: DraftRow, reason: str, later: Sequence[DraftRow], used: set[str]) -> None:
        row.leave_out(reason)
        self.files.refusals = [other for other in self.files.refusals if other != reason]
        if not _take_the_next_way(row, later):
            self.losses.note_lost(row)
            self.doubts.note_lost(row)
        self.serving.note_lost(row, later)
        self._warn(row, used & self.files.texts.keys())  # A person may tick it all the same.
        for other in later if moves(row) else ():
            if other.place == row.next_place != row.place:
                other.leave_out(depends_on(row))

    def _warn(self, row: DraftRow, used: set[str]) -> None:
        run = [place for place in used if can_be_run(place, self.files.texts[place])]
        if run and not row.purposes <= {"prepare", "inspect"}:
            row.warnings, needs_network = screen_with_files(row, run, self.files)
            row.step = replace(row.step, needs_network=needs_network)


def _take_the_next_way(lost: DraftRow, later: Sequence[DraftRow]) -> bool:
    """The way that was chosen can't run after all. Says whether there is another."""
    rivals = [row for row in later if row.lost_to is lost and row.reason.endswith(f"{lost.command.source} does.")]
    way = [row for row in rivals if row.block == rivals[0].block]
    if not way or any(map(moves, way)):
        return False
    for row in rivals:
        row.skip, row.reason, row.lost_to = None, "", None
        if row in way:
            row.place = row.next_place = lost.place
            row.take(f"It is the doc's other way, since {lost.command.source} can't run.")
        else:
            row.give_way_to(way[0])
    return True

"""A run's results as its page shows them."""

from dataclasses import dataclass

from checks.model import results as engine
from checks.model.commands import Command
from checks.model.journeys import DECLARED
from checks.model.rows import Row
from checks.surface.reports import changed_lines, wording
from dashboard.pages.plans.source import source_url
from dashboard.pages.plans.steps import DocWords, in_their_docs
from dashboard.pages.trends.addresses import command_address
from dashboard.runs.models import Result, Run

_AGAINST_THE_LAST_RUN = ("slower", "new-errors", "output-changed")


@dataclass(frozen=True)
class ShownResult:
    result: Result
    verdict: engine.Result
    row: Row
    doc: DocWords | None  # For a journey's step.
    source_url: str
    history_url: str
    skip_reason: str

    @property
    def command(self) -> Command:
        return self.row.command

    @property
    def position(self) -> int:
        return self.result.position

    @property
    def is_listed(self) -> bool:
        """What a journey leaves out is folded away, with no output."""
        return bool(self.doc) or self.result.run.journey == DECLARED

    @property
    def blame(self) -> str:
        return wording.BLAMES[self.verdict.blame] if self.verdict.blame else ""

    @property
    def is_own_fault(self) -> bool:
        return self.verdict.blame in ("doc", "project")

    @property
    def has_run(self) -> bool:
        return self.result.status not in (*Result.OPEN, Result.Status.SKIPPED)

    @property
    def starts_open(self) -> bool:
        step = self.row.step
        if self.result.status == Result.Status.SKIPPED:
            return False
        needs_a_look = self.result.status in (Result.Status.RUNNING, Result.Status.INTERRUPTED)
        return needs_a_look or bool(self.blame or self.result.notes or step.shown or step.serves)

    @property
    def notes(self) -> list[tuple[str, list[str]]]:
        """Each note's sentence, and the lines of a diff or a list that follow it."""
        texts = (note.text for note in self.verdict.notes if note.text not in self.asides)
        return [(first, rest) for first, *rest in (text.split("\n") for text in texts)]

    @property
    def asides(self) -> list[str]:
        """That a failure looks unlike its last run is no news, so those notes are folded away."""
        return [note.text for note in self.verdict.notes if self.verdict.failed and note.name in _AGAINST_THE_LAST_RUN]

    @property
    def differs_from_its_doc(self) -> bool:
        return any(note.name == "output-differs" for note in self.verdict.notes)

    @property
    def edit(self) -> list[str]:
        return changed_lines(self.verdict.fix) if self.verdict.fix else []


def shown_results(run: Run) -> list[ShownResult]:
    batch = run.batch.content
    steps = batch.ticked if batch.is_journey else ()
    docs = dict(zip((row.command.id for row in steps), in_their_docs(steps), strict=True))
    pairs = [(result, result.for_engine(batch.rows[result.position].command)) for result in run.results.all()]
    failures = wording.failures_before_stop([verdict for _, verdict in pairs])
    return [
        ShownResult(
            result,
            verdict,
            batch.rows[result.position],
            docs.get(verdict.command.id),
            source_url(run.batch.plan_id, verdict.command.file, verdict.command.line),
            command_address(result.command_id, run),
            wording.skip_reason(verdict.command, verdict.skip, failures) if verdict.skip else "",
        )
        for result, verdict in pairs
    ]

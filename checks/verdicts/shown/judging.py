"""What shown output makes of a result: a note, a failure of the doc, or a failure that was expected."""

from dataclasses import replace

from checks.config import limits
from checks.model.batches import Batch
from checks.model.results import Attempt, Note, Result
from checks.model.steps import Shown, Step
from checks.repository.trees import Tree
from checks.text.errors import error_lines
from checks.verdicts.edits import diff_of
from checks.verdicts.shown.comparing import Comparison, compare, differs, short_diff
from checks.verdicts.shown.refreshing import refreshed

OUTPUT_DIFFERS = "output-differs"
_CANNOT_RUN = (126, 127)
_SIGNALLED = range(129, 160)


def fails_as_shown(attempt: Attempt, batch: Batch) -> bool:
    """Whether it ended by itself with the error that the doc shows. The lines round that error may differ."""
    step = _step(attempt, batch)
    if not step.should_fail or step.shown is None or not attempt.exit or attempt.background_failed:
        return False
    if attempt.exit in _SIGNALLED or (attempt.exit in _CANNOT_RUN and "not found" not in step.shown.text):
        return False
    comparison = compare("\n".join(error_lines(step.shown.text)), attempt.output)
    if not comparison.compared:
        comparison = compare(step.shown.text, attempt.output)
    return bool(comparison.compared) and not comparison.missing


def against_shown(result: Result, attempt: Attempt, batch: Batch, tree: Tree) -> Result:
    """For a result that would pass."""
    step = _step(attempt, batch)
    if step.shown is None or attempt.ports or attempt.left_running:
        return result  # What still runs may not have printed it yet.
    comparison = compare(step.shown.text, attempt.output)
    if not differs(step.shown, comparison, attempt.output):
        return result
    if len(attempt.output.encode(errors="replace")) > limits.OUTPUT_BYTES.value:
        words = f"Its output is over the limit of {limits.OUTPUT_BYTES}, so it was not compared with the doc's."
        return replace(result, notes=(*result.notes, Note("output-not-compared", words)))
    result = _as_differing(result, step.shown, comparison, attempt.output, is_strict=batch.settings.strict_output)
    edit = refreshed(step.shown, comparison, attempt.output) if result.failed else None
    return replace(result, fix=diff_of(edit, tree)) if edit else result


def _as_differing(result: Result, shown: Shown, comparison: Comparison, output: str, *, is_strict: bool) -> Result:
    place = f"{shown.file}:{shown.line}"
    note = Note(OUTPUT_DIFFERS, f"{place} shows other output (-) than came out (+):\n{short_diff(comparison, output)}")
    result = replace(result, notes=(*result.notes, note))
    if not is_strict:
        return result
    return replace(
        result,
        status="fail",
        blame="doc",
        rule="strict-output",
        evidence=f"It never printed: {comparison.missing[0].strip()[:300]}",
        next_step=f"Update the output shown at {place}, or write `...` for the part that varies.",
    )


def _step(attempt: Attempt, batch: Batch) -> Step:
    return next((row.step for row in batch.ticked if row.command.id == attempt.command.id), Step())

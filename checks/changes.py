"""Which ticked rows are new or changed since the last approval."""

from collections.abc import Sequence
from difflib import get_close_matches

from checks.batches import Batch
from checks.history import Approved


def changes_since(approval: Sequence[Approved], batch: Batch) -> dict[str, str]:
    """A remark by command id. Editing a command changes its id, so its former self is found by place and likeness."""
    approved = {command.id: command for command in approval}
    present = {row.command.id for row in batch.rows}
    gone = [command for command in approval if command.id not in present]
    remarks = {}
    for now in (Approved.of(row.command) for row in batch.ticked):
        if now.id in approved:
            if approved[now.id].unfolded != now.unfolded:
                remarks[now.id] = "changed since the last approval: its target or script runs other lines"
            continue
        neighbours = [old.text[:200] for old in gone if (old.file, old.heading) == (now.file, now.heading)]
        former = get_close_matches(now.text[:200], neighbours, n=1, cutoff=0.5)
        remarks[now.id] = (
            f"changed since the last approval, from `{former[0]}`" if former else "new since the last approval"
        )
    return remarks

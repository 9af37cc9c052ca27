"""Plans and runs in the states that the pages show."""

from django.db import transaction

from dashboard import stored
from dashboard.runs.ending import end_run
from dashboard.runs.models import Run
from dashboard.runs.records import WORKER

MARKUP = "<img src=x onerror=alert(1)>"
MAKEFILE = "test: lint\n\t@echo 3 passed\n\nlint:\n\t@echo no findings\n"
README = f"""# Widget

![Build](https://images.example.com/build.svg) {MARKUP} <script>alert(1)</script> [Guide](guide.md)

## Testing

```bash
make test
echo '{MARKUP}'
make tset
echo 'a\u202eb'
sudo make install
```

## Development

```bash
make lint
ls <your-folder>
```
"""
WIDGET = {"README.md": README, "Makefile": MAKEFILE}


def ids(plan):
    """Command ids by text."""
    return {command.text: command.id for command in plan.content.commands}


def ticked(plan):
    plan.refresh_from_db()
    return [row.command.text for row in plan.batch.content.ticked]


def preview_form(plan, **changes):
    """What a browser posts from the preview of the plan's batch."""
    batch = plan.batch
    return {
        "digest": batch.digest,
        "tick": [row.command.id for row in batch.content.ticked],
        "source": batch.source,
        "max_commands": batch.options.max_commands,
        "timeout": batch.options.timeout,
        "stop_after": batch.options.stop_after,
        "network": "",
    } | changes


@transaction.atomic
def prints(run, text, stream="stdout", position=0):
    """One chunk from a running row, as a worker would store it."""
    run = Run.objects.get(pk=run.pk)
    changed = [position] * run.results.filter(position=position, status="pending").update(status="running")
    run.state, run.last_chunk, run.started_at = Run.State.RUNNING, run.last_chunk + 1, run.queued_at
    run.save()
    output = stored.dump([(position, stream, text)])
    run.chunks.create(number=run.last_chunk, output_json=output, changed=changed, state=run.state)


@transaction.atomic
def passes(run):
    run.results.exclude(status="skipped").update(status="pass", exit=0, tail="done")
    run = Run.objects.get(pk=run.pk)
    end_run(WORKER, run, Run.State.FINISHED)
    run.chunks.filter(number=run.last_chunk).update(changed=list(run.results.values_list("position", flat=True)))
    return run

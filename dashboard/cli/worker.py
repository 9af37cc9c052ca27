import click

from dashboard.cli.startup import start_django


@click.command("worker")
def command() -> None:
    """Start a worker alone. It reads plans and executes approved runs."""
    start_django()

    from dashboard.consumers import worker_parts
    from dashboard.processes import run_together
    from dashboard.runs.worker.presence import this_worker

    parts, worker = worker_parts(), this_worker()
    sandboxes, labels = ", ".join(worker.sandboxes) or "none", ", ".join(worker.labels) or "none"
    click.echo(f"Worker {worker.name} is starting. Sandboxes: {sandboxes}. Labels: {labels}.")
    run_together(parts)

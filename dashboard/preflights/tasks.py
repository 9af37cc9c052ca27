"""Celery's entrance. It takes an id and nothing else."""

from functools import partial

from dashboard.celery import app
from dashboard.preflights import checking
from dashboard.preflights.models import Preflight
from dashboard.repos.turns import in_a_slot
from dashboard.runs.worker.heartbeat import survive_outage
from dashboard.runs.worker.presence import this_worker


@app.task(name=Preflight.TASK)
def check_preflight(preflight_id: int) -> None:
    in_a_slot(lambda: survive_outage(partial(checking.check, preflight_id, this_worker())))

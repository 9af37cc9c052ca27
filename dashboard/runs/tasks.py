"""Celery's entrances. Each takes an id and nothing else. What meets an outage of the database is sent again."""

from functools import partial

from dashboard.celery import app
from dashboard.repos.turns import in_a_slot
from dashboard.runs.models import Plan, Run
from dashboard.runs.worker import executing, reading
from dashboard.runs.worker.heartbeat import survive_outage
from dashboard.runs.worker.presence import this_worker


@app.task(name=Plan.TASK)
def read_plan(plan_id: int) -> None:
    in_a_slot(lambda: survive_outage(partial(reading.read, plan_id, this_worker())))


@app.task(name=Run.TASK)
def execute_run(run_id: int) -> None:
    survive_outage(partial(executing.execute, run_id, this_worker()))

"""How the apps above this one hear of it. Each is sent inside the transaction that makes the change."""

from django.dispatch import Signal

plan_waiting = Signal()  # plan: it needs a decision, and nobody has been told of a waiting plan with its digest.
plan_changed = Signal()  # plan: it has left the state of reading or of waiting. Pull requests' plans too.
run_started = Signal()  # run: a worker has claimed it.
run_ended = Signal()  # run: it is finished, cancelled or lost, and its results are final.
branch_renamed = Signal()  # repository, old, new: the runs of the old name now have the new one.

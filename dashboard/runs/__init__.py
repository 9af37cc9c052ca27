"""From a plan to its results: batches, decisions, runs and the worker that executes them."""

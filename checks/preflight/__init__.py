"""Deterministic checks on a change, which execute nothing of the repository's. The dashboard calls `check_commit`."""

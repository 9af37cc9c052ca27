"""Preflights of a branch against its base. They execute nothing of the repository's, so they need no approval."""

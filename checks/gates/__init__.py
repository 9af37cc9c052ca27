"""Gates: what must pass before a commit, a push or a merge, and the other proofs."""

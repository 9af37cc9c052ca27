"""The proofs other than `gates run`, one module each. Each returns a `Proof`."""

"""People: their roles, sign-ins, links and tokens."""

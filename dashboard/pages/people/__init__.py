"""The pages for signing in, accounts, tokens and the audit trail."""

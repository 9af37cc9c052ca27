"""Docs to commands: what a repository tells its reader to type, and where it says so."""

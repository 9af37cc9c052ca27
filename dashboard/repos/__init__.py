"""Registered repositories: their settings, secrets and mirrors."""

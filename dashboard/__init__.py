"""The Django project. This module imports nothing, so that the engine's subcommands start quickly."""

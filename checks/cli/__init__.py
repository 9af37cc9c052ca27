"""The engine's subcommands, one module each. Every module names its click command `command`."""

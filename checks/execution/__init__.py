"""Running commands: workspaces, sandboxes, the shell and deadlines."""

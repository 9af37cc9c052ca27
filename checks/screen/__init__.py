"""Command to risk: what the shell would execute, judged by rules that are data."""

"""The rules of blame, as data. A sign is a pattern for a line, an example of that line, and what it means."""

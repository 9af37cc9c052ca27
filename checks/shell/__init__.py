"""The one reading of shell text that splitting, the screen and preflight share."""

"""Raw output as a terminal would show it: progress bars overwritten, colours as styles, no escapes left."""

from checks.terminal.screen import Line, Span, Terminal
from checks.terminal.styles import Style
from checks.terminal.text import plain, tail

__all__ = ["Line", "Span", "Style", "Terminal", "plain", "tail"]

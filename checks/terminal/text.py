"""What a terminal would show, as plain text."""

from checks.terminal.screen import HEIGHT, Terminal

TAIL_LINES = 5


def plain(output: str) -> str:
    terminal = Terminal()
    terminal.feed(output)
    return terminal.text


def tail(output: str, count: int = TAIL_LINES) -> str:
    """The last lines, without trailing blank ones. Only the end of a long output is drawn."""
    start = len(output.rstrip())
    for _ in range(count + 2 * HEIGHT):
        start = output.rfind("\n", 0, start)
        if start < 0:
            break
    lines = plain(output[start + 1 :]).rstrip().rsplit("\n", count)[-count:]
    return "\n".join(line.rstrip() for line in lines)

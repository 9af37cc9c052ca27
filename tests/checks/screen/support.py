"""Screens commands against files held in memory."""

from checks.plans import Command
from checks.screen.screening import screen
from checks.trees import Entry, Tree


class MemoryTree(Tree):
    commit = None

    def __init__(self, files=None):
        self.files = {path: text.encode() for path, text in (files or {}).items()}

    def _list(self):
        return {path: Entry("file") for path in self.files}

    def _size(self, path):
        return len(self.files[path])

    def _content(self, path):
        return self.files[path]

    def _link_target(self, path):
        raise FileNotFoundError(path)


def screened(*texts, files=None):
    commands = [Command(str(line), text, "README.md", line) for line, text in enumerate(texts, 1)]
    return screen(commands, MemoryTree(files))


def level(*texts, files=None):
    """The risk of the last command, with "ok" for both of those that carry no warning."""
    last = screened(*texts, files=files)[-1]
    return "blocked" if last.blocked else last.risk if last.risk in ("denied", "review") else "ok"

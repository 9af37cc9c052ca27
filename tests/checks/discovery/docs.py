"""Docs held in memory, read as a Debian runner without Docker reads them."""

from checks.discovery.discover import discover
from checks.discovery.hints.platforms import Runner
from checks.plans import Reading
from checks.trees import Entry, Tree

DEBIAN = Runner(frozenset({"linux", "debian"}), lambda program: False)
WIDGET = Reading("widget", ("https://example.com/acme/widget.git",))


class Files(Tree):
    commit = None

    def __init__(self, files):
        self.files = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}

    def _list(self):
        return dict.fromkeys(self.files, Entry("file"))

    def _size(self, path):
        return len(self.files[path])

    def _content(self, path):
        return self.files[path]

    def _link_target(self, path):
        raise AssertionError("There are no links.")


def plan_of(files, reading=WIDGET, runner=DEBIAN):
    return discover(Files(files), reading, runner)


def rows(text, name="README.md", **how):
    return plan_of({name: text}, **how).commands


def texts(text, name="README.md"):
    return [row.text for row in rows(text, name)]


def placed(text, name="README.md"):
    return [(row.line, row.text, row.tier) for row in rows(text, name)]


def fence(body, label="bash", lead="", heading="Testing"):
    return f"# Widget\n\n## {heading}\n\n{lead}\n\n```{label}\n{body}\n```\n"

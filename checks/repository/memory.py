"""Trees that are held in memory."""

from collections.abc import Iterable, Mapping

from checks.repository.trees import Entry, Tree


class TextTree(Tree):
    """Files that exist only as text, by path."""

    commit: str | None = None

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._files = texts

    def _list(self) -> Mapping[str, Entry]:
        return {path: Entry("file") for path in self._files}

    def _size(self, path: str) -> int:
        return len(self._content(path))

    def _content(self, path: str) -> bytes:
        return self._files[path].encode()

    def _link_target(self, path: str) -> str:
        raise FileNotFoundError(path)


class CachedTree(TextTree):
    """Reads each file once: a read from a commit starts git, and what is shown must be what was screened."""

    def __init__(self, tree: Tree) -> None:
        super().__init__({})
        self.commit, self.git_folder = tree.commit, tree.git_folder
        self._tree = tree
        self._read: dict[str, bytes | None] = {}
        self._texts: dict[str, str | None] = {}
        self._resolved: dict[str, str | None] = {}

    def read(self, path: str) -> bytes | None:
        if path not in self._read:
            self._read[path] = self._tree.read(path)
        return self._read[path]

    def read_ahead(self, paths: Iterable[str]) -> None:
        self._tree.read_ahead(paths)

    def text(self, path: str) -> str | None:
        if path not in self._texts:
            self._texts[path] = super().text(path)
        return self._texts[path]

    def resolve(self, path: str) -> str | None:
        if path not in self._resolved:
            self._resolved[path] = self._tree.resolve(path)
        return self._resolved[path]

    def _list(self) -> Mapping[str, Entry]:
        return self._tree.entries

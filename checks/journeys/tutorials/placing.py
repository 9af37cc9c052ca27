"""Where a file belongs that a page calls by less, or by more, than its path from the reader's folder."""

import posixpath
from dataclasses import dataclass, field
from typing import NamedTuple

from checks.discovery.pages import Pages
from checks.journeys.drafts import DraftRow
from checks.journeys.paths import paths_named
from checks.journeys.purposes import INSTALLS
from checks.journeys.tutorials.diagrams import paths_drawn
from checks.journeys.tutorials.files import ReadersFiles

_OF_A_NEW_CRATE = ("src/main.rs", "src/lib.rs")


class _Paths(NamedTuple):
    drawn: dict[str, str]
    typed: set[str]


@dataclass
class Placing:
    files: ReadersFiles
    pages: Pages
    _by_page: dict[str, _Paths] = field(default_factory=dict)

    def path_meant(self, path: str, row: DraftRow) -> str:
        if path not in self._paths_of(row.page).typed:
            path = self._in_full(path, row)
        top = self._paths_of(row.page).drawn.get(path)
        if top and row.is_for(*INSTALLS) and top in map(posixpath.normpath, paths_named(row)):
            return f"{top}/{path}"  # The reader stands above the drawn project, and installs it by its folder.
        first, _, rest = path.removeprefix("./").partition("/")
        is_from_above = rest and first == posixpath.basename(row.place) and path not in row.command.text
        is_within = self.files.has(f"{row.place}/{first}")
        return rest if is_from_above and (rest in row.command.text or not is_within) else path

    def _in_full(self, name: str, row: DraftRow) -> str:
        """A page may call `shop/app.py` by its name alone, once a step, a drawing or a generator has placed it."""
        here = f"{row.place}/"
        known = {*self.files.touched, *self.files.texts, *self.files.unsaved}
        placed = [place.removeprefix(here) for place in known if place.startswith(here)]
        generated = _OF_A_NEW_CRATE if self.files.has_generated else ()
        for paths in (placed, self._paths_of(row.page).drawn, generated):
            alike = [path for path in paths if f"/{path}".endswith(f"/{name}")]
            if len(alike) == 1:
                return alike[0]
        return name

    def _paths_of(self, path: str) -> _Paths:
        if path not in self._by_page:
            page = self.pages.read(path)
            typed = {word for command in page.commands for word in command.text.split()}
            self._by_page[path] = _Paths(paths_drawn(page.passages), typed)
        return self._by_page[path]

"""The blocks and the words that a reader passes on the way to each command."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checks.discovery.file_names import CREATES, Naming, naming_of
from checks.discovery.languages import language_of_file
from checks.discovery.pages import Page, Pages
from checks.discovery.passages import Block, Passage, Prose, plain
from checks.journeys.drafts import DraftRow


class Listing(NamedTuple):
    """A block that may be a file's text."""

    block: Block
    page: str
    naming: Naming | None
    passage: int

    @property
    def source(self) -> str:
        return f"{self.block.file or self.page}:{self.block.line}"

    @property
    def words(self) -> str:
        return self.naming.words if self.naming else plain(self.block.lead)

    @property
    def holds_variables(self) -> bool:
        return self.naming is not None and language_of_file(self.naming.path) == "env"

    def is_beside(self, row: DraftRow) -> bool:
        return (self.page, self.block.section.number) == row.section


class Stretch(NamedTuple):
    """What stands between a row and the one before it."""

    listings: list[Listing]
    words: str


class Bookmarks:
    """What of each page has been read. Set-up may be taken out of the page's order."""

    def __init__(self, pages: Pages, rows: Sequence[DraftRow]) -> None:
        self._pages = pages
        self._read: set[tuple[str, int]] = set()
        self._stops = {row.block for row in rows if row.is_taken}
        self._taken_tabs = {(row.page, tab) for row in rows if row.is_taken for tab in row.passage.tabs}
        self._groups_chosen = {(page, tab.group) for page, tab in self._taken_tabs}

    def up_to(self, row: DraftRow) -> Stretch:
        path, end = row.block
        page, start = self._pages.read(path), end
        while start and (path, start - 1) not in self._stops and (path, start - 1) not in self._read:
            start -= 1
        self._read.update((path, index) for index in range(start, end + 1))
        passed = [index for index in range(start, end) if self._is_on_the_way(page, index)]
        words = [plain(page.passages[index].text) for index in passed if isinstance(page.passages[index], Prose)]
        return Stretch(list(_first_of_each_group(_listings(page, passed))), " ".join(words))

    def after(self, row: DraftRow) -> Sequence[Passage]:
        """The passages up to the next block of commands."""
        page, index = self._pages.read(row.page), row.block[1]
        later = (one for one in page.commands if (one.context.passage, one.line) > (index, row.command.line))
        end = next((one.context.passage for one in later if one.context.in_block), len(page.passages))
        return page.passages[index + 1 : end]

    def just_below(self, row: DraftRow) -> list[Listing]:
        """A page may give a command first, and then the file that it names."""
        page, index = self._pages.read(row.page), row.block[1] + 1
        if index == len(page.passages) or not self._is_on_the_way(page, index):
            return []
        typed = [word.removeprefix("./") for word in row.words]
        return [
            one for one in _listings(page, [index]) if one.naming and one.naming.path in typed and one.is_beside(row)
        ]

    def _is_on_the_way(self, page: Page, index: int) -> bool:
        passage = page.passages[index]
        others = [tab for tab in passage.tabs if (page.path, tab) not in self._taken_tabs]
        return passage.skip_comment is None and all((page.path, tab.group) not in self._groups_chosen for tab in others)


def file_that_holds(row: DraftRow, pages: Pages) -> str | None:
    """The script that the row is a line of, where the doc says to save its block and not to type it."""
    path, index = row.block
    naming = naming_of(pages.read(path).passages, index) if row.command.context.in_block else None
    return naming.path if naming and _is_saved_shell(naming, row.passage.text) else None


def _is_saved_shell(naming: Naming, text: str) -> bool:
    is_for_a_shell = language_of_file(naming.path) in ("bash", "make", "just", "env", "")
    is_to_be_saved = CREATES.occur_in(naming.words) or naming.path in naming.words + text[:200] or text.startswith("#!")
    return is_for_a_shell and is_to_be_saved


def _listings(page: Page, indexes: list[int]) -> Iterator[Listing]:
    if not indexes:
        return
    commanding = {command.context.passage for command in page.commands}
    shown = {command.context.shown.line for command in page.commands if command.context.shown}
    for index in indexes:
        block = page.passages[index]
        if not isinstance(block, Block) or not block.text.strip() or (block.line in shown and not block.file):
            continue
        naming = naming_of(page.passages, index)
        if index not in commanding or (naming and _is_saved_shell(naming, block.text)):
            yield Listing(block, page.path, naming, index)


def _first_of_each_group(listings: Iterator[Listing]) -> Iterator[Listing]:
    """Tabs give one file in several ways. Under another name or label, it may be the one that a command wants."""
    first_tabs: dict[tuple[int, str], str] = {}
    for listing in listings:
        what = listing.naming.path if listing.naming else listing.block.label
        if all(first_tabs.setdefault((tab.group, what), tab.title) == tab.title for tab in listing.block.tabs):
            yield listing

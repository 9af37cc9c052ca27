"""AsciiDoc, read a line at a time. Its Python parsers keep no line numbers, and its blocks are simple to delimit."""

import re
import textwrap
from typing import Literal

from checks.discovery.formats.collector import Collector
from checks.discovery.formats.includes import Include
from checks.discovery.passages import CELL_BORDER, Tab

_HEADING = re.compile(r"(={1,6}|#{1,6}) +(\S.*)")
_UNDERLINES = "=-~^+"
_VERBATIM = re.compile(r"-{4,}|\.{4,}|(```)[\w-]*")
_HIDDEN = re.compile(r"/{4,}|\+{4,}")
_WRAPPER = re.compile(r"={4,}|\*{4,}|_{4,}|--")
_ITEM = re.compile(r" *(\*{1,5}|-|\.{1,5}|\d+\.) +(\S.*)")
_TERM = re.compile(r"(\S.*)::")
_INCLUDE = re.compile(r"include::([^\[]++)\[(.*)\]")
_SETTING = re.compile(r":!?[\w-]+!?:(?: .*)?|(?:ifn?def|ifeval|endif|image|toc)::.*\]")
_CALLOUT = re.compile(r" +(?:(?:#|//) *)?<(?:\d+|\.)>$", re.MULTILINE)


def read_asciidoc(text: str, page: Collector) -> None:
    _Reader(text, page).read()


class _Reader:
    def __init__(self, text: str, page: Collector) -> None:
        self.lines = text.split("\n")
        self.page = page
        self.number = 0  # Of the line that was last taken.
        self.attributes: list[str] = []  # From `[source,shell]`, for the next block.
        self.title = ""
        self.markers: list[str] = []  # Of the open lists.
        self.list_lead = ""
        self.is_attached = False  # A `+` joins the next block to its list item.
        self.tabs_end = ""  # The delimiter that closes the open group of tabs.
        self.tab_group = 0
        self.outer_tabs = len(page.tabs)

    def read(self) -> None:
        while self.number < len(self.lines):
            self.number += 1
            line = self.lines[self.number - 1].rstrip()
            if line and not self._is_noted(line):
                self._content(line)
                self.attributes, self.title, self.is_attached = [], "", False
        self._close_lists(0)
        del self.page.tabs[self.outer_tabs :]

    def _is_noted(self, line: str) -> bool:
        """Takes a line that shows nothing, and at most speaks of the next block."""
        if _HIDDEN.fullmatch(line):
            self._up_to(line)
        elif line.startswith("//"):
            self.page.skip.notice(line[2:])
        elif line.startswith("[") and line.endswith("]"):
            self.attributes = [part.strip(' "') for part in line[1:-1].split(",")]
        elif re.match(r"\.(?:\.?[^\s.])", line):
            self.title = line[1:]
        elif line == "+":
            self.is_attached = True
        else:
            return bool(_SETTING.fullmatch(line))
        return True

    def _content(self, line: str) -> None:
        if item := _ITEM.fullmatch(line):
            return self._item(item[1], item[2])
        if not self.is_attached:
            self._close_lists(0)
        start = self.number
        if heading := _HEADING.fullmatch(line):
            self.page.heading(len(heading[1]), heading[2])
        elif level := self._level_of_an_underlined_title(line):
            self.page.heading(level, line)
            self.number += 1
        elif delimiter := _VERBATIM.fullmatch(line):
            self._block(self._up_to(delimiter[1] or line), start + 1, line.strip("`-."))
        elif _WRAPPER.fullmatch(line):
            self._wrapper(line)
        elif line.startswith("|==="):
            self._table(self._up_to(line), start + 1)
        elif include := _include_in(line, start):
            self.page.include(include)
        elif self.tabs_end and (term := _TERM.fullmatch(line)):
            self.page.tabs[self.outer_tabs :] = [Tab(self.tab_group, term[1])]
        elif line[0].isspace() or self.attributes[:1] in (["source"], ["listing"], ["literal"]):
            self._block([line, *self._rest_of_paragraph()], start, "")
        else:
            self._prose(line, "paragraph", self.page.lead)
        return None

    def _level_of_an_underlined_title(self, line: str) -> int:
        """The older way to write one, with a line about as long under it. 0 for any other line."""
        under = "".join(self.lines[self.number : self.number + 1]).rstrip()
        is_a_rule = len(set(under)) == 1 and abs(len(under) - len(line)) < 2
        return _UNDERLINES.find(under[0]) + 1 if is_a_rule and line[0].isalnum() else 0

    def _up_to(self, delimiter: str) -> list[str]:
        start = self.number
        while self.number < len(self.lines) and self.lines[self.number].rstrip() != delimiter:
            self.number += 1
        self.number += 1
        return self.lines[start : self.number - 1]

    def _rest_of_paragraph(self) -> list[str]:
        start = self.number
        while self.number < len(self.lines) and not _ends_a_paragraph(self.lines[self.number].rstrip()):
            self.number += 1
        return self.lines[start : self.number]

    def _block(self, lines: list[str], line: int, label: str) -> None:
        if len(self.attributes) > 1 and "=" not in self.attributes[1]:
            label = self.attributes[1].lower()
        text = textwrap.dedent(_CALLOUT.sub("", "\n".join(lines)))
        if include := _include_in(text.strip(), line):
            self.page.include(include._replace(label=label, title=self.title))
        else:
            self.page.block(text, line, label, self.page.skip.take(), self.title)

    def _prose(self, first: str, kind: Literal["paragraph", "item"], lead: str) -> None:
        line = self.number
        text = re.sub(r"`\+(.+?)\+`", r"`\1`", "\n".join([first, *self._rest_of_paragraph()]))
        self.page.prose(text, line, kind, lead, self.page.skip.take_for(text))
        self.page.lead = text

    def _item(self, marker: str, text: str) -> None:
        marker = "1." if marker[0].isdigit() else marker
        if marker in self.markers:
            self._close_lists(self.markers.index(marker) + 1)
        else:
            self.markers.append(marker)
            self.list_lead = self.page.lead
            self.page.open_list(is_numbered=marker.endswith("."))
        self.page.next_item()
        self._prose(text, "item", self.list_lead)

    def _close_lists(self, keep: int) -> None:
        while len(self.markers) > keep:
            self.markers.pop()
            self.page.items.pop()

    def _wrapper(self, delimiter: str) -> None:
        if delimiter == self.tabs_end:
            self.tabs_end = ""
            del self.page.tabs[self.outer_tabs :]
        elif self.attributes[:1] == ["tabs"]:
            self.tabs_end, self.tab_group = delimiter, self.page.new_group()

    def _table(self, lines: list[str], first: int) -> None:
        skip = self.page.skip.take()
        for number, line in enumerate(lines, first):
            if line.startswith("|"):
                self.page.prose(CELL_BORDER.join(map(str.strip, line[1:].split("|"))), number, "row", "", skip)


def _ends_a_paragraph(line: str) -> bool:
    is_markup = any(markup.fullmatch(line) for markup in (_VERBATIM, _HIDDEN, _WRAPPER, _ITEM, _SETTING))
    return is_markup or line in ("", "+") or line.startswith(("[source", "//"))


def _include_in(text: str, line: int) -> Include | None:
    match = _INCLUDE.fullmatch(text)
    if match is None:
        return None
    options = dict(re.findall(r'(\w++)="?([^,"]*+)', match[2]))
    include = Include(match[1], line, lines=options.get("lines", "").removesuffix("-1"))
    if tag := options.get("tag", options.get("tags")):
        return include._replace(after=f"tag::{tag}[]", before=f"end::{tag}[]")
    return include

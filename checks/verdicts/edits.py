"""The edit of a doc that a failure suggests. Countersign never applies one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from checks.model.commands import Command
from checks.model.hosts import THIS_MACHINE
from checks.model.steps import Shown
from checks.repository.patches import lines_of, patch
from checks.repository.trees import Tree, Unreadable

_PROMPTED = re.compile(r"[\s>]*(?:[$%] +)?")


class Edit(NamedTuple):
    file: str
    line: int
    # From the doc's lines, starting at that one and with their endings, to the new ones. None where they don't fit.
    change: Callable[[list[str]], list[str] | None]


def diff_of(edit: Edit, tree: Tree) -> str:
    """Made from the doc's own bytes, to keep its byte-order mark and line endings. Empty where it can't be made."""
    path = tree.resolve(edit.file)
    try:
        before = (tree.read(edit.file) or b"").decode()
    except (Unreadable, UnicodeDecodeError):
        return ""
    lines = lines_of(before)
    rest = lines[edit.line - 1 :]
    changed = edit.change(rest) if rest else None
    if path is None or changed is None or "\0" in before or not path.isprintable():
        return ""
    return patch(path, before, "".join(lines[: edit.line - 1] + changed))


def places_of(word: str, command: Command) -> list[re.Match[str]]:
    """Where the command has it as a whole word."""
    return list(re.finditer(rf"(?<![\w.-]){re.escape(word)}(?![\w-]|\.\w)", command.text))


def reword(command: Command, old: str, new: str) -> Edit | None:
    """Puts `new` for the last `old` that stands as a word: in `make -C docs docs`, the target."""
    places = places_of(old, command)
    if not places:
        return None
    return rewrite(command, command.text[: places[-1].start()] + new + command.text[places[-1].end() :])


def rewrite(command: Command, text: str) -> Edit:
    """Each changed line is looked for whole, since prose round it may use the same words."""

    def change(lines: list[str]) -> list[str] | None:
        for number, (old, new) in enumerate(zip(command.text.split("\n"), text.split("\n"), strict=False)):
            if old == new:
                continue
            old, new = old.strip(" \t"), new.strip(" \t")
            last = max(command.context.end_line - command.line, number)
            place = next((index for index, line in enumerate(lines[: last + 1]) if index >= number and old in line), -1)
            if place < 0:
                return None
            mark = "`" if f"`{old}`" in lines[place] else ""
            lines[place] = lines[place].replace(f"{mark}{old}{mark}", f"{mark}{new}{mark}", 1)
        return lines

    return Edit(command.file, command.line, change)


def insert_before(command: Command, text: str) -> Edit:
    """With the indent and the prompt of the command's own line. A command in a sentence gets none."""

    def change(lines: list[str]) -> list[str] | None:
        lead, found, _ = lines[0].partition(command.text.partition("\n")[0])
        if not found or not _PROMPTED.fullmatch(lead):
            return None
        return [lead + text + _ending(lines[0]), *lines]

    return Edit(command.file, command.line, change)


def change_port(command: Command, old: int, new: int) -> Edit:
    """In the command, or else in the first line after it that gives such an address."""
    address = re.compile(rf"({THIS_MACHINE}|\[::1\]):{old}\b")

    def change(lines: list[str]) -> list[str] | None:
        for place, line in enumerate(lines):
            if address.search(line):
                lines[place] = address.sub(rf"\1:{new}", line)
                return lines
        return None

    return Edit(command.file, command.line, change)


def replace_block(shown: Shown, updated: list[str]) -> Edit:
    """With the indent of the block's first line."""
    old = shown.text.split("\n")

    def change(lines: list[str]) -> list[str] | None:
        if len(lines) < len(old) or not all(text.strip() in line for text, line in zip(old, lines, strict=False)):
            return None
        lead, ending = lines[0].partition(old[0])[0] if old[0] else "", _ending(lines[0])
        shares_its_line = lead.strip(" \t>#") and len(updated) > len(old)
        if shares_its_line or not lines[0].rstrip().endswith(old[0].strip()):
            return None  # It stands beside its command, or in a sentence.
        return [(lead + text).rstrip() + ending for text in updated] + lines[len(old) :]

    return Edit(shown.file, shown.line, change)


def _ending(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else "\n"

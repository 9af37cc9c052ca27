"""The paths in a page's drawings of folders. They say where a file belongs that the text calls by its name alone."""

import re
from collections.abc import Iterator, Sequence

from checks.discovery.passages import Block, Passage

_BRANCH = re.compile(r"(?P<indent>[\s\u2502|]*)(?:[\u251c\u2514]\u2500++|[|`+\\]-{2,}+)\s*/?(?P<name>[\w.@{][^\s/]*)")
_INDENTED = re.compile(r"(?P<indent> *)(?P<name>[\w.-]+)/?$")
_MOST_LINES = 200


def paths_drawn(passages: Sequence[Passage]) -> dict[str, str]:
    """Each from below the top of its drawing, with that top: the first line, which may name a folder."""
    blocks = (passage.text for passage in passages if isinstance(passage, Block))
    return {path: text.strip().partition("\n")[0].strip("/ ") for text in blocks for path in _paths_in(text)}


def draws_folders(text: str) -> bool:
    return any("." in path or "/" in path for path in _paths_in(text))


def _paths_in(drawing: str) -> Iterator[str]:
    lines = [line[:200].expandtabs(4) for line in drawing.split("\n", _MOST_LINES)[:_MOST_LINES] if line.strip()]
    tops = [line for line in lines if not line.startswith(" ")]
    is_only_indented = len(tops) > 1 and tops[0].endswith("/") and all(map(_INDENTED.match, lines))
    above: list[tuple[int, str]] = []
    for line in lines:
        if branch := (_INDENTED if is_only_indented else _BRANCH).match(line):
            column = len(branch["indent"])
            folders = [(left, name) for left, name in above if left < column and "." not in name[1:]]
            above = [*folders, (column, branch["name"])]
            yield "/".join(name for _, name in above)

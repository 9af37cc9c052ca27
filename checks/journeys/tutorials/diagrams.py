"""The paths in a page's drawings of folders. They say where a file belongs that the text calls by its name alone."""

import re
from collections.abc import Iterator, Sequence

from checks.discovery.passages import Block, Passage

_BRANCH = re.compile(r"(?P<indent>[\s\u2502|]*)(?:[\u251c\u2514]\u2500+|[|`+\\]-{2,})\s*(?P<name>[^\s/]+)")
_MOST_LINES = 200


def paths_drawn(passages: Sequence[Passage]) -> set[str]:
    """Each from below the top of its drawing."""
    return {path for passage in passages if isinstance(passage, Block) for path in _paths_in(passage.text)}


def _paths_in(drawing: str) -> Iterator[str]:
    above: list[tuple[int, str]] = []
    for line in drawing.split("\n", _MOST_LINES)[:_MOST_LINES]:
        if branch := _BRANCH.match(line[:200].expandtabs(4)):
            column = len(branch["indent"])
            folders = [(left, name) for left, name in above if left < column and "." not in name[1:]]
            above = [*folders, (column, branch["name"])]
            yield "/".join(name for _, name in above)

"""Which docs are read, and in what order."""

from typing import NamedTuple

from checks.discovery.catalogue import kind_of
from checks.model.plans import Reading
from checks.repository.trees import Tree

_AGENTS = ("agents.md",)
_README = ("readme.md", "readme.markdown", "readme.rst")
_CONTRIBUTING = tuple(
    f"{folder}contributing{ending}"
    for folder in ("", ".github/", "docs/")
    for ending in (".md", ".markdown", ".rst", "")
)
_NAMES = {
    None: (_AGENTS, _README),
    "agents": (_AGENTS,),
    "readme": (_README,),
    "all": (_AGENTS, _README, _CONTRIBUTING),
}
_LOOKED_FOR = {
    None: "AGENTS.md or README",
    "agents": "AGENTS.md",
    "readme": "README",
    "all": "AGENTS.md, README or CONTRIBUTING",
}


class Doc(NamedTuple):
    path: str  # With links followed, so that `path:line` is where the text really stands.
    may_declare: bool = True
    may_suggest: bool = True


def choose_docs(tree: Tree, reading: Reading) -> tuple[list[Doc], list[str]]:
    """The docs to read, each once, and a notice for each that was passed over."""
    spellings: dict[str, list[str]] = {}
    wanted = {name for names in _NAMES[reading.source] for name in names}
    for path in sorted(path for path in tree.entries if path.lower() in wanted):
        spellings.setdefault(path.lower(), []).append(path)

    docs: dict[str, Doc] = {}
    notices = []
    choices = [
        ([path for name in names for path in spellings.get(name, ())], names is not _CONTRIBUTING)
        for names in _NAMES[reading.source]
    ]
    for paths, may_declare in [*choices, *(([path], True) for path in reading.extra_docs)]:
        for path in paths:
            if resolved := tree.resolve(path):
                docs.setdefault(resolved, Doc(resolved, may_declare))
                break
            notices.append(_passed_over(tree, path))
    if reading.source != "agents" and not spellings.keys() & set(_README) and (readme := _other_readme(tree)):
        docs.setdefault(readme, Doc(readme, may_declare=False, may_suggest=False))
    if not (docs or notices or reading.doc_globs):
        notices.append(f"No doc was read: the root of this repository has no {_LOOKED_FOR[reading.source]}.")
    return list(docs.values()), notices


def _other_readme(tree: Tree) -> str | None:
    """One under another ending, such as README.mkd. Its commands are listed, and only a journey ticks them."""
    named = (path for path in sorted(tree.entries) if "/" not in path and kind_of(path) == "readme")
    return next(filter(None, map(tree.resolve, named)), None)


def _passed_over(tree: Tree, path: str) -> str:
    entry = tree.entries.get(path)
    if entry and entry.kind == "link":
        return f"{path} was not read: it is a link that does not lead to a tracked file of this repository."
    return f"{path} was not read: this repository has no such file."

"""Which docs a repository has, and what each is for. It looks only at paths, so a large site costs little."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Literal, get_args

from checks.config import limits
from checks.errors import CountersignError
from checks.repository.trees import Tree
from checks.text.rules import names

DocKind = Literal["agents", "readme", "contributing", "install", "site", "other"]

MARKDOWN_ENDINGS = (".md", ".markdown", ".mkd", ".mkdn", ".mdown", ".mdwn", ".mdx")
RST_ENDINGS = (".rst", ".rest")
ASCIIDOC_ENDINGS = (".adoc", ".asciidoc")
DOC_ENDINGS = MARKDOWN_ENDINGS + RST_ENDINGS + ASCIIDOC_ENDINGS
_NAMED: dict[DocKind, frozenset[str]] = {
    "agents": names("agents agent claude gemini copilot-instructions"),
    "readme": names("readme"),
    "contributing": names("""
        contributing contribute contribution contributions contributing-guide development developing develop developer
        developers developer-guide development-guide hacking testing contributors contributor-guide contribution-guide
        how-to-contribute dev-guide devguide dev-setup development-setup local-development devenv dev-env
        dev-environment development-environment
    """),
    "install": names("install installation installing build building setup"),
}
_EDITORS_RULES = names(".cursorrules .windsurfrules .clinerules")
_SITES = names("doc docs dev-docs documentation website site guide guides tutorial tutorials manual book wiki")
_NOT_INSTRUCTIONS = names("""
    changelog change-log changes history news releases release-notes releasenotes whatsnew licence license copying
    notice authors contributors maintainers code-of-conduct issue-template pull-request-template requirements
""")
_LEFT_OUT_FOLDERS = names("""
    vendor vendored -vendor third-party thirdparty 3rdparty node-modules site-packages fixtures fixture --fixtures--
    testdata test-data snapshots --snapshots-- issue-template pull-request-template changelog changelogs changelog.d
    .changeset changes news newsfragments releases release-notes releasenotes i18n l10n locale locales translations
    versioned-docs
""")
_LANGUAGE = re.compile(
    r"(?:ar|az|bn|cn|de|es|fa|fr|he|hi|hu|id|it|ja|jp|ko|kr|nl|pl|pt|ro|ru|sv|th|tr|tw|uk|ur|vi|zh)(?:-[a-z]{2,4})?"
)


def catalogue(tree: Tree) -> dict[str, DocKind]:
    """The docs that tell a reader what to do, each once: the shallowest first, and then by kind."""
    kinds = {path: kind for path in tree.entries if (kind := kind_of(path)) and not _is_left_out(path)}
    by_target: dict[str, DocKind] = {}
    for path in sorted(kinds, key=lambda path: (path.count("/"), get_args(DocKind).index(kinds[path]), path)):
        if target := tree.resolve(path):
            by_target.setdefault(target, kinds[path])
    return by_target


def matching(tree: Tree, globs: Iterable[str]) -> tuple[str, ...]:
    """The docs that the globs name, in order. `*` stays within a folder, `**` doesn't, and a folder names its docs."""
    found: dict[str, None] = {}
    for glob in globs:
        paths = _matched_by(tree, posixpath.normpath(glob))
        if not paths:
            raise CountersignError(f"No doc matches {glob!r}. Give a path from the root, such as 'docs/**/*.md'.")
        found.update(dict.fromkeys(paths))
        if len(found) > limits.PAGES.value:
            raise CountersignError(
                f"{glob!r} brings the docs to {len(found):,}, over the limit of {limits.PAGES}. Narrow the glob."
            )
    return tuple(found)


def _matched_by(tree: Tree, glob: str) -> list[str]:
    if named := tree.resolve(glob):
        return [named]
    if glob in tree.folders:
        glob += "/**"
    parts = glob.split("/")
    paths = sorted(path for path in tree.entries if kind_of(path) and _matches(parts, path.split("/")))
    # What is usually left out counts as named where the glob matches nothing else.
    wanted = [path for path in paths if not _is_left_out(path)] or paths
    return list(filter(None, map(tree.resolve, wanted)))


def _matches(glob: list[str], path: list[str]) -> bool:
    reached = {0}  # How many parts of the path the glob so far can have matched.
    for pattern in glob:
        if pattern == "**":
            reached = set(range(min(reached), len(path) + 1))
        else:
            reached = {count + 1 for count in reached if count < len(path) and fnmatchcase(path[count], pattern)}
        if not reached:
            return False
    return len(path) in reached


def kind_of(path: str) -> DocKind | None:
    *folders, name = path.lower().replace("_", "-").split("/")
    stem, ending = posixpath.splitext(name)
    is_on_a_site = not _SITES.isdisjoint(folders)
    # With no ending, `INSTALL` is a doc, while `install` is a script and `BUILD` is Bazel's.
    is_plain_text = ending == ".txt" or (not ending and stem != "build" and not posixpath.basename(path).islower())
    if name in _EDITORS_RULES:
        return "agents"
    if ending not in DOC_ENDINGS and not is_plain_text:
        return None
    kind = next((kind for kind, stems in _NAMED.items() if stem in stems), None)
    if kind == "agents" and is_on_a_site and posixpath.basename(path).islower():
        kind = None  # A page about agents.
    if kind or ending not in DOC_ENDINGS:
        return kind
    return "site" if is_on_a_site else "other"


def _is_left_out(path: str) -> bool:
    *folders, name = path.lower().replace("_", "-").split("/")
    stem = posixpath.splitext(name)[0]
    is_a_guide = stem == "contributors" and not _SITES.isdisjoint(folders)  # Elsewhere it is a list of names.
    is_no_instruction = stem.rstrip("-.0123456789x") in _NOT_INSTRUCTIONS and not is_a_guide
    if is_no_instruction or not _LEFT_OUT_FOLDERS.isdisjoint(folders):
        return True
    suffix = stem.removeprefix("readme-") if stem.startswith("readme-") else stem.partition(".")[2]
    return any(map(_LANGUAGE.fullmatch, [*folders, suffix]))

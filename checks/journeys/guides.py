"""Which pages a reader with a purpose would open."""

from posixpath import basename, dirname, splitext

from checks.journeys import cues
from checks.journeys.library import Library, name_of
from checks.journeys.paths import paths_named
from checks.text.rules import Rules

_MOST_PAGES = 8
_ABOUT_CONTRIBUTING = Rules(
    r"contribut|\bdevelop|\bhack|\bbuild|\btest(?:s|ing)\b|\bset(?:ting)?[ _-]?up\b|from.source|\bdev\b", any_case=True
)
_CONTRIBUTORS_FOLDER = Rules(r"(?:contrib\w*|develop(?:ment|ers?|ing)?|dev|hacking)(?:[-_]?guide)?", any_case=True)
_A_GUIDES_START = Rules(
    r"set ?up|start|basics|environment|build|test|develop|contribut|code|pull|workflow|index|readme|install|local",
    any_case=True,
)
_FIRST_STEPS = Rules(
    r"set ?up|environment|get\w* started|quick ?start|run\w*(?: \w+)* tests|^test|^index", any_case=True
)
_IS_NO_STEP = Rules(r"conduct|acknowledg|governance|roadmap|architecture|security|sponsor|plug.?in", any_case=True)
_A_GUIDE_TO = Rules(r"developing|development|(?:contributing|contribute) to|hacking(?: on)?")
_TESTS = ("test", "tests")


def contributors_pages(library: Library) -> dict[str, bool]:
    """The likeliest first, each with whether all of it speaks to contributors."""
    readme = library.front_pages
    guides = [path for path in library.kinds if _is_named_as_a_guide(path, library) and library.is_central(path)]
    guides = _without_users_guides(guides)
    agents = [path for path, kind in library.kinds.items() if kind == "agents" and dirname(path) in ("", ".github")]
    building = [path for path, kind in library.kinds.items() if kind == "install" and library.is_central(path)]
    building = [path for path in building if "tutorial" not in path]  # There, readers install their own project.
    linked = [target for path in (*guides[:3], *readme) for target in library.linked_from(path, _ABOUT_CONTRIBUTING)]
    linked = [path for path in linked if library.kinds[path] != "contributing" or library.home_of(path) == "."]
    pages = dict.fromkeys(guides[:3], True)
    folder = filter(library.is_central, _in_a_contributors_folder(library))
    starts = [path for path in folder if _A_GUIDES_START.occur_in(name_of(path))]
    for path in (*linked, *starts):
        if _speaks_to_contributors(path, library):
            pages.setdefault(path, True)
    pages = dict(list(pages.items())[: _MOST_PAGES - 3])  # The README and the agents' files are always read.
    for path in (*readme, *agents, *building[:2], *linked):
        pages.setdefault(path, path in agents or _speaks_to_contributors(path, library))
    return dict(list(pages.items())[:_MOST_PAGES])


def _is_named_as_a_guide(path: str, library: Library) -> bool:
    """As CONTRIBUTING.md is, and docs/developing-widget.md."""
    if library.kinds[path] == "contributing":
        return True
    before, has_the_name, after = name_of(path).lower().partition(library.repo.lower().replace("-", " "))
    return bool(has_the_name) and _A_GUIDE_TO.cover(f"{before}{after}".strip())


def further_pages(library: Library) -> list[str]:
    """Where a contributor looks next, if the first pages don't say how to test."""
    about_the_tests = [path for path, kind in library.kinds.items() if kind == "readme" and dirname(path) in _TESTS]
    guides = [path for path, kind in library.kinds.items() if kind == "contributing" and _is_on_a_site(path, library)]
    guides = [path for path in guides[:_MOST_PAGES] if _is_about_the_checkout(path, library)]
    folder = [path for path in _in_a_contributors_folder(library) if _is_on_a_site(path, library)]
    return list(dict.fromkeys((*about_the_tests, *guides, *folder)))[:_MOST_PAGES]


def _is_on_a_site(path: str, library: Library) -> bool:
    """Wherever that lies, unless it is the site of one of the repository's parts."""
    above, is_in_docs, _ = path.partition("/docs/")
    is_a_part = any(dirname(manifest) == above for manifest in library.project.manifests(above).files)
    return library.is_central(path) or (bool(is_in_docs) and not is_a_part)


def _is_about_the_checkout(guide: str, library: Library) -> bool:
    """A page called "Testing" is, if it installs from one of the checkout's files."""
    installs = (row for row in library.rows(guide) if row.is_for("install"))
    names_a_file = (library.tree.has(path) for row in installs for path in paths_named(row))
    return bool(_without_users_guides([guide])) or any(names_a_file)


def install_pages_for(path: str, library: Library) -> list[str]:
    """Where the reader of a page would have installed the product: the page before it in its guide comes first."""
    beside = [other for other in library.install_pages if dirname(other) == dirname(path) != ""]
    first = {f"{dirname(path)}/index{splitext(path)[1]}"} & library.kinds.keys()
    pages = dict.fromkeys((*beside, *library.users_pages, *first, *library.install_pages[:2]))
    return [page for page in pages if page != path]


def _in_a_contributors_folder(library: Library) -> list[str]:
    """The pages of a guide such as docs/contributing/, those about setting up and testing first."""
    pages = [
        path
        for path in library.kinds
        if any(map(_CONTRIBUTORS_FOLDER.cover, path.split("/")[-3:-1]))
        and not _IS_NO_STEP.occur_in(name_of(path))
        and (_FIRST_STEPS.occur_in(name_of(path)) or not cues.is_about_another_job(name_of(path)))
    ]
    return sorted(pages, key=lambda path: not _FIRST_STEPS.occur_in(name_of(path)))


def _without_users_guides(guides: list[str]) -> list[str]:
    """On a docs site, a page called "Testing" is about the user's own tests."""
    return [
        path
        for path in guides
        if "testing" not in basename(path).lower()
        or basename(path).startswith("TESTING")
        or cues.speaks_to_contributors(dirname(path).replace("/", " "))
    ]


def _speaks_to_contributors(path: str, library: Library) -> bool:
    if library.kinds.get(path) == "readme":
        return _CONTRIBUTORS_FOLDER.cover(basename(dirname(path)))
    name = splitext(path)[0].replace("_", " ").replace("-", " ")
    is_named_so = any(cues.speaks_to_contributors(part) for part in name.split("/"))
    return is_named_so and bool(_without_users_guides([path]))

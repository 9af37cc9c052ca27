"""Which of the reader's files a command uses."""

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from checks.discovery.languages import is_code
from checks.journeys.drafts import DraftRow
from checks.journeys.layout import Layout
from checks.journeys.purposes import CHECKS, SETS_UP
from checks.journeys.tutorials.files import ReadersFiles
from checks.journeys.tutorials.manifests import only_adds_other_scripts
from checks.journeys.tutorials.operands import inputs_of
from checks.text.rules import names

GENERATED_PROGRAMS = names("manage.py gradlew mvnw")  # They run the whole project round them.
_WORD = re.compile(r"[\w.~/][\w./+-]*")
_REFERS = re.compile(r"import|require|include|\b(?:from|use|mod|source)\b")
_RUNS_NO_FILE = {"prepare", "inspect", "help", "environment", "activate", "install-published", "fetch", "clone"}


def files_used(row: DraftRow, files: ReadersFiles) -> set[str]:
    """Those that it names. One that names no program, such as `cargo run`, may use any in its folder."""
    inputs = inputs_of(row)
    implied = [files.layout.resolve(row.place, operand.path) for operand in inputs if operand.is_implied]
    named = _named_by(row, implied, files)
    scripts = {posixpath.basename(operand.path) for operand in inputs if operand.is_run}
    if files.has_generated:
        scripts -= GENERATED_PROGRAMS
    names_a_program = any(map(is_code, named)) or bool(scripts)
    if ((names_a_program or _brings_its_own_code(row)) and not implied) or row.purposes <= _RUNS_NO_FILE:
        return named
    within = [place for place in (*files.texts, *files.unsaved) if place.startswith(f"{row.next_place}/")]
    return named | {place for place in within if place not in files.unsaved or _is_missed(place, row, files)}


def _brings_its_own_code(row: DraftRow) -> bool:
    """`python -c` and `python -m json.tool` run no file that they don't name. A test runner looks for files."""
    if len(row.called) != 1 or row.is_for(*CHECKS, *SETS_UP):
        return False
    return row.called[0].runs_inline_code or row.called[0].is_a_module


def programs_run(row: DraftRow, files: ReadersFiles) -> list[str]:
    """The text of each script that it runs, the reader's or the repository's, or the source of what they built."""
    places = [files.layout.resolve(row.place, operand.path) for operand in inputs_of(row) if operand.is_run]
    places += [saved for saved in files.texts if is_code(saved) and posixpath.splitext(saved)[0] in places]
    return list(filter(None, map(files.text_of, places)))


def works_on_the_checkout(row: DraftRow, layout: Layout) -> bool:
    is_its_project = layout.has_a_file_for(row.place, row.ecosystem, row.tool)
    return is_its_project and row.is_for(*SETS_UP, *CHECKS, "serve", "docs", "benchmark", "clean")


def named_among(places: Iterable[str], row: DraftRow, layout: Layout) -> set[str]:
    """The files that the command names by path, as a module, without their endings, or by their folder."""
    words = _WORD.findall(row.command.text[:4000].partition(" #")[0])
    folders = {row.place, row.next_place}
    paths = {layout.resolve(folder, word) for folder in folders for word in words if word.strip("./")}
    modules = {layout.resolve(folder, word.replace(".", "/").lstrip("/")) for folder in folders for word in words}
    parents = () if row.is_for("prepare") else tuple(f"{path}/" for path in paths)
    return {
        place
        for place in places
        if place in paths or place.startswith(parents) or (is_code(place) and posixpath.splitext(place)[0] in modules)
    }


def _named_by(row: DraftRow, implied: Collection[str], files: ReadersFiles) -> set[str]:
    """With those that the named files refer to."""
    known = {*files.texts, *files.unsaved}
    reached = named_among(known, row, files.layout) | known.intersection(implied)
    by_name: dict[str, list[str]] = {}
    for place in known:
        for name in _names_for(place):
            by_name.setdefault(name, []).append(place)
    waiting = list(reached)
    while waiting:
        referred = _names_in(files.texts.get(waiting.pop(), ""))
        found = {place for name in by_name.keys() & referred for place in by_name[name]} - reached
        waiting += found
        reached |= found
    return reached


def _names_for(place: str) -> tuple[str, str]:
    """Its name, and the module's name by which code would import it."""
    folder, name = posixpath.split(place)
    stem = posixpath.splitext(name)[0]
    return name, posixpath.basename(folder) if stem in ("__init__", "index", "mod") and is_code(place) else stem


@lru_cache(maxsize=1024)
def _names_in(text: str) -> frozenset[str]:
    """Any name with an ending, and each word of a line that imports."""
    importing = " ".join(filter(_REFERS.search, text.split("\n")))
    dotted = (word for word in re.findall(r"[\w.-]+", text) if "." in word)
    return frozenset((*dotted, *re.findall(r"[\w-]+", importing)))


def _is_missed(place: str, row: DraftRow, files: ReadersFiles) -> bool:
    """Whether a file that could not be saved matters to a command that doesn't name it."""
    if place in files.texts:
        return True
    if works_on_the_checkout(row, files.layout):
        return False
    listing = files.unsaved[place].listing
    if only_adds_other_scripts(place, listing.block.text, row.words):
        return False
    return listing.is_beside(row) or files.has_generated

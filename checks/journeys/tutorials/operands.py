"""The files that a command names, and whether one of them is only an example of a file that a reader would have."""

import posixpath
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from checks.discovery.languages import is_code, language_of_file
from checks.journeys.drafts import DraftRow
from checks.shell.calls import Call, calls
from checks.text.rules import Rules, names
from checks.tools.lookups import DEFAULT_FILES, INTERPRETERS

_PATH = re.compile(r"(?:~/|/(?=tmp/|home/|Users/))?[\w.][\w./+-]*")
_A_PATH_WITH_NO_ENDING = re.compile(
    r"[.~]/\w|[\w-]+/$|src$|(?:(?:my|your|some)[_-]?|[a-z]+_)(?:dir|directory|folder|file)$"
)
_MEDIA = names("""
    png jpg jpeg gif webp bmp tiff ico pdf doc docx xls xlsx ppt pptx odt epub mp3 mp4 mov mkv avi wav flac ogg zip gz
    tar tgz bz2 xz parquet bin dat pem crt ipynb har pcap srt tex wasm iso
""")
_READ_BY_A_REDIRECT = re.compile(r"(?<![<(\w])< *((?:\./)?[\w][\w./-]*)(?![\w./-]*>)")
_WRITTEN_BY_A_REDIRECT = re.compile(r"> *([\w./-]+)")
_OUTPUT_OPTION = Rules(r"-[oOw]|--?(?:out|dest|target|save|write|export|log|report|exclude|ignore|name)[\w-]*|to")
_MAKES_FILES = names("init new create export save write generate dump touch tee mkdir add output download echo printf")
_AN_OUTPUT = Rules(r"(?:out|result|dest|new|report)[\w.-]*", any_case=True)
_MADE_UP = Rules(
    r"(?:(?:my|your|some|other)[\w-]*|(?:input|infile|in|file|filename|foo|bar|baz|script|program|[abxy])[_-]?\d?)(?:\.[\w.]+)?",
    any_case=True,
)
_RUN_SCRIPTS = INTERPRETERS | names("deno bun tsx ts-node lua Rscript elixir java")
_ELSEWHERE = names("-C -f --file --directory --prefix --cwd --dir --app --manifest-path --example --bin -p")
_TAKES_A_MODULE = names("uvicorn gunicorn hypercorn daphne granian waitress-serve")


class Operand(NamedTuple):
    path: str
    is_run: bool = False  # It is the program, or an interpreter's script.
    is_implied: bool = False  # The command doesn't name it, as `make` doesn't name the Makefile.

    @property
    def is_made_up(self) -> bool:
        return any(_MADE_UP.cover(part) for part in self.path.split("/"))


@lru_cache(maxsize=8)  # Each part of the walk asks about the row in hand.
def inputs_of(row: DraftRow) -> list[Operand]:
    """The files that it seems to read, up to its first `cd`. Those that it seems to write are not among them."""
    text = "" if row.command.blocked else row.command.text[:4000]
    first_line = text.partition("<<")[0]
    found = [Operand(path) for path in _READ_BY_A_REDIRECT.findall(re.sub(r"""'[^']*'|"[^"]*\"""", "", first_line))]
    written = set(_WRITTEN_BY_A_REDIRECT.findall(first_line))
    typed = list(calls(text))
    for call in typed:
        if call.program in ("cd", "pushd"):
            break
        is_just_built = row.is_for("build") and call is not typed[0] and call.path.startswith("./")
        found += [operand for operand in _read_by(call, written) if not (is_just_built and operand.is_run)]
    return [operand for operand in found if operand.path not in written] or _implied(row)


def _implied(row: DraftRow) -> list[Operand]:
    if len(row.called) != 1 or row.is_for("install-published", "scaffold", "inspect") or "init" in row.words[:2]:
        return []
    only_asks_for_help = row.purposes == {"help"} and not row.command.context.shown
    if only_asks_for_help or not _ELSEWHERE.isdisjoint(row.calls[0].args):
        return []
    file = next(filter(None, (DEFAULT_FILES.get(" ".join(row.words[:length])) for length in (3, 2, 1))), None)
    return [Operand(file, is_code(file), is_implied=True)] if file else []


def outputs_of(row: DraftRow) -> set[str]:
    """The names of the files that it may make."""
    words = set(re.findall(r"[\w.+-]+\.[a-z]\w*", row.command.text[:4000]))
    named = {word for word in words if _is_a_file(word) or word.endswith((".db", ".sqlite"))}
    return named - {posixpath.basename(operand.path) for operand in inputs_of(row)}


def _read_by(call: Call, written: set[str]) -> list[Operand]:
    is_a_script = call.path.startswith("./") or (call.wrappers and _is_a_file(call.program))
    found = [Operand(call.path, is_run=True)] if is_a_script else []
    found += _module_named(call)
    makes_files = not _MAKES_FILES.isdisjoint((call.program, *call.args[:2]))
    for before, word in pairwise(("", *call.args)):
        if word.startswith("--") and "=" in word:
            before, _, word = word.partition("=")
        word = word.removeprefix("@") if call.program in ("curl", "http") else word
        if not _PATH.fullmatch(word) or not (_is_a_file(word) or _A_PATH_WITH_NO_ENDING.match(word)):
            continue
        has_input = any(not operand.is_run for operand in found)
        is_an_output = _OUTPUT_OPTION.cover(before) or (has_input and _AN_OUTPUT.cover(posixpath.basename(word)))
        if not found and is_code(word) and _runs_scripts(call):
            found.append(Operand(word, is_run=True))
        elif makes_files or is_an_output or (call.program in ("cp", "mv", "ln") and word == call.args[-1]):
            written.add(word)
        else:
            found.append(Operand(word))
    return found


def _module_named(call: Call) -> list[Operand]:
    """`uvicorn main:app` and `node server` run a file without its ending."""
    words = " ".join(call.args)
    if call.program == "node" and words.isidentifier():
        return [Operand(f"{words}.js", is_run=True)]
    module = re.search(r"(?:^| )([a-z_][\w.]*):[a-zA-Z_]", words) if call.program in _TAKES_A_MODULE else None
    if call.program in ("flask", "quart"):
        module = re.search(r"(?:--app|-A)[ =]([a-z_]\w*)(?![.\w])", words)
    return [Operand(module[1].replace(".", "/") + ".py", is_run=True)] if module else []


def _runs_scripts(call: Call) -> bool:
    return call.program.startswith("python") or call.program in _RUN_SCRIPTS or call.args[0] in ("run", "dev")


def _is_a_file(word: str) -> bool:
    """`example.com`, `os.path` and `_.foo` are none."""
    name = posixpath.basename(word)
    stem, dot, ending = name.rpartition(".")
    is_an_address = re.match(r"[\w-]+\.(?:com|org|net|io|dev|land)/", word)
    return bool(dot and stem.strip("_") and not is_an_address) and (bool(language_of_file(name)) or ending in _MEDIA)

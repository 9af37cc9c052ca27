"""Which earlier row makes a path, or would have."""

import posixpath
import re
from itertools import pairwise

from checks.model.actions import ActionKind
from checks.model.commands import Command
from checks.shell.calls import Call
from checks.text.rules import names
from checks.verdicts.calls import all_calls, own_calls
from checks.verdicts.earlier import Earlier, left_out, missed, missed_step, rows_before
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.reader_only import left_behind

# What each kind of step leaves behind in an ecosystem, as a pattern for a path.
_LEFT_BY: tuple[tuple[ActionKind, str, str], ...] = (
    ("configure", "c", r"(^|/)(configure|Makefile\.in|aclocal\.m4|install-sh|ltmain\.sh)$"),
    ("configure", "c", r"(^|/)(Makefile|build\.ninja|CMakeCache\.txt|\w*config\.(h|status|mk)|_?build\w*)$"),
    ("install", "node", r"(^|/)node_modules(/|$)"),
    ("install", "python", r"(^|/)\.?venv(/|$)"),
    ("environment", "python", r"(^|/)\.?v?env(/|$)"),
    ("build", "", r"\.(jar|war|whl|tgz|gz|so|a|o|out|class)$"),
    ("build", "", r"(^|/)(_?build[\w-]*|dist|out|target|bin|lib|obj|_?site)(/|$)"),
)
_MAKERS = ("mkdir", "touch", "tee", "venv", "virtualenv", "make", "cmake", "meson", "curl", "wget", "tar", "unzip")
_COPIERS = ("cp", "mv", "ln", "install")
_READERS = names("cat cd ls source . test [ rm head tail less grep diff chmod open")
_BUILD_FILES = ("Makefile", "makefile", "Makefile.am", "CMakeLists.txt", "meson.build", "Cargo.toml", ".gitignore")
_WRITING = re.compile(r"""(?:write|dump|save|to_)\w*\(|\.write|, ?["'][wa]b?["']""")


def from_an_earlier_row(failure: Failure, path: str) -> Verdict | None:
    row = missed(failure, lambda row: _makes(failure, row, path))
    for kind, ecosystem, pattern in _LEFT_BY:
        if not row and (re.search(pattern, path) or (kind == "build" and _looks_built(failure, path))):
            row = missed_step(failure, kind, ecosystem=ecosystem) or left_out(failure, kind, ecosystem)
    row = row or missed(failure, lambda row: row.failed and "scaffold" in row.command.purposes)  # It makes any name.
    return row.verdict(f"`{path}` from") if row else left_behind(failure, path)


def already_exists(failure: Failure, clue: Clue) -> Verdict | None:
    path = failure.locate(clue.name)
    if failure.has(path):
        return Verdict("doc", f"The repository has `{path}` already.") if failure.typed(clue.name) else None
    row = next((row for row in rows_before(failure) if row.passed and _writes(row.command, path)), None)
    advice = "The two rows may be alternatives: leave one of them out."
    return Verdict("earlier", f"{row.name} has made `{path}` already. {advice}") if row else None


def _looks_built(failure: Failure, path: str) -> bool:
    name = posixpath.basename(path)
    sources = (failure.has(f"{path}.{ending}") for ending in ("c", "cc", "cpp", "go", "rs"))
    if name == failure.context.batch.repo or not failure.has_folder(failure.folder) or any(sources):
        return True
    # As a rule's target, a variable's value or an output, or ignored by git: not merely mentioned.
    product = re.compile(rf"(?m)(?:^|(?:-o|[>=(])[ \t]*['\"]?)[\w./$()-]*?(?<![\w.-]){re.escape(name)}(?![\w.-])")
    return not name.endswith((".sh", ".py")) and any(product.search(failure.text(file)) for file in _BUILD_FILES)


def _makes(failure: Failure, row: Earlier, path: str) -> bool:
    if _writes(row.command, path):
        return True
    # A generator names its output, on its line or in its code. A row that failed for want of it is no generator.
    name = posixpath.basename(path)
    if "." not in name or (row.result and name in row.result.evidence):
        return False
    for call in own_calls(row.command):
        scripts = [failure.text(failure.locate(word)) for word in (call.path, *call.args[:1])]
        if call.program not in _READERS and any(mentions(text, name) for text in (*call.args[1:], *scripts)):
            return True
    lines = (line for text in failure.scripts(row.command) if name in text for line in text.split("\n"))
    return any(mentions(line, name) and _WRITING.search(line) for line in lines)


def _writes(command: Command, path: str) -> bool:
    """Whether a command plainly creates `path`, or a folder on the way to it."""
    written = re.findall(r">>?\s*([\w./-]+)", command.text) + [
        word for call in all_calls(command) for word in _outputs(call)
    ]
    parts = (re.sub(r"^(?:\.\.?/)+", "", posixpath.normpath(word)) for word in written)
    return any(f"/{part}/" in f"/{path}/" or part.startswith(path + "/") for part in parts if part.strip("."))


def _outputs(call: Call) -> list[str]:
    words = call.operands
    flagged = [word for flag, word in pairwise(call.args) if re.match(r"-[oOB]$|--out", flag)]
    if call.program in _COPIERS:
        return words[-1:]
    if call.program in ("git", "uv") and words[:1] in (["clone"], ["venv"]):
        return [posixpath.basename(words[-1]).removesuffix(".git"), ".venv" if call.program == "uv" else ""]
    if call.program in _MAKERS:
        unpacked = [re.sub(r"\.(?:tar\.\w+|tgz|zip)$", "", posixpath.basename(word)) for word in words]
        return words + unpacked if call.program in ("tar", "unzip", "curl", "wget") else words
    return flagged


def mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", text))

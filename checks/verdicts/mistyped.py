"""A command that can't work as the doc spells it."""

import posixpath
import re

from checks.shell.wrappers import program_name
from checks.tools.lookups import ecosystem_of_script, interpreted_by
from checks.verdicts.edits import reword, rewrite
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.reader_only import PLACEHOLDER

# What an editor or a word processor puts in, with what the shell needs in its place.
_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"
_DISGUISES = {
    **dict.fromkeys(_SPACES, ("a no-break or special space", " ")),
    **dict.fromkeys("\u200b\u2060\ufeff\u00ad", ("an invisible character", "")),
    **dict.fromkeys("\u201c\u201d", ("a curly quote", '"')),
    **dict.fromkeys("\u2018\u2019", ("a curly quote", "'")),
    **dict.fromkeys("\u2013\u2014", ("a long dash", "--")),
    **dict.fromkeys("\u2010\u2011\u2212", ("a typographic hyphen", "-")),
}
# Quoted text and comments come first, so that what they hold is passed over.
_QUOTED_OR_DISGUISED = re.compile(rf"""'[^']*'|"[^"]*"|(?<!\S)#.*|([{"".join(_DISGUISES)}])(?=(\w\w)?)""")


def disguised_character(failure: Failure) -> Verdict | None:
    text = failure.command.text
    found = [match for match in _QUOTED_OR_DISGUISED.finditer(text) if match[1]]
    if not found or failure.failed_tests or "<<" in text:
        return None
    words = {
        word for match in found for word in re.findall(r"\w+", text[max(match.start() - 30, 0) : match.end() + 30])
    }
    quoting = (line for _, line in failure.errors if not line.isascii() or "\\" in line or "?" in line)
    evidence = next((line for line in quoting if any(word in line for word in words)), None)
    if evidence is None:
        return None
    character = found[0][1]
    advice = f"It holds {_DISGUISES[character][0]} (U+{ord(character):04X}), which the shell misreads. Retype it."
    return Verdict("doc", advice, evidence, edit=rewrite(failure.command, _QUOTED_OR_DISGUISED.sub(_plain, text)))


def _plain(match: re.Match[str]) -> str:
    if not match[1]:
        return match[0]
    plain = _DISGUISES[match[1]][1]
    return "-" if plain == "--" and not match[2] else plain  # One letter after it is a short option.


def wrong_shell(failure: Failure, clue: Clue) -> Verdict | None:
    """Debian's `sh` is dash, which lacks bash's syntax."""
    is_piped = clue.line.startswith("sh: ")
    scripts = [call.operands[0] for call in failure.calls if call.operands and call.program in ("sh", "cat")]
    for script in scripts if any(call.program == "sh" for call in failure.calls) else ():
        source = failure.text(failure.locate(script))
        is_meant = is_piped or posixpath.basename(script) in clue.line
        if source and is_meant and not re.match(r"#!\S*(?:/| )sh\b", source):
            shell = "zsh" if "zsh" in source.partition("\n")[0] else "bash"
            advice = f"`{script}` is written for {shell}, and `sh` is another shell. Write `{shell}` in its place."
            return Verdict("doc", advice, edit=reword(failure.command, "sh", shell))
    if failure.command.screening.unfolded and not failure.failed_tests:
        return Verdict("project", "A script or recipe that runs under `sh` has syntax that it lacks. Run it with bash.")
    return None


def wrong_interpreter(failure: Failure) -> Verdict | None:
    """The doc gives a script to another language's interpreter, which complains of it."""
    for call in failure.calls:
        script = next(iter(call.args), "")
        used = interpreted_by(program_name(call.path))
        if used is None or not failure.has(failure.locate(script)):
            continue
        first_line = failure.text(failure.locate(script)).partition("\n")[0]
        named = program_name(first_line.split()[-1]) if first_line.startswith("#!") else ""
        meant = [each for each in (interpreted_by(named), ecosystem_of_script(script)) if each]
        evidence = failure.find("^SyntaxError") or failure.find(re.escape(posixpath.basename(script)))
        if meant and used not in meant and evidence:
            right = named if interpreted_by(named) else meant[0].interpreters.split()[0]
            advice = f"`{script}` is not written for `{call.path}`. Write `{right} {script}`."
            return Verdict("doc", advice, evidence, edit=reword(failure.command, call.path, right))
    return None


def module_run_as_a_file(failure: Failure, _clue: Clue) -> Verdict | None:
    for call in failure.calls:
        script = next(iter(call.operands), "") if program_name(call.path) == "python" else ""
        path = failure.locate(script)
        if failure.has(f"{path}/__main__.py"):
            path += "/__main__.py"
        if not (path.endswith(".py") and "/" in path and failure.has(path)):
            continue
        is_below = path.startswith(f"{failure.folder}/") and "/" in script.removeprefix("./")
        inner = posixpath.relpath(path, failure.folder) if is_below else path
        module = inner.removeprefix("src/").removesuffix(".py").removesuffix("/__main__").replace("/", ".")
        advice = f"`{script}` is part of a package, and only runs as one. Write `{call.path} -m {module}`"
        if is_below or failure.folder == ".":
            return Verdict("doc", f"{advice}.", edit=reword(failure.command, script, f"-m {module}"))
        return Verdict("doc", f"{advice}, from the root.")
    return None


def file_run_as_a_module(failure: Failure, clue: Clue) -> Verdict | None:
    module = clue.name.removesuffix(".py")
    edit = reword(failure.command, clue.name, module)
    return edit and Verdict("doc", f"`-m` takes a module, and not its file. Write `-m {module}`.", edit=edit)


def wrong_arguments(failure: Failure, _clue: Clue) -> Verdict | None:
    if failure.typed("-h") or failure.typed("--help"):
        return Verdict("project", "It prints its help, as asked, but exits with an error. Make it exit 0.")
    if failure.command.screening.unfolded and not any("/" in call.path for call in failure.calls):
        return None
    if "placeholder" in failure.command.hints:
        return PLACEHOLDER
    advice = "The program doesn't accept these arguments. Compare the command with its usage."
    return Verdict("doc", advice, failure.find(r"(?i)\berror: ") or "")


def not_shell(failure: Failure, _clue: Clue) -> Verdict | None:
    screening = failure.command.screening
    if "placeholder" in failure.command.hints:
        return PLACEHOLDER
    if any("parse" in reason for reason in screening.reasons) and not screening.unfolded:
        return Verdict("doc", "This is not valid shell. Correct it, or label its block with its real language.")
    return None

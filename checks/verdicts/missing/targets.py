"""A make target, package script, just recipe, extra or option that doesn't exist."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from checks.project.targets.just import read_justfile
from checks.project.targets.make import read_makefile
from checks.project.targets.package import read_package
from checks.shell.calls import Call
from checks.tools.lookups import WELL_KNOWN, ecosystem_of
from checks.verdicts.earlier import missed_step, passed_step
from checks.verdicts.edits import reword
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.missing.made_earlier import from_an_earlier_row
from checks.verdicts.missing.paths import missing_manifest, tool_folder
from checks.verdicts.missing.set_up import not_installed, nothing_installed
from checks.verdicts.nearest import evident, instead, nearest
from checks.verdicts.reader_only import left_behind

# Options that a pytest plugin adds.
_PLUGINS = {
    "--cov": "pytest-cov",
    "-n": "pytest-xdist",
    "--timeout": "pytest-timeout",
    "--benchmark": "pytest-benchmark",
}


def missing_make_target(failure: Failure, clue: Clue) -> Verdict | None:
    name, folder = clue.name, failure.locate(tool_folder(failure))
    if "node_modules/" in name and (verdict := nothing_installed(failure, Clue(clue.line, subject="node"))):
        return verdict
    if needer := re.search(r"needed by [`'](.+?)'", clue.line):
        advice = f"The target `{needer[1]}` needs `{name}`, which neither exists nor has a rule. Fix the Makefile."
        return from_an_earlier_row(failure, failure.locate(posixpath.join(folder, name))) or Verdict("project", advice)
    if name == "Makefile":
        return missing_manifest(failure, Clue(clue.line, subject=name))
    typed = any(call.program.endswith("make") and name in call.args for call in failure.calls)
    if not typed or re.match(r"\S*make\[\d+\]", clue.line):
        row = missed_step(failure, "configure", ecosystem="c")
        advice = f"The project's own build asks make for `{name}`, which has no rule. Fix the Makefile."
        return row.verdict("the Makefile from") if row else Verdict("project", advice)
    if any(word in ("-f", "--file") for call in failure.calls for word in call.args):
        return Verdict("doc", f"That makefile has no target `{name}`.")
    makefile = read_makefile(failure.tree, folder)
    if makefile is None:
        generated = Verdict("doc", f"The generated Makefile has no target `{name}`. `make help` may list those it has.")
        verdict = missing_manifest(failure, Clue(clue.line, subject="Makefile"))
        return generated if verdict and verdict.blame == "doc" and passed_step(failure, "configure") else verdict
    if name in makefile.targets:
        advice = f"The Makefile has the target `{name}`, but make didn't see it. Look for a condition around it."
        return Verdict("unknown", advice)
    if (row := missed_step(failure, "configure", ecosystem="c")) and row.failed:
        return row.verdict("the Makefile from")
    elsewhere = None if nearest(name, makefile.targets, 0.75) else left_behind(failure, "Makefile")
    return elsewhere or _lacks(failure, "The Makefile", "target", name, makefile.targets)


def missing_script(failure: Failure, clue: Clue) -> Verdict | None:
    name = clue.name
    if "Unknown command" in clue.line and not failure.typed(f"npm {name}"):
        return None  # Other programs say that too.
    package = read_package(failure.tree, failure.locate(tool_folder(failure)))
    if any(word.startswith(("-w", "--workspace", "--filter")) for call in failure.calls for word in call.args):
        return Verdict("doc", f"That workspace has no script `{name}`.")
    if package and name in package.scripts:
        advice = f"npm runs the script `{name}` only as `npm run {name}`."
        edit = reword(failure.command, f"npm {name}", f"npm run {name}")
        return Verdict("doc", advice, edit=edit) if edit else None
    # Yarn and pnpm run a dependency's program by its name too.
    if not re.search("Missing script|Unknown command", clue.line) and (
        provider := failure.manifests.provider(name, "node")
    ):
        return not_installed(failure, name, provider)
    if not failure.typed(name) and not (name == "test" and failure.typed("t")):
        return Verdict("project", f"One of the project's scripts calls the script `{name}`, which doesn't exist.")
    scripts = package.scripts if package else {}
    elsewhere = None if nearest(name, scripts, 0.75) else left_behind(failure, "package.json")
    return elsewhere or _lacks(failure, "package.json", "script", name, scripts)


def missing_recipe(failure: Failure, clue: Clue) -> Verdict | None:
    justfile = read_justfile(failure.tree, failure.folder) or read_justfile(failure.tree, ".")
    if not failure.typed(clue.name):
        return Verdict("project", f"The project calls the recipe `{clue.name}`, which its justfile lacks.")
    recipes = justfile.recipes if justfile else ()
    return None if clue.name in recipes else _lacks(failure, "The justfile", "recipe", clue.name, recipes)


def missing_extra(failure: Failure, clue: Clue) -> Verdict | None:
    kind = "group" if "group" in clue.line.lower() else "extra"
    names = failure.manifests.names("group" if kind == "group" else "extra")
    return _lacks(failure, "The project", kind, clue.name, names) if failure.typed(clue.name) else None


def missing_named(failure: Failure, clue: Clue) -> Verdict | None:
    """Something that only its own tool can list, such as a Gradle task. The tool's word is taken for it."""
    kind = clue.subject
    if not failure.typed(clue.name):
        return Verdict("project", f"The project's own scripts name the {kind} `{clue.name}`, which doesn't exist.")
    hint = re.search(
        r"(?i)(?:did you mean|similar name exists|candidates are):?\W+([\w:-]+)", failure.around(clue, 0, 4)
    )
    advice = f"The nearest is `{hint[1]}`." if hint else "Correct its name, or remove the command."
    edit = reword(failure.command, clue.name, hint[1]) if hint else None
    return Verdict("doc", f"There is no {kind} `{clue.name}`. {advice}", edit=edit)


def missing_unittest(failure: Failure, clue: Clue) -> Verdict | None:
    named = re.search(rf"\.{re.escape(clue.name)}\b", failure.command.text) and failure.find("_FailedTest")
    return Verdict("doc", f"There is no test `{clue.name}`. Correct its name.") if named else None


def unknown_word(failure: Failure, clue: Clue) -> Verdict | None:
    """An option or a subcommand that a program refused."""
    word = clue.name.partition("=")[0]
    plugin = next((name for option, name in _PLUGINS.items() if word.startswith(option)), None)
    if plugin and "pytest" in clue.line + failure.command.text:
        if provider := failure.manifests.provider(plugin, "python"):
            return not_installed(failure, plugin, provider)
        advice = f"`{word}` needs `{plugin}`, which the project neither declares nor installs."
        return Verdict("doc" if failure.typed(word) else "project", advice)
    call = _call_given(word, failure.calls)
    if call is None:
        return None
    ecosystem = ecosystem_of(call.program)
    runner = ecosystem.run_with.get(call.program) if ecosystem else None
    if runner and call.args[0] == word and word in WELL_KNOWN:
        edit = reword(failure.command, f"{call.path} {word}", f"{runner} {word}")
        return Verdict("doc", f"`{call.program}` has no command `{word}`. Write `{runner} {word}`.", edit=edit)
    offered = re.findall(r"(?<![\w-])-{0,2}[a-z][\w-]+", failure.around(clue, 8, 4))
    like = nearest(word, offered, 0.7)
    paths = (failure.locate(path) for path in (call.path, call.program + ".py", call.program, *call.args[:1]))
    ours = "/" in call.path or failure.manifests.provider(call.program) or any(p in failure.tree.entries for p in paths)
    if ours or like or not word.startswith("-") or failure.command.screening.unfolded or failure.has(call.program):
        return Verdict("doc", f"`{word}` is not accepted." + (f" The nearest is `{like}`." if like else ""))
    advice = f"The runner's `{call.program}` doesn't know `{word}`. Either it is too old, or the doc is out of date."
    return Verdict("unknown", advice)


def _call_given(word: str, calls: Sequence[Call]) -> Call | None:
    """A program may report an option without its dashes."""
    for call in calls:
        names = [arg.partition("=")[0] for arg in call.args]
        if word in names or word in (name.lstrip("-") for name in names):
            return call
    return None


def _lacks(failure: Failure, holder: str, kind: str, name: str, names: Iterable[str]) -> Verdict:
    names = [other for other in names if not other.startswith(".")]
    meant = evident(name, names)
    advice = f"The nearest is `{meant}`." if meant else instead(name, names)
    edit = reword(failure.command, name, meant) if meant else None
    if edit and meant and kind == "script" and failure.command.text == f"npm {name}":
        edit = reword(failure.command, name, f"run {meant}")  # npm knows only a few scripts without `run`.
    return Verdict("doc", f"{holder} has no {kind} `{name}`. {advice}".strip(), edit=edit)

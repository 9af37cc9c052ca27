"""A program that was not found: an earlier row's to install, the project's own, or the runner's."""

import posixpath
import re

from checks.model.commands import Command
from checks.project.manifests.facts import Declared
from checks.repository.paths import join
from checks.text.rules import names
from checks.tools.ecosystems.go import GO
from checks.tools.lookups import ecosystem_of
from checks.verdicts.advice import known_way
from checks.verdicts.earlier import defines, installs, left_out, missed, missed_step, passed_step, rows_before, takes
from checks.verdicts.edits import reword
from checks.verdicts.failure import Clue, Failure, Verdict
from checks.verdicts.missing.gates import gate_without_tool
from checks.verdicts.missing.made_earlier import mentions
from checks.verdicts.missing.paths import missing_path
from checks.verdicts.missing.set_up import PLAIN_PIP, not_installed
from checks.verdicts.nearest import nearest
from checks.verdicts.reader_only import PLACEHOLDER, is_a_prerequisite, readers_file

_A_FILE = re.compile(r"\.(?:py|sh|[cm]?js|ts|rb|mk|make)$|^[Mm]akefile\.")
_PYTHON_TOOLS = ("pytest", "py.test", "nosetests", "coverage", "sphinx-build", "mkdocs", "mypy", "pylint")
_LANGUAGES = names("python py js javascript ts typescript go rust ruby java c cpp php")
_GLOBALLY = re.compile(r" (?:-g|--global|global)\b")
_SHORTEST_NAMESAKE = 4
_EXIT_127 = r"(?:Error|code|status|exit|returned):? 127\b"


def missing_program(failure: Failure, clue: Clue) -> Verdict | None:
    name = clue.name
    if "/" in name or (_A_FILE.search(name) and failure.typed(name) and not _is_a_program(failure, name)):
        return missing_path(failure, clue)
    if failure.context.machine.has(name):
        return None
    provider = failure.manifests.provider(name)
    # Scripts probe for tools and carry on, and tests run made-up ones, so the name alone is not enough.
    fatal = failure.attempt.exit == 127 or failure.find(_EXIT_127) or clue.index >= len(failure.lines) - 3
    return program_verdict(failure, name) if fatal or provider or known_way(name) else None


def _is_a_program(failure: Failure, name: str) -> bool:
    """Though it is named like a file. `make -f x.mk` and `uv run x.py` report a missing file as they do a program."""
    return any(call.path == name and not call.wrappers for call in failure.calls)


def checked_program(failure: Failure, clue: Clue) -> Verdict | None:
    """A script's own words for a missing tool. They fit anything that is missing, so the name must be a program's."""
    name, screening = clue.name, failure.command.screening
    probe = re.compile(rf"\b(?:command -v|which|type|hash)\W+{re.escape(name)}(?![\w-])")
    code = "\n".join((failure.command.text, *failure.scripts(failure.command)))
    called = known_way(name) and re.search(rf"""(?m)(?:^\s*|[(\[]["']|=["']?){re.escape(name)}(?:["'\s]|$)""", code)
    if not (probe.search(code) or name in screening.programs or called) or failure.context.machine.has(name):
        return None
    provided = failure.manifests.provider(name) and passed_step(failure, "install", "install-self")
    installed = provided or any(row.passed and installs(row.command, name) for row in rows_before(failure))
    return None if installed else program_verdict(failure, name)


def spawned_program(failure: Failure, clue: Clue) -> Verdict | None:
    """Python reports a missing program just as it does a missing file."""
    is_spawn = "_execute_child" in failure.around(clue, 4, 0) or known_way(clue.name)
    return missing_program(failure, clue) if is_spawn else None


def missing_cargo_command(failure: Failure, clue: Clue) -> Verdict | None:
    if meant := nearest(clue.name, ("build", "check", "test", "bench", "install", "clippy", "clean"), 0.75):
        edit = reword(failure.command, clue.name, meant)
        return Verdict("doc" if edit else "project", f"Cargo's command is `{meant}`.", edit=edit)
    return program_verdict(failure, f"cargo-{clue.name}")


def missing_interpreter(failure: Failure, clue: Clue) -> Verdict | None:
    """A script that exists, with a first line that names a program that doesn't."""
    path = failure.locate(clue.name)
    words = failure.text(path).partition("\n")[0].removeprefix("#!").split()
    if not words:
        return None
    if (failure.tree.read(path) or b"").partition(b"\n")[0].endswith(b"\r"):
        return Verdict("project", f"`{path}` has Windows line endings, which break its first line. Save it with LF.")
    return Verdict(
        "environment", f"`{path}` needs `{words[0]}`. {failure.how_to_install(posixpath.basename(words[0]))}"
    )


def program_verdict(failure: Failure, name: str) -> Verdict:
    if failure.command.family:
        return gate_without_tool(failure, name)
    if verdict := _installed_off_the_path(failure, name):
        return verdict
    if row := missed(failure, lambda row: installs(row.command, name) or defines(row.command, name)):
        tried = missed_step(failure, "install-self") if name == failure.context.batch.repo else None
        return (tried if tried and tried.failed else row).verdict(f"`{name}` from")
    if provider := failure.manifests.provider(name) or _namesake(failure, name):
        return not_installed(failure, name, provider)
    own = name == failure.context.batch.repo or failure.manifests.is_own_package(name)
    script = _script_named(failure, name)
    if own or script:
        if (
            row := missed_step(failure, "install-self")
            or missed_step(failure, "build")
            or left_out(failure, "install-self")
        ):
            return row.verdict(f"`{name}` from")
        how = f"Call it as `./{script}`" if script else "Call it by its path"
        advice = f"`{name}` is this project's own, and is not on PATH. {how}, or add the install step."
        if not failure.typed(name):
            return Verdict("project", advice)
        edit = reword(failure.command, name, f"./{script}") if script and failure.folder == "." else None
        return Verdict("doc", advice, edit=edit)
    return (
        _not_in_the_docs_virtualenv(failure, name) or _from_a_go_module(failure, name) or _outside_tool(failure, name)
    )


def _installed_off_the_path(failure: Failure, name: str) -> Verdict | None:
    """Without `-g`, npm puts a package's programs where only `npx` and scripts find them."""
    packages = [name, *failure.manifests.names("package")] if name in failure.manifests.names("program") else [name]

    def brings_it(command: Command) -> bool:
        return takes(command, "install-published", "node") and any(installs(command, one) for one in packages)

    bringing = (row.command for row in failure.context.batch.rows if brings_it(row.command))
    if not failure.typed(name) or any(_GLOBALLY.search(command.text) for command in bringing):
        return None
    row = next((row for row in rows_before(failure) if row.passed and brings_it(row.command)), None)
    if row is None:
        return None
    advice = f"{row.name} doesn't put `{name}` on PATH. Write `npx {name}`."
    return Verdict("doc", advice, edit=reword(failure.command, name, f"npx {name}"), cause="path:npx")


def runners_own_tool(failure: Failure) -> Verdict | None:
    """A Python tool that no row installed is the runner's own copy, which can't import what the run did install."""
    passed = [row.command for row in rows_before(failure) if row.passed]
    done = [command for command in passed if command.does("install", "install-published")]
    if not done:
        return None
    for call in failure.calls:
        name, provider = call.program, failure.manifests.provider(call.program, "python")
        if name not in _PYTHON_TOOLS or call.wrappers or "/" in call.path or any(installs(row, name) for row in done):
            continue
        if provider is None or not any(provider.mark in row.text for row in done):
            advice = f"The runner's own `{name}` ran, and can't import what the run installed. Install `{name}` first."
            return not_installed(failure, name, provider) if provider else Verdict("environment", advice)
    return None


def _not_in_the_docs_virtualenv(failure: Failure, name: str) -> Verdict | None:
    """Such a tool works only inside the project's environment, so no reader's own copy would do."""
    if name not in _PYTHON_TOOLS or not failure.typed(name) or is_a_prerequisite(failure, name):
        return None
    done = passed_step(failure, "activate") and passed_step(failure, "install", ecosystem="python")
    others = (left_out(failure, "install", "python"), missed_step(failure, "install", ecosystem="python"))
    if not done or any(row and (row.failed or not PLAIN_PIP.fullmatch(row.command.text)) for row in others):
        return None
    if any(installs(row.command, name) for row in failure.context.batch.rows):
        return None
    return Verdict("doc", f"{done.name} doesn't install `{name}` in the doc's virtualenv. Add `pip install {name}`.")


def _from_a_go_module(failure: Failure, name: str) -> Verdict | None:
    """Go builds no program of a module that it requires. Only Go's own tools count: `docker` is a library too."""
    module = re.search(rf"(?m)(\S+/{re.escape(name)}(?:/v\d+)?) v\S+$", failure.text("go.mod"))
    if not module or ecosystem_of(name) is not GO or is_a_prerequisite(failure, name):
        return None
    if any(installs(row.command, name) for row in failure.context.batch.rows):
        return None
    advice = f"go.mod requires `{module[1]}`, but the documented set-up doesn't install `{name}`. Add its `go install`."
    return Verdict("doc", advice)


def _outside_tool(failure: Failure, name: str) -> Verdict:
    if not known_way(name):
        # It may come with a dependency of a dependency, or with a script that sets up the shell.
        in_a_script = any(line.file.endswith("package.json") for line in failure.command.screening.unfolded)
        row = missed_step(failure, "install", ecosystem="node" if in_a_script else "python") or missed(
            failure, lambda row: bool(re.match(r"(?:source|\.) |export PATH=", row.command.text))
        )
        if row := missed(failure, lambda row: _may_install(failure, row.command, name)) or row:
            return row.verdict(f"`{name}`, probably from")
        ours = failure.manifests.names("program") + failure.manifests.names("dependency")
        if failure.typed(name) and (meant := nearest(name, ours, 0.8)):
            return Verdict(
                "doc",
                f"Nothing provides `{name}`. The nearest tool of the project's is `{meant}`.",
                edit=reword(failure.command, name, meant),
            )
        if "placeholder" in failure.command.hints:
            return PLACEHOLDER
        if failure.typed(name) and failure.command.context.code_above in _LANGUAGES:
            return readers_file(name)  # A program that a reader would make from the code above.
    lacks = f"The runner lacks `{name}`, and none of the project's manifests provides it."
    return Verdict("environment", f"{lacks} {failure.how_to_install(name)}")


def _namesake(failure: Failure, name: str) -> Declared | None:
    """A dependency, not yet installed, whose name starts with the program's: `coffeescript` for `coffee`."""
    if len(name) < _SHORTEST_NAMESAKE or known_way(name) or passed_step(failure, "install", ecosystem="node"):
        return None
    if not any(line.file.endswith("package.json") for line in failure.command.screening.unfolded):
        return None
    dependencies = (
        item for item in failure.manifests.declared if (item.role, item.ecosystem) == ("dependency", "node")
    )
    return next((item for item in dependencies if re.search(rf"(?:^|[@/]){re.escape(name)}", item.name)), None)


def _may_install(failure: Failure, command: Command, name: str) -> bool:
    """An installer that names the program, or one that can't be read because it is downloaded."""
    if re.search(r"\b(?:curl|wget) .*\| *(?:sudo )?(?:ba|z)?sh\b", command.text):
        return True
    installer = command.does("install-self") or re.search(r"install|setup|bootstrap|/bin\b", command.text)
    return bool(installer) and any(mentions(text, name) for text in (command.text, *failure.scripts(command)))


def _script_named(failure: Failure, name: str) -> str | None:
    places = (join(folder, name) for folder in (failure.folder, ".", "bin", "scripts", "tools"))
    entries = failure.tree.entries
    return next((path for path in places if path in entries and entries[path].executable), None)

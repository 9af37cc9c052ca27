"""What each command would check: this commit, the published release, or nothing."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from checks.journeys.releases import fetches_the_release
from checks.model.commands import Checked
from checks.model.rows import Row
from checks.project.project import Project
from checks.repository.paths import join
from checks.shell.invocations import invocations

_WORK = ("install-self", "build", "test", "lint", "migrate", "docs", "benchmark")
_RUNNING = ("run", "serve", "unknown", "help")
_ONLY_COMPARES = re.compile(r"(?i)check|--diff|--list-different|--dry-run")
_WORD = re.compile(r"[\w@][\w./-]*")


def with_what_each_exercises(
    rows: Sequence[Row], project: Project, repo: str, outside: Collection[str] = ()
) -> tuple[Row, ...]:
    """`outside` are the ids of the rows that run outside the checkout."""
    marked = []
    folder = "."
    for row in rows:
        folder = row.folder or folder
        exercises: Checked = "nothing"
        if fetches_the_release(row.command, project, repo, is_outside=row.command.id in outside):
            exercises = "release"
        elif row.command.id not in outside and _works_on_the_checkout(row, folder, project):
            exercises = "checkout"
        marked.append(replace(row, command=replace(row.command, exercises=exercises)))
    return tuple(marked)


def _works_on_the_checkout(row: Row, folder: str, project: Project) -> bool:
    command = row.command
    if command.purposes.intersection(_WORK):
        return True
    if "format" in command.purposes and _ONLY_COMPARES.search(" ".join(command.texts)):
        return True  # One that rewrites the files passes whatever they hold.
    if not command.purposes.intersection(_RUNNING):
        return False
    through_a_task = bool(command.screening.unfolded) or any(
        a.tool and a.kind in ("run", "serve") for a in command.actions
    )
    return through_a_task or any(_is_tracked_code(word, folder, project) for word in _names_run(row))


def _names_run(row: Row) -> Iterable[str]:
    """What it names as a program, a script or a module, and what the files saved for it import."""
    for invocation in invocations(row.command.text):
        if invocation.is_local or invocation.call.wrappers:  # A bare name is whatever was installed.
            yield invocation.call.path
        yield from (word.partition(":")[0] for word in invocation.call.args[:3])
    for file in row.step.writes:
        for line in file.text.split("\n"):
            if "import" in line or "require" in line:
                yield from _WORD.findall(line)


def _is_tracked_code(name: str, folder: str, project: Project) -> bool:
    path, module = join(folder, name), join(folder, name.replace(".", "/"))
    entry = project.tree.entries.get(path)
    is_a_script = entry is not None and (entry.executable or path.endswith((".py", "js", ".ts", ".rb", ".php", ".sh")))
    return is_a_script or any(module + ending in project.tree.entries for ending in (".py", "/__init__.py"))

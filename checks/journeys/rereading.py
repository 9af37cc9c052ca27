"""Hints that a journey reads more closely than the declared rule can, since that rule's digests may never change."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from checks.discovery.hints.placeholders import has_placeholder
from checks.model.commands import Command

_MAKES_A_PROJECT = re.compile(
    r"\b(?:mkdir(?: -p)?|new|init|create|startproject|quickstart|virtualenv|venv) (?:[~\w./-]*/)?"
    r"((?:my|your)_?(?:project|package|site))\b(?!-)"
)
_A_CODE_FILE = re.compile(r"(?<= )\w+(?=\.(?:py|js)\b)")
_ANGLED_OPERAND = re.compile(r"^([\w -]+ )<(\w+)>$")
_SUBSTITUTION = re.compile(r"\|(?:release|version)\||/\[[a-z]+\]/\w")  # Sphinx fills in the first two.
_MADE_UP_PATH = re.compile(r" (?:user/(?:project|repo)|some/\w+/(?:dir|path))(?!\S)")
_WINDOWS_TWIN = re.compile(r"`[^`]*\.(?:bat|cmd|ps1)\b")


def reread(commands: Sequence[Command], repo: str, folders: Collection[str]) -> Iterator[Command]:
    """`folders` are the tracked ones."""
    angled = {found for command in commands for found in _ANGLED_OPERAND.findall(command.text[:300])}
    for index, command in enumerate(commands):
        if command.leaves_in is None and _clones_a_fork(command, repo):
            yield replace(command, hints=("self-clone",), leaves_in="..")
        elif command.leaves_in is None and _enters_the_clone(command, commands[:index], repo, folders):
            yield replace(command, hints=("self-clone",), leaves_in=".")
        elif _goes_into_the_package(command, folders):
            yield replace(command, hints=(), leaves_in=None)
        elif "placeholder" in command.hints and _only_names_a_new_project(command, commands[: index + 1]):
            yield replace(command, hints=tuple(hint for hint in command.hints if hint != "placeholder"))
        elif "placeholder" not in command.hints and _has_a_bare_placeholder(command, angled):
            yield replace(command, hints=(*command.hints, "placeholder"))
        elif command.text.startswith("./") and _WINDOWS_TWIN.search(command.context.before):
            # "On Windows, use `gradlew.bat`" confines nothing to Windows.
            yield replace(command, hints=tuple(hint for hint in command.hints if hint != "other-platform"))
        else:
            yield command


def _has_a_bare_placeholder(command: Command, angled: Collection[tuple[str, str]]) -> bool:
    """`widget run script` has one, on a page that also says `widget run <script>`. So has `-t TAG`, for `--tag TAG`."""
    if command.text in map("".join, angled) or _SUBSTITUTION.search(command.text) or _MADE_UP_PATH.search(command.text):
        return True
    capitals = (word for word in command.text[:300].split() if word.isupper())
    return any(f"--{word.lower().replace('_', '-')} {word}" in command.context.before for word in capitals)


def _only_names_a_new_project(command: Command, so_far: Sequence[Command]) -> bool:
    """`myproject` works as it is typed, once a step makes it, or the page gives its file or its real output."""
    made = [match[1] for one in so_far if (match := _MAKES_A_PROJECT.search(one.text))]
    made += [path.partition(".")[0] for path in command.context.files_shown if path.startswith("my")]
    shown = command.context.shown
    made += [name for name in _A_CODE_FILE.findall(command.text[:300]) if shown and name in shown.text]
    name = next((name for name in made if name in command.text), None)
    return name is not None and not has_placeholder(command.text.replace(name, "demo"), command.context.before)


def _goes_into_the_package(command: Command, folders: Collection[str]) -> bool:
    """`cd widget/web` enters no clone where the checkout has widget/web/ and no web/."""
    leads_nowhere = command.leaves_in not in (None, ".", "..") and command.leaves_in not in folders
    return leads_nowhere and command.text.removeprefix("cd ").rstrip("/") in folders


def _clones_a_fork(command: Command, repo: str) -> bool:
    is_a_clone = command.text.startswith("git clone ")
    return is_a_clone and command.text.lower().removesuffix(".git").endswith(f"/{repo.lower()}")


def _enters_the_clone(command: Command, earlier: Sequence[Command], repo: str, folders: Collection[str]) -> bool:
    """By a path such as /path/to/REPO, after a fork's clone, or under another name after words that say to clone."""
    program, _, target = command.text.partition(" ")
    if program != "cd" or " " in target:
        return False
    folder = target.rstrip("/")
    if "placeholder" in command.hints:
        return repo.lower() in folder.lower().rpartition("/")[2]
    if earlier and _clones_a_fork(earlier[-1], repo):
        return folder.lower() == repo.lower()
    is_new = repo.lower() in folder.lower() and folder not in folders and "/" not in folder
    return is_new and "clon" in command.context.before.lower() and not any(folder in one.text for one in earlier)

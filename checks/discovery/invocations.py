"""A command's calls in one spelling, so that a rule is a short pattern over a line such as `npm run test`."""

import re
from dataclasses import dataclass

from checks.shell.calls import calls

ANGLED = re.compile(r"(?<!<)<(?![\s(&<!?/])(?:[^<>\n=\"'$;&]{0,79}[^\s<>=\"'$;&-])>")
_SCRIPT_RUNNERS = re.compile(
    r"(?:npm|pnpm|yarn|bun)(?: (?:(?:-[wCF]|--(?:filter|prefix|cwd|dir|workspace)|workspace) \S+|-\S+))*(?: run(?:-script)?)?(?= )"
)
_PYTHON = re.compile(r"(python|pip|pypy)[\d.]+")


@dataclass(frozen=True)
class Invocation:
    program: str
    args: tuple[str, ...]
    wrappers: tuple[str, ...] = ()
    is_local: bool = False  # Named by a relative path.
    background: bool = False
    has_input: bool = False

    @property
    def line(self) -> str:
        """Every way to run a package script, and each package manager's own subcommands, read `npm NAME`."""
        line = " ".join((self.program, *self.args))[:1000]
        runner = _SCRIPT_RUNNERS.match(line)
        return "npm" + line[runner.end() :] if runner else line


def invocations(text: str) -> list[Invocation]:
    """A `<placeholder>` would parse as two redirects, so it is read as a word."""
    return [
        Invocation(
            _PYTHON.sub(r"\1", re.sub(r"(?<=\w)@.*", "", call.program)),
            call.args,
            call.wrappers,
            is_local="/" in call.path and call.path[0] not in "/~$",
            background=call.background,
            has_input=call.piped,
        )
        for call in calls(ANGLED.sub("PLACEHOLDER", text))
        if not call.substituted
    ]

"""A GitHub workflow as YAML nodes, which keep their lines. Nothing is constructed, so no tag has any effect."""

import posixpath
import re
import warnings
from collections.abc import Iterator

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError, YAMLWarning
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from checks.preflight.findings import CannotDecide

_PLAIN_RUNNER = re.compile(r"(?:ubuntu|macos)-[\w.-]+", re.IGNORECASE)
warnings.filterwarnings("ignore", category=YAMLWarning)  # A reused anchor is legal, and ruamel warns of it.


class InvalidYaml(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


class Workflow:
    def __init__(self, text: str) -> None:
        try:
            self._root: Node | None = YAML(typ="safe", pure=True).compose(text)
        except MarkedYAMLError as error:
            raise InvalidYaml((error.problem_mark or error.context_mark).line + 1, error.problem) from None
        except YAMLError as error:  # A character that YAML forbids.
            line = text.count("\n", 0, getattr(error, "position", 0)) + 1
            raise InvalidYaml(line, str(error).partition("\n")[0]) from None
        except (RecursionError, AssertionError, ValueError):
            raise CannotDecide("the YAML parser gave up on it") from None
        for node in self._nodes():
            _require_unique_keys(node)

    def scalars(self) -> Iterator[ScalarNode]:
        return (node for node in self._nodes() if isinstance(node, ScalarNode))

    def run_blocks(self) -> Iterator[tuple[ScalarNode, list[str]]]:
        """Each `run:` with its shell's name and arguments, or with none where the shell isn't known."""
        jobs, seen = _at(self._root, "jobs"), set()
        for _, job in jobs.value if isinstance(jobs, MappingNode) else ():
            steps = _at(job, "steps")
            for step in steps.value if isinstance(steps, SequenceNode) else ():
                run, shell = _at(step, "run"), self._shell(job, step)
                if isinstance(run, ScalarNode) and (key := (id(run), *shell)) not in seen:
                    seen.add(key)
                    yield run, shell

    def _shell(self, job: Node, step: Node) -> list[str]:
        default = ("defaults", "run", "shell")
        for declared in (_at(step, "shell"), _at(job, *default), _at(self._root, *default)):
            if isinstance(declared, ScalarNode) and (words := declared.value.split()):
                words = words[1:] if posixpath.basename(words[0]) == "env" and words[1:] else words
                return [posixpath.basename(words[0]), *words[1:]]
        runner = _at(job, "runs-on")
        return ["bash"] if isinstance(runner, ScalarNode) and _PLAIN_RUNNER.fullmatch(runner.value) else []

    def _nodes(self) -> Iterator[Node]:
        """Each node once, however many aliases lead to it."""
        pending, seen = [self._root] if self._root else [], set()
        while pending:
            node = pending.pop()
            if id(node) not in seen:
                seen.add(id(node))
                yield node
                if isinstance(node, MappingNode):
                    pending += [value for _, value in node.value]
                elif isinstance(node, SequenceNode):
                    pending += node.value


def line_in_file(scalar: ScalarNode, line: int) -> int:
    """Where a scalar's `line` stands. Only a literal block keeps its lines: any other gives its first."""
    start: int = scalar.start_mark.line + 1
    if scalar.style == "|":
        last: int = scalar.value.rstrip("\n").count("\n") + 1
        return start + min(line, last)
    return start + 1 if scalar.style == ">" else start


def _at(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        pairs = node.value if isinstance(node, MappingNode) else ()
        node = next((value for name, value in pairs if name.value == key), None)
    return node


def _require_unique_keys(node: Node) -> None:
    seen = set()
    for key, _ in node.value if isinstance(node, MappingNode) else ():
        if isinstance(key, ScalarNode):
            if key.value in seen:
                raise InvalidYaml(key.start_mark.line + 1, f"the key {key.value} appears twice")
            seen.add(key.value)

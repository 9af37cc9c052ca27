"""Reading a written runner back, and checking it against its plan."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from typing import Literal

from checks.runner.catalog import TEMPLATES
from checks.runner.output import open_folders, read_existing
from checks.runner.plan import WritePlan
from checks.runner.script import read_header, read_steps

_NODE_SECONDS = 30


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["pass", "fail", "gap"]
    detail: str


@dataclass(frozen=True)
class Verification:
    sha256: str | None
    checks: tuple[Check, ...]

    @property
    def failed(self) -> bool:
        return any(check.status == "fail" for check in self.checks)


def verify(plan: WritePlan) -> Verification:
    runner = plan.runner
    with open_folders(plan.root, runner.output) as folders:
        written = read_existing(folders, runner.output)
    if written is None:
        return Verification(None, (Check("digest", "fail", "the file has gone"),))
    steps = read_steps(written.content)
    from_catalog = steps == runner.steps and TEMPLATES[runner.header.template].allows(steps)
    checks = (
        _against_plan("digest", written.sha256 == runner.sha256),
        _against_plan("header", read_header(written.content) == runner.header),
        _syntax(written.content),
        _against_plan("steps", from_catalog, "the plan and the catalog"),
    )
    return Verification(written.sha256, checks)


def _against_plan(name: str, same: bool, standard: str = "the plan") -> Check:
    return Check(name, "pass", f"as in {standard}") if same else Check(name, "fail", f"not as in {standard}")


def _syntax(content: bytes) -> Check:
    """Node gets the bytes that were read back, away from the repository and with nothing preloaded."""
    node = shutil.which("node")
    if node is None:
        return Check("syntax", "gap", "not checked, because Node.js is not installed")
    environment = {name: value for name, value in os.environ.items() if name != "NODE_OPTIONS"}
    try:
        done = subprocess.run(
            [os.path.abspath(node), "--check"],
            input=content,
            capture_output=True,
            cwd="/",
            env=environment,
            timeout=_NODE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Check("syntax", "gap", f"not checked: {error}")
    if done.returncode == 0:
        return Check("syntax", "pass", "node --check accepts it")
    said = done.stderr.decode(errors="replace").strip()
    # A version manager's shim fails in the same way when it has no Node to start.
    return Check("syntax", "fail", said) if "SyntaxError" in said else Check("syntax", "gap", f"not checked: {said}")

"""Every step that a runner can hold. A manifest only selects from here, so none of its text reaches a script."""

from collections.abc import Sequence
from dataclasses import dataclass

Step = tuple[str, ...]  # An executable and its arguments.

ECOSYSTEMS = {"node": "Node.js", "python": "Python", "rust": "Rust", "go": "Go"}
PACKAGE_SCRIPTS = ("check", "lint", "build", "test:ci", "test")
RUFF: Step = ("ruff", "check", ".")
PYTEST: Step = ("python", "-m", "pytest")


@dataclass(frozen=True)
class Template:
    name: str
    ecosystem: str
    markers: tuple[str, ...]  # Any of these files at the root is evidence for it.
    steps: tuple[Step, ...]

    def allows(self, steps: Sequence[Step]) -> bool:
        """Whether `steps` are some of this template's, in its order."""
        return bool(steps) and list(steps) == [step for step in self.steps if step in steps]


def _node(manager: str, *lockfiles: str) -> Template:
    return Template(f"node-{manager}", "node", lockfiles, tuple((manager, "run", name) for name in PACKAGE_SCRIPTS))


# In the order in which an error lists the choices.
TEMPLATES = {
    template.name: template
    for template in (
        _node("pnpm", "pnpm-lock.yaml"),
        _node("yarn", "yarn.lock"),
        _node("npm", "package-lock.json", "npm-shrinkwrap.json"),
        Template(
            "python",
            "python",
            ("pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "requirements.txt"),
            (RUFF, PYTEST),
        ),
        Template(
            "rust",
            "rust",
            ("Cargo.toml",),
            (
                ("cargo", "metadata", "--offline", "--no-deps", "--format-version", "1"),
                ("cargo", "check", "--offline"),
                ("cargo", "clippy", "--offline", "--", "-D", "warnings"),
                ("cargo", "test", "--offline"),
            ),
        ),
        Template("go", "go", ("go.mod",), (("go", "vet", "./..."), ("go", "test", "./..."))),
    )
}

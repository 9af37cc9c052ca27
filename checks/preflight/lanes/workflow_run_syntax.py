"""A changed GitHub workflow with invalid YAML, an unclosed expression or a script that doesn't parse."""

import re

from checks.preflight.files import ChangedFile, is_workflow
from checks.preflight.findings import CannotDecide
from checks.preflight.lane import Context, Lane, Problems
from checks.preflight.programs import syntax_error

# Braces inside an expression's own strings don't close it.
_EXPRESSION = re.compile(r"\$\{\{(?:'[^']*+'|(?!\$\{\{|\}\})[^'])*+\}\}")


def check(file: ChangedFile, context: Context) -> Problems:
    from checks.preflight.workflows import InvalidYaml, Workflow, line_in_file  # Only a workflow needs YAML loaded.

    try:
        workflow = Workflow(file.text)
    except InvalidYaml as error:
        yield error.line, f"This isn't valid YAML: {error}."
        return
    for scalar in workflow.scalars():
        before, opening, _ = _with_placeholders(scalar.value).partition("${{")
        if opening:
            yield line_in_file(scalar, before.count("\n") + 1), "This `${{` is never closed. End it with `}}`."
    unknown_shell = False
    for run, shell in workflow.run_blocks():
        script = _with_placeholders(run.value)
        unknown_shell = unknown_shell or not shell
        if shell[:1] not in (["bash"], ["sh"]) or "${{" in script:
            continue
        if problem := syntax_error(shell[0], script.encode(errors="replace"), extglob="extglob" in shell):
            yield line_in_file(run, problem[0]), f"{shell[0]} can't parse this `run:` block: {problem[1]}"
    if unknown_shell:
        raise CannotDecide("a step declares no shell, and its runner isn't plainly Ubuntu or macOS")


def _with_placeholders(text: str) -> str:
    """Each expression as one word, with continuations that keep the later lines where they are."""
    return _EXPRESSION.sub(lambda expression: "EXPRESSION" + "\\\n" * expression[0].count("\n"), text)


LANE = Lane(
    "workflow-run-syntax",
    "Workflows and their scripts must parse.",
    check,
    wants=lambda file: is_workflow(file.path),
    whole_file=True,
)

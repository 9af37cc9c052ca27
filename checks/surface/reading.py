"""From a commit to a plan, on a worker."""

from checks.discovery.catalogue import DOC_ENDINGS
from checks.discovery.declared_docs import choose_docs
from checks.discovery.passages import plain
from checks.execution.machines import this_machine
from checks.pipeline.reading import read_plan
from checks.verdicts.lacking import missing_tools

__all__ = ["DOC_ENDINGS", "choose_docs", "missing_tools", "plain", "read_plan", "this_machine"]

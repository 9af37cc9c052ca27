"""The lanes, one module each. A new lane is a module with a `LANE`, listed here."""

from checks.preflight.lanes import (
    data_syntax,
    docs_cited_paths,
    fail_open,
    hardcoded_temp_path,
    masked_returns,
    mktemp_trap,
    reviewer_attribution,
    shell_syntax,
    shellcheck_errors,
    todo_links,
    unwired_suite,
    workflow_run_syntax,
)

LANES = (
    shell_syntax.LANE,
    shellcheck_errors.LANE,
    masked_returns.LANE,
    fail_open.LANE,
    unwired_suite.LANE,
    mktemp_trap.LANE,
    hardcoded_temp_path.LANE,
    docs_cited_paths.LANE,
    todo_links.LANE,
    reviewer_attribution.LANE,
    data_syntax.LANE,
    workflow_run_syntax.LANE,
)

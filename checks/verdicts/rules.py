"""Every rule of blame, in order. The runner is cleared before a repository is accused."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from checks.verdicts import (
    code,
    denials,
    hosts,
    mistyped,
    network,
    revisions,
    serving,
    silence,
    tests,
    timeouts,
    unfetched,
    versions,
)
from checks.verdicts.earlier import lost_folder, lost_variable
from checks.verdicts.failure import Failure, Verdict
from checks.verdicts.missing import (
    gates,
    libraries,
    made_earlier,
    node_modules,
    paths,
    programs,
    python_modules,
    set_up,
    targets,
)
from checks.verdicts.reader_only import meant_for_a_reader
from checks.verdicts.signs import Decide, clues, means


class Rule(NamedTuple):
    name: str
    decide: Callable[[Failure], Verdict | None]


def on(meaning: str, decide: Decide, among: Literal["raised", "errors"] = "raised") -> Rule:
    """The rule for the errors that the ecosystems list under `meaning`. `among` names the lines that count."""

    def first_that_holds(failure: Failure) -> Verdict | None:
        for clue in clues(meaning, failure.raised if among == "raised" else failure.errors):
            if verdict := decide(failure, clue):
                return replace(verdict, evidence=verdict.evidence or clue.line)
        return None

    return Rule(meaning, first_that_holds)


def _runner(next_step: str) -> Decide:
    return means("environment", next_step)


_LEAVE_OUT = "Leave this row out."
_RESOLVE = "Its dependencies can't be installed as they are declared. Update them, or the lock file."

RULES = (
    # It was cut short.
    Rule("sandbox-limit", timeouts.hit_a_limit),
    Rule("unsaved-file", serving.unsaved_file),
    Rule("closed-ports", serving.closed_ports),
    Rule("port-in-use", serving.port_in_use),
    Rule("refused-host", hosts.needed_a_refused_host),
    Rule("unreached-host", hosts.needed_an_unreached_host),
    Rule("never-listened", serving.never_listened),
    Rule("never-listened", serving.exited_early),
    Rule("timeout", timeouts.timed_out),
    # The command can't work as the doc spells it.
    Rule("disguised-character", mistyped.disguised_character),
    on("not-posix", mistyped.wrong_shell, "errors"),
    Rule("wrong-interpreter", mistyped.wrong_interpreter),
    on("module-as-a-file", mistyped.file_run_as_a_module),
    on("relative-import", mistyped.module_run_as_a_file),
    Rule("wrong-port", serving.wrong_port),
    # The runner lacks something, or denies it.
    Rule("gate-tool", gates.gates_own_tool),
    Rule("submodule", unfetched.submodule),
    Rule("lfs", unfetched.lfs),
    on("exhausted", _runner("It ran into a limit of the runner's. Free that resource, or raise the sandbox's limit.")),
    on("other-mount", _runner(f"It moves a file between two of the sandbox's mounts. {_LEAVE_OUT}")),
    Rule("unreachable", network.unreachable),
    on("withheld", libraries.withheld_release),
    on("unverified-download", _runner("Corepack can't check signatures through the runner's mirror. Update Corepack.")),
    on("bad-interpreter", programs.missing_interpreter),
    on("windows-line-endings", means("project", "A script has Windows line endings. Save it with LF.")),
    on("missing-program", programs.missing_program),
    on("spawned-program", programs.spawned_program),
    on("missing-subcommand", programs.missing_cargo_command),
    on("no-git-lfs", _runner("The runner lacks Git LFS. Install it there: `apt install git-lfs`.")),
    on("wrong-version", versions.wrong_version),
    on("incomplete-toolchain", _runner("The runner lacks something to build it with. Try `apt install {}`.")),
    on(
        "system-python", _runner("The runner's Python can't do this. Try `apt install python3-venv`, and a virtualenv.")
    ),
    on("missing-library", libraries.missing_library),
    on("configure-check", _runner("The runner lacks something that `configure` checks for. Install what it names.")),
    on("syntax-error", versions.written_for_python_2),
    on("killed", _runner(silence.KILLED)),
    on("needs-docker", _runner(f"It needs Docker, which a sandboxed run can't reach. {_LEAVE_OUT}")),
    on("needs-a-person", _runner(f"It needs a terminal, a display or a person, and a run has none. {_LEAVE_OUT}")),
    on("needs-a-browser", _runner("It needs a browser that the runner lacks. Install it there.")),
    on("needs-credentials", _runner(f"It needs an identity or credentials, and a run has none of yours. {_LEAVE_OUT}")),
    on("needs-privileges", _runner(f"It needs privileges that the sandbox doesn't give. {_LEAVE_OUT}")),
    on("denied", denials.denied),
    on("unset-variable", denials.unset_variable),
    on("unset-key", denials.unset_key),
    on("refused", network.refused),
    # Something isn't there. The repository and the earlier rows say whose fault that is.
    on("missing-target", targets.missing_make_target),
    on("missing-script", targets.missing_script),
    on("missing-recipe", targets.missing_recipe),
    on("missing-extra", targets.missing_extra),
    on("missing-name", targets.missing_named),
    on("missing-test", targets.missing_unittest),
    on("missing-manifest", paths.missing_manifest),
    on("not-installed", set_up.nothing_installed),
    on("missing-package", libraries.missing_package),
    on("unlisted", means("unknown", "The index lacks that release. Check the runner's mirror, and then the version.")),
    on("missing-python-module", python_modules.missing_python_module),
    on("missing-node-module", node_modules.missing_node_module),
    on("missing-go-module", libraries.missing_go_module),
    on("missing-header", libraries.missing_header),
    on("missing-path", paths.missing_path),
    on("already-exists", made_earlier.already_exists),
    # The project's code fails.
    on("compile-error", code.does_not_compile, "errors"),
    Rule("too-slow", tests.only_too_slow),
    Rule("tests-fail", tests.tests_fail),
    # A script's own words for what it lacks are too loose to outweigh those.
    on("asks-for-a-tool", programs.missing_program, "errors"),
    on("misses-a-tool", programs.checked_program, "errors"),
    on(
        "asks-for-a-version", _runner("A tool of the runner's is not a version that this needs. Install one."), "errors"
    ),
    # Vaguer signs.
    on("unknown-word", targets.unknown_word, "errors"),
    on("no-tests", means("doc", "It ran no tests, which fails it. Point it at the project's tests."), "errors"),
    on("stale-lock", means("project", "The lock file no longer matches the manifest. Update and commit it."), "errors"),
    on("unresolvable", means("project", _RESOLVE), "errors"),
    on("broken-build-file", means("project", "The build files themselves have an error. Fix it."), "errors"),
    on("lint-findings", means("project", "The project's own checks find faults. Fix them."), "errors"),
    on("no-tags", unfetched.tags, "errors"),
    on("not-shell", mistyped.not_shell, "errors"),
    on("wrong-arguments", mistyped.wrong_arguments, "errors"),
    on("traceback", code.traceback, "errors"),
    on("exception", code.crashed, "errors"),
    on("crash", code.crashed, "errors"),
    Rule("thrown-in-own-code", code.thrown_in_own_code),
    on("usage", mistyped.wrong_arguments, "errors"),
    Rule("unreachable", network.mentions_the_network),
    # No sign at all.
    Rule("refused-host", hosts.after_a_refusal),
    Rule("broken-page", serving.broken_page),
    Rule("killed", silence.killed),
    Rule("placeholder", silence.placeholder),
    Rule("guarded-tool", silence.guarded_tool),
    Rule("silent-request", network.silent_request),
    Rule("tested-path", silence.tested_path),
    Rule("prompt", silence.prompt),
    Rule("hinted", silence.hinted),
    Rule("own-check-fails", silence.own_check_fails),
)

# Why a failure of any kind says nothing about the repository. These outrank `doc`, `project` and `unknown`.
EXCUSES = (
    Rule("lost-folder", lost_folder),
    Rule("lost-variable", lost_variable),
    Rule("readers-project", meant_for_a_reader),
    Rule("old-interpreter", versions.too_old),
)

# Each sees the verdict so far, and may give another.
REVISIONS: tuple[tuple[str, Callable[[Failure, Verdict], Verdict | None]], ...] = (
    ("full-disk", timeouts.on_a_full_disk),
    ("runners-proxy", revisions.upset_by_the_proxy),
    ("older-stand-in", revisions.under_an_older_stand_in),
    ("failed-set-up", revisions.after_a_failed_set_up),
    ("unknown-set-up", revisions.after_an_unknown_step),
    ("left-out-step", revisions.after_a_gap_in_its_block),
    ("findings-in-a-sample", revisions.findings_in_a_sample),
    ("group-of-commands", revisions.only_lists_its_commands),
    ("saved-example", revisions.saved_example),
    ("same-cause", revisions.same_cause),
)

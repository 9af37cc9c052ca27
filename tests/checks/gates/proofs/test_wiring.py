import pytest

from checks.gates.callers import Callers, Text
from tests.checks.gates.manifests import document, gates
from tests.support.trees import MemoryTree

RUN = "countersign gates run --phase ci"
HOOKS = {f"pre-{phase}": f"#!/bin/sh\nexec countersign gates run --phase {phase}\n" for phase in ("commit", "push")}
WORKFLOW = ".github/workflows/ci.yml"


def workflow(*steps, job=""):
    return {
        WORKFLOW: f"on: push\njobs:\n  gates:\n    {job}\n    steps:\n" + "".join(f"      - {step}\n" for step in steps)
    }


@pytest.fixture
def repo(make_repo, github):
    repo = make_repo(workflow(f"run: {RUN}"))
    repo.write({f".git/hooks/{name}": text for name, text in HOOKS.items()})
    return repo


@pytest.mark.parametrize(
    ("script", "hidden_by"),
    [
        (RUN, ""),
        ('"$HOME/bin/countersign" gates run --phase=ci "$@"', ""),
        (f"set -eu\nuv run {RUN}\nls || true", ""),
        (f"{RUN} || exit 1\nls", ""),
        (f"{RUN} || {{ echo failed; exit 1; }}\nls", ""),
        (f"if ! {RUN}; then\n  exit 1\nfi\nls", ""),
        (f"{RUN}\nstatus=$?\nexit $status", ""),
        (f"set -o pipefail\n{RUN} | tee log", ""),
        (f"# git commit --no-verify\n{RUN}", ""),
        (f"{RUN} || true", "|| true"),
        (f"{RUN} \\\n  || :", "|| :"),
        (f"({RUN} && ls) || exit 0", "|| exit 0"),
        (f"set -e\nset +e\n{RUN}\nexit 0", "set -e"),
        (f"{RUN} | tee log", "pipefail"),
        (f"{RUN} &", "background"),
        (f"{RUN} && git push --no-verify", "--no-verify"),
        ("./scripts/ci", ""),
        ("bash scripts/ci || true", "|| true"),
        ("npm run gates", ""),
        ("make check", ""),
        ("make lax", "make's - prefix"),
    ],
)
def test_shell_text_is_followed_to_the_gates_and_to_what_hides_their_failure(script, hidden_by):
    makefile = f"TOOL = countersign\ncheck: gates\ngates:\n\t@$(TOOL) gates run --phase ci\nlax:\n\t-{RUN}\n"
    files = {
        "scripts/ci": f"#!/bin/sh -e\n{RUN}\nls",
        "Makefile": makefile,
        "package.json": f'{{"scripts": {{"gates": "{RUN}"}}}}',
    }
    callers = Callers(MemoryTree(files))
    callers.follow(Text("hook", 1, script))
    assert callers.phases == {"ci"}
    assert [hidden_by in finding.message for finding in callers.findings] == [True] * bool(hidden_by)


def test_each_hook_must_call_the_gates_and_be_executable(repo):
    assert document(repo, "wiring")["verdict"] == "PASS"
    (repo.root / ".git/hooks/pre-push").chmod(0o644)
    assert "not executable" in gates(repo, "wiring").stdout
    repo.write({".git/hooks/pre-push": f"#!/bin/sh\n# {RUN}\necho {RUN}\n"})
    assert "no pre-push hook calls the gates" in gates(repo, "wiring").stdout


def test_hooks_that_the_repository_keeps_must_be_installed(make_repo, github):
    repo = make_repo(workflow(f"run: {RUN}") | {f".githooks/{name}": text for name, text in HOOKS.items()})
    assert gates(repo, "wiring").verdict == "CONCERNS"
    repo.git("config", "core.hooksPath", ".githooks")
    assert gates(repo, "wiring").verdict == "PASS"


def test_a_hook_managers_entries_count(repo):
    entry = f"repos:\n- repo: local\n  hooks:\n  - id: gates\n    entry: {RUN}\n    stages: [pre-commit]\n"
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\nexec pre-commit hook-impl\n", ".pre-commit-config.yaml": entry})
    assert gates(repo, "wiring").verdict == "PASS"


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (workflow("run: ls"), "no workflow calls the gates"),
        (workflow(f"run: |\n          ls\n          {RUN} || true"), f"{WORKFLOW}:8: `|| true`"),
        (workflow(f"run: {RUN}\n        continue-on-error: true"), f"{WORKFLOW}:7: continue-on-error"),
        (workflow(f"run: {RUN}", job="continue-on-error: ${{ matrix.new }}"), f"{WORKFLOW}:4: continue-on-error"),
        (workflow(f"run: {RUN}", job="if: false"), "`if: false`"),
        (workflow(f"run: {RUN}", "uses: team/action@main"), "not pinned"),
        ({WORKFLOW: "jobs: ["}, "not valid YAML"),
        (workflow(f"run: {RUN}\n        continue-on-error: false", "{run: ls, continue-on-error: true}"), "PASS"),
    ],
)
def test_a_workflow_must_let_the_gates_fail_it(repo, files, said):
    repo.write(files)
    result = gates(repo, "wiring")
    assert (said in result.stdout, result.exit_code) == (True, 0 if said == "PASS" else 4)


@pytest.mark.parametrize(
    ("uses", "verdict"),
    [
        ("team/released@v5", "PASS"),
        ("team/released/sub@v4.9.0", "FAIL"),
        (f"team/released@{'a' * 40} # v5.0.1", "PASS"),
        ("team/tagged@v10", "PASS"),
        (f"team/tagged@{'9' * 40}", "FAIL"),
        ("team/unknown@v1", "CONCERNS"),
    ],
)
def test_actions_are_pinned_to_their_current_major(repo, github, uses, verdict):
    github.resources["/repos/team/released/releases/latest"] = {"tag_name": "v5.1.0"}
    github.resources["/repos/team/tagged/tags"] = [
        {"name": f"v{n}", "commit": {"sha": str(n) * 40}} for n in (9, 8, 10)
    ]
    repo.write(workflow(f"uses: {uses}", f"run: {RUN}"))
    assert gates(repo, "wiring").verdict == verdict


def test_a_rate_limit_ends_the_look_ups_with_concerns(repo, github):
    github.troubles.append((403, {"Retry-After": 600}, {"message": "secondary rate limit"}))
    repo.write(workflow("uses: team/a@v1", "uses: team/b@v1", f"run: {RUN}"))
    assert (gates(repo, "wiring").verdict, gates(repo, "wiring", "--offline").verdict) == ("CONCERNS", "CONCERNS")
    assert len(github.requests) == 1

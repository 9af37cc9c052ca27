import pytest

from checks.preflight.findings import CannotDecide
from tests.checks.preflight.changes import STRICT, assert_marked, reported

BROKEN = "echo one\nfi\n"


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.sh", BROKEN, [2]),
        ("a.bash", BROKEN, [2]),
        ("tool", "#!/bin/sh\n" + BROKEN, [3]),
        ("tool", "#!/usr/bin/env -S bash -e\n" + BROKEN, [3]),
        ("tool", "#!/usr/bin/env fish\n" + BROKEN, []),
        ("notes.txt", BROKEN, []),
        ("lib/tests/a.sh", BROKEN, []),
        ("fixtures/a.sh", BROKEN, []),
        ("contests/a.sh", BROKEN, [2]),
        ("a.sh", "true\n[[ a b ]]\n", [2]),
        ("a.sh", "ls !(keep)\n", [1]),
        ("a.sh", "shopt -s extglob\nls !(keep)\n", []),
        ("a.sh", "cat <<END\nunclosed\n", []),
    ],
)
def test_shell_syntax_judges_whole_shell_files(path, text, lines):
    assert reported("shell-syntax", path, text, added=()) == lines


@pytest.mark.parametrize("lane", ["shell-syntax", "shellcheck-errors"])
def test_another_shells_script_is_undecided(lane):
    with pytest.raises(CannotDecide):
        reported(lane, "a.sh", "#!/bin/zsh\nfor x (a b) echo $x\n")


def test_shellcheck_errors_count_on_any_line_and_warnings_on_none():
    example = STRICT + "unused=1\nls $@ <<\n# shellcheck disable=SC2068\nls $@\n"
    assert_marked("shellcheck-errors", "a.sh", example, added={3})
    assert reported("shellcheck-errors", "a.bash", "echo hi\n") == []


def test_masked_returns_count_on_added_lines():
    example = '#!/bin/bash\nset -e\nexport A="$(date)"\nexport B="$(date)" <<\nf() { date; }\nc=$(f) <<\nd=$(date)\n'
    assert_marked("masked-returns", "tests/a.sh", example, added=range(4, 9))


def test_a_discarded_status_is_found_in_command_position():
    example = r"""set -o pipefail
grep a f || true <<
find . ||: <<
x=$(git log || true) <<
x="$(jq . f 2>/dev/null)" || true <<
x=`cmp a b || true` <<
cat f | grep a > out || true <<
grep a f | wc -l || true <<
cd x && LC_ALL=C /usr/bin/diff a b || true <<
git fetch && echo fetched || true <<
(cd x; command git pull) || true <<
if true; then git gc || true; fi <<
git fetch \ <<
  --all || true
grep a f || status=$?
grep a f || echo none || true
grep a f; rmdir x || true
rmdir "$(git rev-parse --git-dir)/x" || true
command -v git || true
git-lfs pull || true
echo git || true
grep a f || truer
grep a f && true
echo "; grep a f || true"
# grep a f || true
cat <<END
grep a f || true
END
"""
    assert_marked("fail-open", "a.sh", example)


def test_a_discard_counts_where_it_was_added():
    text = "git fetch \\\n  || true\ngit gc || true\ngit tag | sort || true\n"
    assert reported("fail-open", "a.sh", text, added={2, 4}) == [2]


def test_an_unchecked_mktemp_needs_errexit():
    example = """a=$(mktemp) <<
b="$(mktemp -d 2>/dev/null)/x" <<
f() { local c=$(mktemp); } <<
d=$(mktemp) || true <<
e=$(mktemp) || exit 1
if ! g=$(mktemp); then exit 1; fi
H=$(mktemp) make
echo 'i=$(mktemp)'
"""
    assert_marked("fail-open", "a.sh", example)
    assert reported("fail-open", "a.sh", "a=$(mktemp)\necho\n", added={2}) == []
    for start in ("set -e\n", "set -o errexit\n", "#!/bin/sh -e\n"):
        assert reported("fail-open", "a.sh", start + "a=$(mktemp)\n") == []


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("set -Eeuxo pipefail", []),
        ("set -o errexit -o nounset; set -o pipefail", []),
        ("#!/bin/bash -eu\nset -o pipefail", []),
        ("set -eu", [0]),
        ("set -eo pipefail", [0]),
        ("set -u +e -o pipefail", [0]),
        ("set -- -euo pipefail", [0]),
        ("# set -euo pipefail\necho 'set -euo pipefail'", [0]),
    ],
)
def test_only_a_new_script_outside_tests_needs_strict_mode(text, lines):
    assert reported("fail-open", "a.sh", text, new=True) == lines
    assert reported("fail-open", "a.sh", text) == reported("fail-open", "tests/a.sh", text, new=True) == []


@pytest.mark.parametrize(
    ("trap", "lines"),
    [
        ("trap 'rm \"$a\"' EXIT", []),
        ("trap -- cleanup INT 0", []),
        ("trap '\n  rm \"$a\"\n' EXIT", []),
        ("trap cleanup INT TERM", [3]),
        ("trap - EXIT", [3]),
        ("trap 'echo EXIT' ERR", [3]),
        ("# trap cleanup EXIT", [3]),
    ],
)
def test_a_new_script_that_calls_mktemp_needs_an_exit_trap(trap, lines):
    text = f"# mktemp\ncommand -v mktemp\na=$(mktemp)\nb=$(mktemp)\n{trap}\n"
    assert reported("mktemp-trap", "a.sh", text, new=True) == lines
    assert reported("mktemp-trap", "a.sh", text) == reported("mktemp-trap", "fixtures/a.sh", text, new=True) == []


def test_a_script_too_complex_to_parse_is_undecided():
    with pytest.raises(CannotDecide, match="pipeline"):
        reported("fail-open", "a.sh", "a | " * 5000 + "grep b || true\n")


@pytest.mark.parametrize(
    ("folder", "on"),
    [
        (".agents", False),
        *((f".claude/{tree}", False) for tree in ("skills", "agents", "hooks", "rules", "instructions", "packages")),
        (".codex/skills", False),
        ("web/.cursor/rules", False),
        (".claude/commands", True),
        (".codex/prompts", True),
        ("skills", True),
    ],
)
def test_only_the_lanes_about_authoring_are_off_in_installed_tooling(folder, on):
    text, beside = '#!/bin/bash\nexport A="$(mktemp)" # docs/absent.md\nfi\n', {"docs/a.md": "", "Makefile": ""}
    for lane in ("fail-open", "mktemp-trap", "docs-cited-paths"):
        assert bool(reported(lane, f"{folder}/a.sh", text.removesuffix("fi\n"), new=True, beside=beside)) == on
    assert bool(reported("unwired-suite", f"{folder}/a.test.js", "", new=True, beside=beside)) == on
    assert reported("shell-syntax", f"{folder}/a.sh", text) == [3]

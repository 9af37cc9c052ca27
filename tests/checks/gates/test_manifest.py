import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.gates.documents import read_document
from checks.gates.manifest import read_manifest
from checks.gates.verdicts import Refused
from tests.checks.gates.manifests import MANIFEST, PASSES, gates, manifest, run
from tests.support.trees import MemoryTree

LINT = manifest({"lint": PASSES})
KEYS = st.sampled_from(["schema_version", "families", "phases", "enforcement", "required_paths", "lint", "push", '",{'])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.text(max_size=4) | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


def complaint(files):
    with pytest.raises(Refused) as refusal:
        read_manifest(MemoryTree(files))
    return str(refusal.value)


@pytest.mark.parametrize(
    ("text", "place", "fix"),
    [
        ('{"schema_version": 1,\n "families": {,}}', "2:15: not valid JSON", "Correct the JSON"),
        ("", "1:1: not valid JSON", "Correct the JSON"),
        ("[" * 100_000, "1:1:", "Remove it"),
        ("[]", "1:1:", "must be an object"),
        ('{\n"schema_version": 2}', "2:1: schema_version", '"schema_version": 1'),
        ('{"schema_version": true}', "1:2: schema_version", '"schema_version": 1'),
        ('{"schema_version": 1, "families": {\n"lint": "ruff check"}}', "2:1: families.lint", "list of strings"),
        ('{"schema_version": 1, "families": {\n"lint": []}}', "2:1: families.lint", "list of strings"),
        ('{"schema_version": 1, "families": {\n"lint": ["a\\u0000"]}}', "2:1: families.lint", "list of strings"),
        ('{"schema_version": 1, "families": {\n"lnit": ["x"]}}', "2:1: families.lnit", "Did you mean lint?"),
        ('{"families": {"lint": ["x"],\n "lint": ["y"]}}', "2:2: families.lint", "Keep one"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_manifest_names_the_file_the_place_and_the_fix(text, place, fix):
    said = complaint({MANIFEST: text})
    assert said.startswith(f"{MANIFEST}:{place}")
    assert fix in said


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ({"phases": {"push": ["lint", "tests"]}}, "phases.push[1]: tests is not declared"),
        ({"phases": {"push": ["lint", "lint"]}}, "phases.push[1]: lint is listed twice"),
        ({"phases": {"merge": []}}, "phases.merge: this is not a phase"),
        ({"phases": {"push": "lint"}}, "phases.push: it must be a list"),
        ({"enforcement": {"required_paths": ["../x"]}}, "enforcement.required_paths[0]: '../x' is not inside"),
    ],
)
def test_phases_and_paths_are_checked(more, said):
    assert said in complaint(manifest({"lint": PASSES}, **more))


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ("[gates", "not valid TOML"),
        ("\n[gates.owners.a]\nfamilies = []", ":2: [gates.owners.a]: it has no folder"),
        ('[gates.owners.a]\npath = "/etc"', "a path inside the repository"),
        ('[gates.owners.a]\npath = "a"\ndependents = ["b"]', "b is not an owner"),
        ('[gates.owners.a]\npath = "a"\nfamilies = ["tests"]', "tests is not a family"),
        ("[gates.families.lint]\nexternal = true", "Add probe"),
        ("[gates.families.lint]\nextrenal = true", "extrenal is not a setting"),
    ],
)
def test_the_extras_are_checked(toml, said):
    assert said in complaint({**LINT, ".countersign.toml": toml})


def test_a_file_saved_on_windows_with_other_tools_keys_reads_the_same():
    text = manifest({"lint": PASSES}, other_tool={"a": 1}, enforcement={"coverage": {"x": ["y"]}})[MANIFEST]
    saved = b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()
    assert read_manifest(MemoryTree({MANIFEST: saved})).families == read_manifest(MemoryTree(LINT)).families


@given(VALUES)
def test_any_json_is_read_or_refused_with_a_place(value):
    whole = {"schema_version": 1, "families": {"lint": ["x"]}, **(value if isinstance(value, dict) else {})}
    try:
        families = read_manifest(MemoryTree({MANIFEST: json.dumps(whole)})).families
    except Refused as refusal:
        places = [finding.place for finding in refusal.findings]
    else:
        places = [f"{MANIFEST}:{family.line}:" for family in families.values()]
    assert places
    assert all(place.startswith(f"{MANIFEST}:1:") for place in places)


@given(st.dictionaries(KEYS, VALUES))
def test_a_position_is_where_its_key_starts(value):
    text = json.dumps(value, indent=1)
    for key in value:
        line, column = read_document("x.json", text).position(key)
        assert text.split("\n")[line - 1][column - 1 :].startswith(json.dumps(key))
        assert column == 2


def test_no_manifest_and_an_empty_phase_fail(make_repo):
    repo = make_repo()
    assert (run(repo).exit_code, "gates init" in run(repo).stdout) == (4, True)
    repo.write(LINT)
    assert "nothing would be checked" in gates(repo, "run", "--phase", "commit").stdout

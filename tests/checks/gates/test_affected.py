import pytest

from checks.gates.affected import by_owner
from checks.gates.manifest import read_manifest
from tests.checks.gates.manifests import PASSES, manifest, statuses
from tests.support.trees import MemoryTree

OWNERS = "".join(
    f'[gates.owners.{name}]\npath = "{name}"\nfamilies = ["tests:{name}"]\ndependents = {dependents}\n'
    for name, dependents in {"core": ["api"], "api": ["web"], "web": []}.items()
)
FILES = {
    **manifest({"lint": PASSES, **{f"tests:{name}": f"test -f {name}.txt" for name in ("core", "api", "web")}}),
    **{f"{name}/{name}.txt": name for name in ("core", "api", "web")},
    ".countersign.toml": '[gates]\nshared_paths = ["web/schema/*"]\n' + OWNERS,
}
ALL = ["lint", "tests:core", "tests:api", "tests:web"]


@pytest.mark.parametrize(
    ("path", "families"),
    [
        ("web/a", ["lint", "tests:web"]),
        ("api/a", ["lint", "tests:api", "tests:web"]),
        ("core/a", ALL),
        ("website/a", ALL),
        ("web/schema/a", ALL),
        ("web/uv.lock", ALL),
        (".github/workflows/ci.yml", ALL),
    ],
)
def test_a_path_calls_for_its_owner_and_the_dependents_or_for_everything(path, families):
    read = read_manifest(MemoryTree(FILES))
    assert [family.name for family in by_owner([path], read.extras, read.phase("ci")).families] == families


def test_changes_since_the_base_choose_the_families_which_run_in_their_folders(make_repo):
    repo = make_repo(FILES | {"api/moves": "content"})
    repo.git("switch", "-qc", "work")
    repo.commit({"web/a": ""})

    def left_out(*base):
        found = statuses(repo, "run", "--phase", "ci", "--affected", *base)
        assert "fail" not in found.values()
        return [name for name, status in found.items() if status == "unaffected"]

    assert left_out("--base", "main") == ["tests:core", "tests:api"]
    assert left_out("--base", "no-such-branch") == left_out() == []
    repo.git("mv", "api/moves", "web/moves")
    assert left_out("--base", "main") == ["tests:core"]

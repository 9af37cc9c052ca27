import pytest

from checks.gates.proofs.context import prove_context
from tests.checks.gates.manifests import document, gates
from tests.support.trees import MemoryTree

SECTIONS = "".join(
    f"## {name}\nText.\n" for name in ("Users", "Purpose", "Boundaries", "Success", "Evidence", "Unknowns")
)
GOOD = {
    "PRODUCT.md": f"\ufeff# Widget\n```sh\n# not a title\n```\n{SECTIONS}".replace("\n", "\r\n"),
    "DESIGN.md": "---\nversion: 0\nname: Widget\n---\n## Overview\nText.",
}


def test_both_files_must_be_there(make_repo):
    repo = make_repo(GOOD)
    assert document(repo, "context")["verdict"] == "PASS"
    repo.write({"DESIGN.md": None})
    assert (gates(repo, "context").exit_code, "DESIGN.md: it is missing" in gates(repo, "context").stdout) == (4, True)


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("PRODUCT.md", SECTIONS, "0 titles"),
        ("PRODUCT.md", f"# A\n# B\n{SECTIONS}", "PRODUCT.md:2: it has 2 titles"),
        ("PRODUCT.md", "# A\n" + SECTIONS.replace("## Unknowns", "```\n## Unknowns"), "Unknowns is missing"),
        ("DESIGN.md", "## Overview", "no front matter"),
        ("DESIGN.md", "---\nname: A\nversion:\n---\n## Overview", "has no version"),
        ("DESIGN.md", "---\nname: [\n---\n## Overview", "not valid YAML"),
        ("DESIGN.md", "---\nname: A\nversion: 1\n# Overview\n---\n", "Overview is missing"),
    ],
)
def test_each_fault_is_named(file, text, said):
    (finding,) = prove_context(MemoryTree(GOOD | {file: text})).findings
    assert said in str(finding)

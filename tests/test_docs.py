"""Keeps the docs true."""

import re
from pathlib import Path

import click

from dashboard.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
VARIABLE = re.compile(r"COUNTERSIGN_[A-Z_]*[A-Z]\b")


def test_the_settings_page_names_every_variable_and_no_other():
    source = "".join(path.read_text() for package in ("checks", "dashboard") for path in (ROOT / package).rglob("*.py"))
    keys = {f"COUNTERSIGN_{name}_KEY" for name in ("SECRET", "ENCRYPTION", "AUDIT")}
    assert set(VARIABLE.findall((ROOT / "docs/settings.md").read_text())) == set(VARIABLE.findall(source)) | keys


def test_every_subcommand_is_documented():
    manual = "".join(page.read_text() for page in PAGES)
    assert [name for name in main.list_commands(click.Context(main)) if f"countersign {name}" not in manual] == []


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                    page.name
                )


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []

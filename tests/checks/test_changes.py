from checks.batches import Options, select
from checks.changes import changes_since
from checks.history import Approved
from checks.plans import Command, Plan, Screening, Unfolded, command_id


def command(text, line=1, behind=""):
    screening = Screening(unfolded=(Unfolded("Makefile", line, behind, "make"),))
    return Command(command_id("docs", "README.md", text), text, "README.md", line, screening=screening)


def remarks(before, now):
    batch = select(Plan("widget", None, commands=tuple(now)), Options(), "bubblewrap")
    found = changes_since([Approved.of(old) for old in before], batch)
    return [found.get(new.id) for new in now]


def test_a_moved_line_is_no_change():
    assert remarks([command("make", 1, "cc")], [command("make", 9, "cc")]) == [None]


def test_an_edited_command_shows_what_it_was_and_an_added_one_is_new():
    assert remarks([command("pytest -q")], [command("ruff check"), command("pytest -x -q")]) == [
        "new since the last approval",
        "changed since the last approval, from `pytest -q`",
    ]


def test_the_same_text_over_another_target_is_a_change():
    assert "runs other lines" in remarks([command("make", 1, "cc")], [command("make", 1, "curl")])[0]

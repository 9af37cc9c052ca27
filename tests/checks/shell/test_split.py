import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.shell.calls import calls
from checks.shell.model import Word
from checks.shell.split import is_complete, split
from checks.shell.wrappers import WRAPPERS, unwrap

WHOLE = [
    "a \\\n  b",
    "a &&\n\nb  # c",
    "f()\n{\n a\n}",
    "a 'b\n# c'",
    "a <<-E | b\n\t)\n\tE",
    "case a in\nif) b;;\nesac",
]


@pytest.mark.parametrize("command", WHOLE)
def test_a_command_of_many_lines_is_one_statement_and_is_complete_only_at_its_end(command):
    found = split(f"# first\n\n{command}\nlast")
    assert [(one.line, one.text) for one in found] == [(2, command), (3 + command.count("\n"), "last")]
    assert is_complete(command)
    assert not is_complete(command.rpartition("\n")[0])


@pytest.mark.parametrize("line", ["echo <name>", "echo it's", "if you like", "a $(b", "main()", "a <<name>>", "fi )"])
def test_a_line_that_does_not_parse_swallows_nothing(line):
    assert [one.text for one in split(f"{line}\nnext\n")] == [line, "next"]


@given(st.lists(st.sampled_from([*"a \n\\'\"`(){}#;|&<$", "if ", "fi", "<<E", "\nE\n", "case ", " in "])).map("".join))
def test_any_text_splits_into_statements_that_stand_on_their_lines(text):
    for statement in split(text):
        assert "\n".join(text.split("\n")[statement.line :]).lstrip(" ").startswith(statement.text)


def test_every_wrapper_finds_the_command_in_its_example():
    for wrapper in WRAPPERS:
        [wrapped] = unwrap([Word(word) for word in wrapper.example.split()])
        assert (wrapped.script or wrapped.words[0]).text == "tool", wrapper


def test_a_call_has_its_wrappers_arguments_and_line():
    _, call = calls("ls\nenv A=1 uv run python3 -m pytest -k 'a b' >log -q &")
    assert (call.program, call.args, call.line, call.background) == ("pytest", ("-k", "a b", "-q"), 1, True)
    assert call.wrappers == ("env", "uv", "python3")

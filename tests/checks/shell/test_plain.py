import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from checks.shell.boundaries import Scan
from checks.shell.plain import is_plain_line, plain_steps
from checks.shell.script import parsed_script

NAMES = st.sampled_from(["make", "./run.sh", "git", "iffy", "do-it", "time.sh", "python3.12"])
WORDS = st.sampled_from(["-q", "a=b", "'x && y'", '"a | b"', "''", "done", "--to='a b'c", "~/x", "@scope/pkg", "'#'"])
COMMANDS = st.builds(lambda name, words: " ".join([name, *words]), NAMES, st.lists(WORDS, max_size=3))
JOINED = st.lists(st.tuples(st.sampled_from([" && ", "||", " | ", "|", "; ", " ;"]), COMMANDS).map("".join), max_size=3)


@seed(1)
@settings(max_examples=150, deadline=None)
@given(COMMANDS, JOINED, st.sampled_from(["", "  # it's; rm x"]))
def test_a_plain_line_reads_as_the_parser_reads_it(first, rest, comment):
    text = "".join([first, *rest, comment])
    assert plain_steps(text, 3) == parsed_script(text, 3).steps
    assert Scan(text + "\n").run_to_end().is_complete


@pytest.mark.parametrize(
    "text",
    [
        "a &&",
        "a; if b",
        "time for x in y",
        "a | while b",
        "A=1 b",
        "a $b",
        "a > b",
        "a &",
        "a 'b",
        "a \\",
        "a#b",
        "a *",
    ],
)
def test_anything_more_is_left_to_the_parser(text):
    assert not is_plain_line(text)
    assert plain_steps(text, 0) is None

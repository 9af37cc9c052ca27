import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.terminal import Style, Terminal, plain, tail
from checks.terminal.screen import HEIGHT, WIDTH

PIECES = [
    "a",
    "bc",
    "\n",
    "\r",
    "\b",
    "\x1b[31m",
    "\x1b[0m",
    "\x1b[A",
    "\x1b[2K",
    "\x1b[K",
    "\x1b[3C",
    "\x1b[J",
    "\x1b",
]
OUTPUT = st.lists(st.sampled_from([*PIECES, "\x1b]0;title\x07", "\x1b]8;;x\x1b\\", "[", "\x1b[1K", "\0"])).map("".join)


def fed(*chunks):
    terminal = Terminal()
    for chunk in chunks:
        terminal.feed(*([chunk] if isinstance(chunk, str) else chunk))
    return terminal


@pytest.mark.parametrize(
    ("output", "shown"),
    [
        ("10%\r99%\n", "99%\n"),
        ("longer\rab", "abnger"),
        ("longer\rab\x1b[K", "ab"),
        ("old\x1b[2K\x1b[1Gnew", "new"),
        ("abcd\b\b\x1b[1K", "   d"),
        ("one\r\ntwo\r\n", "one\ntwo\n"),
        ("a 1%\nb 1%\n\x1b[2Aa 9%\nb 8%\n", "a 9%\nb 8%\n"),
        ("keep\na\nb\n\x1b[2F\x1b[Jc", "keep\nc\n\n"),
        ("a\x1b[3Cb\x1b[2Dc", "a  cb"),
        ("a\x1b7bc\x1b8X", "aXc"),
        ("evidence\x1b[2J\x1b[Hafter", "evidence\nafter"),
        ("\x1b]0;title\x07\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\", "link"),
        ("\x1b[?25l\x1b(Ba\0\x07\x9bb\tc", "ab\tc"),
        ("\x1b]never closed\nnext", "never closed\nnext"),
        ("<b>&amp;</b>", "<b>&amp;</b>"),
    ],
)
def test_output_is_drawn_as_a_terminal_would(output, shown):
    assert plain(output) == shown


@pytest.mark.parametrize(
    ("codes", "names"),
    [
        ("1;31", ("fg-1", "bold")),
        ("92;44;4", ("fg-10", "bg-4", "underline")),
        ("1;31;22;39", ()),
        ("1;", ()),
        ("38;5;9;1", ("fg-9", "bold")),
        ("38;5;196", ("fg-9",)),
        ("38;5;240", ("fg-8",)),
        ("48;2;0;128;0;3", ("bg-2", "italic")),
        ("38:2::0:0:200", ("fg-4",)),
        ("4:3", ("underline",)),
        ("38;5", ()),
        ("8", ()),
        (">4;2", ()),
    ],
)
def test_styles_come_from_a_fixed_vocabulary(codes, names):
    assert fed(f"\x1b[{codes}mx").line(1).spans[0].style.names == names


def test_overwriting_part_of_a_line_keeps_the_styles_of_the_rest():
    spans = fed("\x1b[31mabcd\x1b[0m\rX").line(1).spans
    assert [(span.text, span.style) for span in spans] == [("X", Style()), ("bcd", Style(foreground=1))]


def test_streams_keep_their_own_colours_and_unfinished_escapes():
    terminal = fed(("out \x1b[3", "stdout"), ("err\n", "stderr"), ("1mred\n", "stdout"), ("plain\n", "stderr"))
    assert [[(span.text, span.stream, span.style.names) for span in line.spans] for line in terminal.lines()] == [
        [("out ", "stdout", ()), ("err", "stderr", ())],
        [("red", "stdout", ("fg-1",))],
        [("plain", "stderr", ())],
    ]


def test_a_notice_has_a_line_to_itself():
    terminal = fed("head", ("\n3 MB dropped\n", "notice"), "tail")
    assert [(line.text, line.stream) for line in terminal.lines()] == [
        ("head", "stdout"),
        ("3 MB dropped", "notice"),
        ("tail", "stdout"),
    ]


def test_a_long_line_wraps_and_loses_nothing():
    assert [len(line.text) for line in fed("a\n" + "x" * (WIDTH + 5) + "\nb").lines()] == [1, WIDTH, 5, 1]


def test_the_cursor_cannot_reach_far_back_or_multiply_the_output():
    assert plain("first\n" + "x\n" * HEIGHT + "\x1b[9999A\x1b[2K").startswith("first\n")
    assert len(plain("\x1b[4000Cx\n" * 2000)) < 2**21


def test_the_tail_is_the_last_five_lines_that_are_shown():
    numbers = "".join(f"{number}\n" for number in range(1000))
    assert tail(numbers + "10%\r99% \n\x1b[0m\n\n") == "996\n997\n998\n999\n99%"
    assert tail("") == ""


@given(OUTPUT, st.integers(1, 5))
def test_following_the_changed_lines_of_any_chunks_gives_the_whole_screen(output, size):
    terminal, page = Terminal(), {}
    for start in range(0, len(output), size):
        page.update({line.number: line for line in terminal.lines(terminal.feed(output[start : start + size]))})
    assert [page[number] for number in sorted(page)] == list(fed(output).lines())
    assert "\x1b" not in terminal.text

from hypothesis import given, settings
from hypothesis import strategies as st

from checks.execution.masking import Masker


def masked(secrets, chunks):
    masker = Masker(secrets)
    return b"".join(masker.feed(chunk) for chunk in [*chunks, b""])


@settings(max_examples=400)
@given(st.lists(st.text("ab", min_size=1, max_size=5), max_size=3), st.lists(st.text("abc", min_size=1, max_size=4)))
def test_where_chunks_end_makes_no_difference(secrets, chunks):
    result = masked(secrets, map(str.encode, chunks))
    assert result == masked(secrets, filter(None, ["".join(chunks).encode()]))
    assert not any(secret.encode() in result for secret in secrets)


def test_only_what_may_begin_a_secret_is_held_back():
    masker = Masker(["secret", "secret-and-more", ""])
    assert masker.feed(b"a sec") == b"a "
    assert masker.feed(b"ond secret") == b"second "
    assert masker.feed(b"-and-more sec") == b"*** "
    assert masker.feed(b"") == b"sec"


def test_each_line_of_a_long_secret_is_masked():
    assert masked(["{\nthe-first-line\nthe-second-line\n}"], [b"{ > the-second-line\r\n"]) == b"{ > ***\r\n"

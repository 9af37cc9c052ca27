import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.errors import Invalid
from dashboard.repos.addresses import parse_address, parse_branch


@pytest.mark.parametrize(
    ("text", "protocol", "host", "name"),
    [
        (" https://Example.com:443/acme/widget.git/ \n", "https", "example.com", "widget"),
        ("git@example.com:acme/widget.git", "ssh", "example.com", "widget"),
        ("ssh://git@example.com:2222/acme/widget", "ssh", "example.com:2222", "widget"),
        ("/srv/my widget/.git", "file", "", "my widget"),
        ("file:///srv/widget/", "file", "", "widget"),
        ("https://example.com/acme/..", "https", "example.com", "repository"),
    ],
)
def test_accepted_forms(text, protocol, host, name):
    address = parse_address(text)
    assert (address.protocol, address.host, address.name) == (protocol, host, name)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "widget",
        "ext::sh",
        "--upload-pack=x:y",
        "ssh://-oProxyCommand=x/y",
        "HTTPS://example.com/widget",
        "ftp://example.com/widget",
        "https://example.com",
        "https://[broken/widget",
        "https://example.com/wid\u200bget",
    ],
)
def test_refused_forms(text):
    with pytest.raises(Invalid):
        parse_address(text)


def test_a_token_in_a_url_is_refused_without_being_repeated():
    with pytest.raises(Invalid, match="token") as refusal:
        parse_address("https://user:decoy-secret@example.com/widget")
    assert "decoy-secret" not in str(refusal.value)


@given(st.tuples(st.sampled_from(["", "https://", "ssh://", "git@", "/", "~"]), st.text()).map("".join))
def test_any_text_is_refused_or_gives_a_plain_folder_name(text):
    try:
        address = parse_address(text)
    except Invalid:
        return
    assert not address.url.startswith("-")
    assert "/" not in address.name
    assert not address.name.startswith(".")


@given(st.lists(st.sampled_from([*"ab/.-@{~^:*[\\é", ".lock"]), min_size=1, max_size=5).map("".join))
def test_an_accepted_branch_is_one_that_git_accepts(text):
    try:
        branch = parse_branch(text)
    except Invalid:
        return
    assert subprocess.run(["git", "check-ref-format", f"refs/heads/{branch}"]).returncode == 0

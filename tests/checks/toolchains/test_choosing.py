import pytest

from checks.toolchains.locks import Request
from checks.toolchains.sources.choosing import candidates, note_on
from checks.toolchains.tool import Unavailable

OFFERED = ["3.1.4", "3.9.2", "3.12.1", "3.12.4", "3.12.10", "3.13.0", "3.14.0", "3.15.0rc1", "4.0.0-beta.1"]


def request(version):
    return Request("python", "conda", "", ("python",), version, preferred=("3.13", "3.12"))


@pytest.mark.parametrize(
    ("version", "chosen"),
    [
        ("", "3.13.0"),
        ("3.1", "3.1.4"),
        ("3.12", "3.12.10"),
        ("3.12.1", "3.12.1"),
        ("==3.9.*|==3.12.*", "3.12.10"),
        (">=3.9", "3.13.0"),
        (">=3.9,<3.13", "3.12.10"),
        ("~=3.12.0", "3.12.10"),
        (">3.13", "3.14.0"),
        ("<3.2|>=3.9,<3.10", "3.9.2"),
        ("3.15.0rc1", "3.15.0rc1"),
        ("4.0.0-beta.1", "4.0.0-beta.1"),
    ],
)
def test_a_settled_version_is_taken_inside_what_was_asked_for(version, chosen):
    assert candidates(request(version), OFFERED, "The channel")[0] == chosen
    assert note_on(request(version), chosen, "The channel") == ""


@pytest.mark.parametrize(
    ("pin", "chosen"), [("3.12.2", "3.12.4"), ("3.12.12", "3.12.10"), ("3.15", "3.14.0"), ("3.16.1", "3.14.0")]
)
def test_a_release_that_the_packagers_skipped_or_still_lack_gets_the_nearest_and_a_note(pin, chosen):
    assert candidates(request(pin), OFFERED, "The channel") == [chosen]
    assert note_on(request(pin), chosen, "The channel").startswith(f"The channel lacks python {pin}")


@pytest.mark.parametrize("version", ["3.12.99", "3.10", "3.99", "4.1", "4", ">=3.15", ">=3.13,<3.12", ">=", "latest"])
def test_nothing_is_taken_that_was_not_asked_for(version):
    with pytest.raises(Unavailable):
        candidates(request(version), OFFERED, "The channel")


def test_the_next_minor_release_stands_in_for_a_tool_that_goes_by_its_major():
    node = Request("node", "conda", "", ("nodejs",), "24.15", preferred=("22",))
    assert candidates(node, ["24.14.0", "24.16.0", "24.17.0", "25.0.0"], "The channel") == ["24.16.0"]

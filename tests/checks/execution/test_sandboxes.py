import pytest

from checks.errors import CountersignError
from checks.execution import network, sandboxes
from checks.execution.sandboxes import best_sandbox, describe, usable_sandboxes
from checks.execution.supervisor import landlock
from tests.support.runs import need_sandbox, run


def test_an_admin_can_pin_the_sandbox(monkeypatch):
    need_sandbox("landlock")
    monkeypatch.setenv("COUNTERSIGN_SANDBOX", "landlock")
    assert (best_sandbox(), usable_sandboxes()) == ("landlock", ("landlock",))
    monkeypatch.setenv("COUNTERSIGN_SANDBOX", "none")
    assert (best_sandbox(), usable_sandboxes()) == ("unavailable", ())
    monkeypatch.setenv("COUNTERSIGN_SANDBOX", "unconfined")
    with pytest.raises(CountersignError, match="COUNTERSIGN_SANDBOX must be one of"):
        best_sandbox()


def test_a_missing_or_broken_bubblewrap_is_passed_over_with_the_fix(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert best_sandbox() != "bubblewrap"
    assert "apt install bubblewrap" in describe("unavailable", "off")[-1]
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'setting up uid map: Permission denied' >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    assert best_sandbox() != "bubblewrap"
    assert all(words in describe("unavailable", "off")[-1] for words in ("uid map", "AppArmor"))


def test_off_linux_the_refusal_points_to_compose(monkeypatch):
    monkeypatch.setattr(sandboxes.sys, "platform", "darwin")
    assert best_sandbox() == "unavailable"
    assert "docker compose" in describe("unavailable", "off")[-1]


@pytest.mark.parametrize(("version", "admitted"), [(3, True), (landlock.SCOPES, False)])
def test_landlock_admits_what_this_kernel_cannot_stop(monkeypatch, version, admitted):
    monkeypatch.setattr(landlock, "version", lambda: version)
    words = " ".join(describe("landlock", "off"))
    assert "weaker" in words
    assert ("signalling" in words, "TCP traffic, though" in words) == (admitted, admitted)


def test_a_reachable_loopback_is_admitted(monkeypatch):
    monkeypatch.setattr(network, "fault", lambda: "slirp4netns is not installed")
    assert "loopback, because slirp4netns is not installed" in describe("bubblewrap", "on")[-1]


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_the_checkout_the_home_and_the_temporary_folder_are_on_one_disk(root, sandbox):
    assert run(root, "touch made && ln made ~/linked && ln made $TMPDIR/linked", sandbox=sandbox).exits == [0]

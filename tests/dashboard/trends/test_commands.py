import pytest

from dashboard.trends.commands import Flake, Sample, SlowDown, flakes, slow_down


def passes(*seconds):
    return [Sample(run, f"commit{run}", "pass", int(time * 1000)) for run, time in enumerate(seconds)]


def test_flaky_means_passing_and_failing_at_one_commit():
    seen = [("a", "pass"), ("b", "fail"), ("c", "pass"), ("c", "apart"), ("d", "fail"), ("d", "pass"), ("d", "fail")]
    assert flakes([Sample(run, commit, mark, 1) for run, (commit, mark) in enumerate(seen)]) == [Flake("d", 1, 2)]


def test_a_slow_down_names_its_first_run_however_long_it_has_lasted():
    assert slow_down(passes(4, 5, 4, 4, *[9] * 40)) == SlowDown(4000, 9000, 4, "commit4")


@pytest.mark.parametrize(
    "seconds",
    [(4, 4, 4, 4, 9, 9), (4, 4, 4, 9, 9, 9, 4), (0.1, 0.1, 0.1, 0.9, 0.9, 0.9), (40, 40, 40, 50, 50, 50), (4, 9, 9, 9)],
    ids=["too brief", "over", "too small", "too slight", "too little before it"],
)
def test_noise_is_no_slow_down(seconds):
    assert slow_down(passes(*seconds)) is None


def test_a_quick_failure_is_no_yardstick():
    assert slow_down([Sample(0, "a", "fail", 10)] * 5 + passes(9, 9, 9)) is None

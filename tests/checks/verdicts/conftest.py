import pytest


@pytest.fixture(autouse=True)
def runner_with_only_make(monkeypatch):
    """A verdict depends on which tools the runner has, and these tests must not."""
    for module in ("checks.verdicts.missing.programs", "checks.verdicts.tools"):
        monkeypatch.setattr(f"{module}.missing_programs", lambda names: tuple(name for name in names if name != "make"))

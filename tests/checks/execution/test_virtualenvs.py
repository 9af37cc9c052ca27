from checks.execution.virtualenvs import reusing_virtualenvs
from tests.support.runs import run

SITE = "$(python -c 'import site; print(site.getsitepackages()[0])')"


def test_a_reused_virtualenv_works_and_carries_nothing_from_an_earlier_run(root, home):
    with reusing_virtualenvs():
        assert run(root, f'touch "{SITE}/planted.py"', "python -c 'import planted'").exits == [0, 0]
        (kept,) = home.glob("workspaces/*/python")
        (kept / "marker").touch()
        later = run(root, "test -e /sandbox/tools/python/marker", "python -c 'import planted'", "pip --version")
    assert later.exits == [0, 1, 0]
    assert not kept.exists()


def test_a_checkout_that_names_its_python_neither_gets_nor_leaves_the_kept_one(root, home):
    (root / ".python-version").write_text("system\n")
    with reusing_virtualenvs():
        assert run(root, "python -c 'import sys; assert sys.prefix != sys.base_prefix'").exits == [0]
        assert not list(home.glob("workspaces/*/python"))

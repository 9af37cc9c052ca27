import pytest

pytest.register_assert_rewrite("tests.checks.preflight.changes")

import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.db import connection

TESTS = Path(__file__).parents[1]
# What depends on the database: triggers, locks, searching text, and the columns of sign-in throttling.
MODULES = (
    "audit/test_trail.py",
    "audit/test_verifying.py",
    "audit/test_search.py",
    "accounts/test_races.py",
    "pages/people/test_signing_in.py",
)


@pytest.mark.skipif(connection.vendor == "postgresql", reason="the whole suite is on PostgreSQL")
def test_the_trail_and_accounts_hold_on_postgresql_too(postgres_url):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *(TESTS / module for module in MODULES)],
        env=env | {"COUNTERSIGN_DATABASE_URL": postgres_url},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr

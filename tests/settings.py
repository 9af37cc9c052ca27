"""The real settings, in a scratch data folder. Set COUNTERSIGN_DATABASE_URL to run the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_home = os.environ["COUNTERSIGN_HOME"] = tempfile.mkdtemp(prefix="countersign-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

from dashboard.settings import *  # noqa: E402, F403
from dashboard.settings import DATABASES, INSTALLED_APPS  # noqa: E402

INSTALLED_APPS = [*INSTALLED_APPS, "tests.support.flushing"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, since threads that race must meet the same locks as in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

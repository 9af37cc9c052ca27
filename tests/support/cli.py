"""The installed `countersign` command, run as a user runs it."""

import os
import subprocess
import sys
from pathlib import Path

COUNTERSIGN = str(Path(sys.executable).with_name("countersign"))


def countersign(*args, cwd=None, env=None, stdin=""):
    return subprocess.run(
        [COUNTERSIGN, *map(str, args)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
        start_new_session=True,
    )

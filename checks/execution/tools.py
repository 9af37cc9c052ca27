"""Which programs a sandboxed command would find."""

import os
import shutil
from collections.abc import Iterable

from checks.execution.allow_list import search_path

_FROM_THE_VIRTUALENV = ("python", "pip", "pip3")


def missing_programs(names: Iterable[str]) -> tuple[str, ...]:
    path = os.pathsep.join(map(str, search_path()))
    has_python = shutil.which("python3", path=path) is not None
    wanted = (name for name in dict.fromkeys(names) if not (has_python and name in _FROM_THE_VIRTUALENV))
    return tuple(name for name in wanted if shutil.which(name, path=path) is None)

"""Real git repositories for benchmarks."""

from collections.abc import Mapping
from pathlib import Path

from tests.support.repositories import Repository


def committed(root: Path, files: Mapping[str, str]) -> Repository:
    repository: Repository = Repository.create(root)
    # After a commit of thousands of files, git would repack in the background while the clock runs.
    repository.git("config", "gc.auto", "0")
    repository.commit(files, root.name)
    return repository


def modules(count: int, lines: int) -> dict[str, str]:
    """Python files, a hundred to a folder."""
    return {f"package{number // 100}/module{number}.py": f"VALUE = {number}\n" * lines for number in range(count)}

"""Screening time for a 50 KB README, in process, and at ten times the size."""

import time

from checks.plans import Command
from checks.screen.screening import screen
from checks.shell.script import read_script
from checks.targets.views import EmptyTree

TARGET_MS = 50
BYTES_A_COMMAND = 250  # A command and two lines of prose: denser than most READMEs.
SHAPES = (
    "pytest -q tests/part{}",
    "npm run build -- --mode m{}",
    "python -m pip install -e '.[extra{}]'",
    "cargo test -p crate{}",
    "curl -s https://example.com/{} | jq .version",
    'cmake -S . -B build{} && cmake --build . -j "$(nproc)"',
)


def milliseconds(size: int) -> float:
    """The best of five, with every command different and nothing cached."""
    texts = [SHAPES[row % len(SHAPES)].format(row) for row in range(size // BYTES_A_COMMAND)]
    commands = [Command(str(row), text, "README.md", row, section=row // 4) for row, text in enumerate(texts)]
    times = []
    for _ in range(5):
        read_script.cache_clear()
        start = time.process_time()
        screen(commands, EmptyTree())
        times.append((time.process_time() - start) * 1000)
    return min(times)


if __name__ == "__main__":
    small, large = milliseconds(50_000), milliseconds(500_000)
    print(f"50 KB, {50_000 // BYTES_A_COMMAND} commands: {small:.1f} ms (target: under {TARGET_MS} ms)")
    print(f"500 KB: {large:.1f} ms, {large / small:.1f} times as long (target: about 10)")

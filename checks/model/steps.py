"""What a reader does round one command of a tutorial, besides typing it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SavedFile:
    """A block that the doc tells its reader to save."""

    path: str  # Relative to the folder that the step starts in.
    text: str
    source: str  # The block's FILE:LINE.
    appends: bool = False
    words: str = ""  # What the doc says of it.


@dataclass(frozen=True)
class Shown:
    """The output that the doc promises."""

    text: str
    file: str
    line: int
    is_loose: bool = False  # The doc promises only "something like" it.


@dataclass(frozen=True)
class Step:
    writes: tuple[SavedFile, ...] = ()  # Written, in order, before the command starts.
    serves: bool = False  # It stays up, and passes once it listens.
    opens: tuple[str, ...] = ()  # Addresses that the doc says to open once it serves.
    stops_servers: bool = False  # The doc says to stop what is serving before this step.
    shown: Shown | None = None
    should_fail: bool = False  # What the doc shows is an error.
    needs_network: bool = False  # A script among the saved files does, where the command alone shows no sign of it.
    ports: tuple[int, ...] = ()  # Those that a server's own code, or its shown output, says that it takes.
    provided: tuple[str, ...] = ()  # Programs whose work the runner has done, as `nvm` in `nvm use && npm ci`.

"""The folders of one run."""

from dataclasses import dataclass
from pathlib import Path

USER = "runner"  # Whose home it is, as commands see it.


@dataclass(frozen=True)
class Places:
    """Where they are, either on the host or as a command sees them."""

    base: Path
    root: Path  # The checkout.
    also_temporary: tuple[Path, ...] = ()  # Other names of the temporary folder.

    @property
    def work(self) -> Path:
        """The checkout's writable parent."""
        return self.base / "work"

    @property
    def home(self) -> Path:
        return self.base / "home"

    @property
    def tools(self) -> Path:
        """The private virtualenv and npm prefix."""
        return self.base / "tools"

    @property
    def temporary(self) -> Path:
        return self.base / "tmp"

    @property
    def state(self) -> Path:
        """What each command's shell saves for the next."""
        return self.base / "state"

    @property
    def private(self) -> tuple[Path, ...]:
        return (self.work, self.home, self.tools, self.state, self.temporary)

    @property
    def disposable(self) -> tuple[Path, ...]:
        """Where a reader may be working."""
        return (self.work, self.home, self.temporary, *self.also_temporary)

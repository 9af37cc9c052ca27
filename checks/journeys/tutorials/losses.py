"""What the rows that were left out would have made, and which later rows need it."""

import re
from dataclasses import dataclass, field

from checks.journeys.drafts import DraftRow, depends_on
from checks.journeys.paths import paths_named
from checks.journeys.tutorials.examples import Examples
from checks.journeys.tutorials.operands import outputs_of


@dataclass
class Losses:
    examples: Examples
    files: dict[str, DraftRow] = field(default_factory=dict)  # By their names.
    folders: dict[str, DraftRow] = field(default_factory=dict)
    build: DraftRow | None = None
    module: DraftRow | None = None  # A `go mod init`, without which Go does nothing.

    def obstacle(self, row: DraftRow) -> str:
        maker = self._of_a_file(row) or self._of_a_folder(row) or self._of_a_program(row) or self._of_its_module(row)
        return depends_on(maker) if maker else ""

    def note_lost(self, row: DraftRow) -> None:
        self.files = dict.fromkeys(outputs_of(row), row) | self.files
        if row.is_for("build"):
            self.build = row

    def pass_over(self, row: DraftRow) -> None:
        """For a row that the journey had left out already."""
        if row.words[:3] == ("go", "mod", "init") and "placeholder" in row.command.hints:
            self.module = row
        if "interactive" in row.command.hints and not row.is_another_way:
            self.folders |= dict.fromkeys((word for call in row.calls for word in call.operands[-1:]), row)

    def note_step(self, row: DraftRow) -> None:
        if row.is_for("build"):
            self.build = None
        if row.is_for("scaffold"):
            self.module = None

    def _of_a_file(self, row: DraftRow) -> DraftRow | None:
        without_outputs = re.sub(r"(?<!>)> *[\w./+-]+", "", row.command.text[:4000])
        named = (name for name in re.findall(r"[\w.+-]+", without_outputs) if name in self.files)
        return next(
            (self.files[name] for name in named if name not in self.examples.made and self._lacks(row, name)), None
        )

    def _of_a_folder(self, row: DraftRow) -> DraftRow | None:
        tops = (path.removeprefix("./").partition("/")[0] for path in paths_named(row))
        return next((self.folders[top] for top in tops if top in self.folders and self._lacks(row, top)), None)

    def _of_a_program(self, row: DraftRow) -> DraftRow | None:
        is_unbuilt = self.build and any(self._lacks(row, call.call.path) for call in row.called if call.is_local)
        return self.build if is_unbuilt else None

    def _of_its_module(self, row: DraftRow) -> DraftRow | None:
        return self.module if row.ecosystem == "go" and not row.is_for("scaffold") else None

    def _lacks(self, row: DraftRow, path: str) -> bool:
        files = self.examples.files
        return not files.has(files.layout.resolve(row.place, path))

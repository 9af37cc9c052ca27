"""Carrying out an accepted plan: check it again, then replace the file atomically."""

import contextlib
import os
import posixpath
import secrets

from checks.errors import CountersignError
from checks.runner.output import open_folders, read_existing
from checks.runner.plan import WritePlan, inodes_of, plan_write


class PlanChanged(CountersignError):
    def __init__(self) -> None:
        super().__init__("The repository changed after the plan was made, so nothing was written. Plan again.")


def write(plan: WritePlan) -> None:
    """Whatever goes wrong, the disk is left as it was."""
    output = plan.runner.output
    if plan_write(plan.root, plan.ecosystem, output) != plan:
        raise PlanChanged
    try:
        with open_folders(plan.root, output, create=True) as folders:
            if inodes_of(folders)[: len(plan.inodes)] != plan.inodes:
                raise PlanChanged
            _replace(plan, folders)
    except OSError as error:
        raise CountersignError(f"{output} was not written: {error.strerror}. Fix that and try again.") from None


def _replace(plan: WritePlan, folders: list[int]) -> None:
    folder, draft = folders[-1], f".countersign-{secrets.token_hex(8)}"
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o644, dir_fd=folder), "wb") as file:
            file.write(plan.runner.content)
            file.flush()
            if plan.existing:
                os.fchmod(file.fileno(), plan.existing.mode)
            os.fsync(file.fileno())
        # Syncing can take seconds, which is long enough for an editor to save.
        if read_existing(folders, plan.runner.output) != plan.existing:
            raise PlanChanged
        os.replace(draft, posixpath.basename(plan.runner.output), src_dir_fd=folder, dst_dir_fd=folder)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft, dir_fd=folder)

"""The preview: all that a person needs to know before saying yes."""

import shlex
from collections.abc import Iterator, Sequence

from checks.cli.display import Display, Piece, styled
from checks.cli.preview_journeys import show_journeys
from checks.cli.preview_rows import RowTable
from checks.cli.proposals import Proposal
from checks.execution.machines import this_machine
from checks.execution.sandboxes import describe
from checks.history.changes import changes_since
from checks.history.record import Approved, History
from checks.journeys.hosts import fetches
from checks.journeys.selecting import options_for
from checks.model.batches import Batch
from checks.model.rows import Row
from checks.reports import wording
from checks.reports.provisions import provided_lines
from checks.repository.git import ask
from checks.verdicts.lacking import missing_tools

_LABEL_WIDTH = 9
_NETWORK_FLAGS = {"off": "--no-network", "limited": "--limited-network", "on": "--network"}


def show_preview(proposal: Proposal, display: Display, *, verbose: bool = False) -> None:
    batch = proposal.batch
    approval = History(proposal.root).last_approval()
    changes = changes_since(approval, batch) if approval is not None else {}
    table = RowTable(
        display,
        batch,
        changes,
        {} if batch.settings.clean_room else missing_tools(proposal.plan, proposal.tree, this_machine()),
        verbose,
    )
    display.say((batch.repo, "bold"), f" at {batch.commit[:7]}" if batch.commit else "", f": {_counts(proposal)}")
    for notice in proposal.notices:
        display.say((notice, "yellow"))
    show_journeys(proposal, display)
    leading = _leading(batch)
    if leading:
        display.say()
        display.say(("Nothing is declared, but these look like its set-up, build and tests.", "bold"))
        display.say(("Tick them all with --include suggested.", "bold"))
        table.show(leading)
    folded = _folded(batch) if not verbose else []
    shown = {row.command.id for row in (*leading, *folded)}
    others = [row for row in batch.rows if row.command.id not in shown]
    if leading and others:
        display.say()
        display.say(("Also found:", "bold"))
    table.show(others)
    remarks = list(_remarks(proposal, led=bool(leading)))
    if folded:
        remarks.append((f"{wording.counted(len(folded), 'more command')} left out. --verbose says why.", "dim"))
    if remarks:
        display.say()
    for remark in remarks:
        display.say(remark)
    if batch.ticked:
        display.say()
        for label, piece in _settings(proposal, approval=approval, changed=len(changes)):
            display.hang(styled((label.ljust(_LABEL_WIDTH), "bold")), styled(piece))
        display.console.print(styled(("Digest".ljust(_LABEL_WIDTH), "bold"), batch.digest))  # Unwrapped, to be copied.
        display.say()
        display.say((wording.TRIPWIRE, "dim"))


def check_command(proposal: Proposal, path: str) -> str:
    """The `check` line for this batch. It states the network, so that a better preset can't change the digest."""
    options, settings, source = proposal.options, proposal.batch.settings, proposal.reading.source
    words = ["countersign", "check", *([] if path == "." else [path]), *(["--source", source] if source else [])]
    if proposal.batch.journey != proposal.plan.default:
        words += ["--journey", proposal.batch.journey]
    words += [word for glob in proposal.reading.doc_globs for word in ("--doc", glob)]
    words += ["--strict-output"] * options.strict_output + ["--release"] * options.release
    if options.provide is not None:
        words.append("--provide" if options.provide else "--no-provide")
    usual = options_for(proposal.plan, proposal.batch.journey)
    for name in ("max_commands", "timeout", "stop_after"):
        if getattr(options, name) != getattr(usual, name):
            words += ["--" + name.replace("_", "-"), str(getattr(options, name))]
    words += [word for row in options.include for word in ("--include", row)]
    words += [word for row in options.exclude for word in ("--exclude", row)]
    words += ["--in-place"] * settings.in_place + ["--unconfined"] * settings.is_unconfined
    words += [word for host in options.hosts for word in ("--allow-host", host)]
    return shlex.join([*words, _NETWORK_FLAGS[settings.network_mode]])


def _counts(proposal: Proposal) -> str:
    rows, docs = proposal.batch.rows, ", ".join(proposal.plan.docs)
    if proposal.batch.is_journey:
        return f"{wording.counted(len(proposal.batch.ticked), 'step')} of the journey {proposal.batch.journey}"
    if not rows:
        return "no commands" + (f" in {docs}" if docs else "")
    declared = sum(row.command.tier == "declared" for row in rows)
    return f"{declared} declared and {len(rows) - declared} found in {docs}; {len(proposal.batch.ticked)} ticked"


def _folded(batch: Batch) -> list[Row]:
    """What a journey leaves out in the sections where it takes no step."""
    followed = {row.command.section_id for row in batch.ticked}
    if not batch.is_journey or not followed:
        return []
    return [row for row in batch.rows if row.command.section_id not in followed]


def _leading(batch: Batch) -> list[Row]:
    """The suggested rows, where they are all that there is to offer."""
    if batch.ticked or batch.is_journey or any(row.command.tier == "declared" for row in batch.rows):
        return []
    return [row for row in batch.rows if row.command.suggested and row.skip == "found"]


def _remarks(proposal: Proposal, *, led: bool) -> Iterator[Piece]:
    batch = proposal.batch
    if dropped := wording.dropped_by_cap(batch):
        yield (f"{dropped} Raise it with --max-commands.", "yellow")
    suggested = sum(row.command.suggested and row.skip == "found" for row in batch.rows)
    if suggested and not led:
        yield f"--include suggested would tick {wording.counted(suggested, 'found command')}."
    if batch.rows and not batch.ticked and not led:
        yield "Nothing is ticked. Tick a row with --include FILE:LINE."


def _settings(proposal: Proposal, *, approval: Sequence[Approved] | None, changed: int) -> Iterator[tuple[str, Piece]]:
    batch, settings = proposal.batch, proposal.batch.settings
    tone = "yellow" if settings.has_weaker_sandbox else ""
    if settings.is_unconfined or settings.lacks_sandbox:
        tone = "bold red"
    yield "Sandbox", (" ".join(describe(settings.sandbox, settings.network_mode)), tone)
    yield "Network", _network(proposal)
    for index, line in enumerate(provided_lines(settings)):
        yield "" if index else "Provides", line
    yield "Timeout", f"{settings.timeout} s a command; the run {wording.stop_rule(settings)}"
    if settings.in_place:
        yield "Files", ("in place: commands write to this checkout itself", "yellow")
        for warning in _in_place_warnings(proposal):
            yield "", (f"{wording.WARNING_MARK} {warning}", "yellow")
    else:
        yield "Files", "a disposable copy of the working tree"
    if approval is None:
        yield "History", "nothing has been approved for this checkout yet"
    elif changed:
        yield "History", (f"{wording.counted(changed, 'command')} new or changed since the last approval", "cyan")
    else:
        yield "History", "every ticked command was in the last approval"
    if approval and approval[0].how:
        yield "", f"that approval was given {approval[0].how}"
    if batch.warnings:
        places = ", ".join(command.source for command in batch.warnings)
        yield "Warnings", (f"{places}: approving acknowledges {'them' if batch.warnings[1:] else 'it'}", "yellow")


def _network(proposal: Proposal) -> Piece:
    batch = proposal.batch
    fetching = [row.command.source for row in batch.ticked if fetches(row, is_journey=batch.is_journey)]
    why = f"{fetching[0]} installs or fetches" if fetching else "no ticked command installs or fetches"
    settings = batch.settings
    if settings.network_mode == "limited":
        return (wording.network(settings), "" if settings.can_limit_network else "yellow")
    on = settings.network
    if on == bool(fetching):
        return f"{'on' if on else 'off'}: {why}"
    return (f"{'on' if on else 'off'} as you asked, though {why}", "yellow")


def _in_place_warnings(proposal: Proposal) -> Iterator[str]:
    if status := ask(proposal.root, "status", "--porcelain", "--ignore-submodules=dirty"):
        count = wording.counted(len(status.splitlines()), "path")
        yield f"There are uncommitted changes ({count}), which a command could overwrite."
    branch = ask(proposal.root, "branch", "--show-current")
    if branch in ("main", "master"):
        yield f"You are on {branch}. Consider a branch of your own."

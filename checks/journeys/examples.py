"""Which of a README's commands someone who tries the published product would type."""

from itertools import takewhile

from checks.discovery.languages import is_code
from checks.journeys import cues
from checks.journeys.drafts import DraftRow, grouped, still_in, taken
from checks.journeys.library import Library
from checks.journeys.purposes import CHECKS, SETS_UP
from checks.journeys.tutorials.operands import inputs_of, outputs_of
from checks.journeys.tutorials.servers import is_a_client, stays_up
from checks.shell.invocations import Invocation
from checks.text.rules import Rules, names

_MOST_EXAMPLES = 6
_REFERENCE_ROWS = 6
_OTHER_SHELLS = names("fish zsh tcsh csh ksh nushell elvish xonsh powershell pwsh")
_THE_READERS_OWN = Rules(
    r"\bsudo |/home/\w|^/usr/|~/\.(?!local/bin|cargo)|\b(?:192\.168|10\.\d+)\.\d+\.\d+"
    r"| /\w+/my\w+|[ /]example\.(?:com|org)\b"
)
_THIS_MACHINE = Rules(r"localhost|127\.0\.0\.1| :\d*/")


def leave_out_what_is_no_example(rows: list[DraftRow], library: Library) -> None:
    """A section with neither the install nor an example is about editors, shells or other products."""
    for section in grouped(still_in(rows), lambda row: row.section):
        if any(row.is_for("scaffold") for row in section):
            return  # The reader has a project now, and anything may be done in it.
        has_a_use = any(_is_an_example(row, library) or library.installs_the_release(row) for row in section)
        for row in section:
            if not _OTHER_SHELLS.isdisjoint(row.words):
                row.leave_out("It is for another shell.")
            elif cues.is_a_measurement(row):
                row.leave_out("It is a benchmark.")
            elif _is_listed_for_reference(row, section):
                row.leave_out("It is an entry in a list of what the product can do.")
            elif _THE_READERS_OWN.occur_in(row.command.text) or _asks_the_readers_server(row, rows, library):
                row.leave_out("It is about the reader's own settings, folders or network.")
            elif _is_another_program(row, rows, library) or not (has_a_use or _prepares_for_later(row, rows)):
                row.leave_out("It neither installs the product nor uses it.")


def keep_the_first_examples(rows: list[DraftRow], library: Library) -> None:
    """A newcomer tries a few. The rest of a long README is a reference, which the page's own journey follows."""
    blocks = grouped(taken(rows), lambda row: row.block)
    examples = [block for block in blocks if any(_is_an_example(row, library) for row in block)]
    if len(examples) > _MOST_EXAMPLES:
        for block in blocks[blocks.index(examples[_MOST_EXAMPLES - 1]) + 1 :]:
            for row in block:
                row.leave_out(f"It comes after the first {_MOST_EXAMPLES} examples. The page's own journey has it.")
    for row in takewhile(lambda row: row.purposes == {"prepare"}, reversed(taken(rows))):
        if not row.step.shown:
            row.leave_out("It prepares for no later step.")
    for section in reversed(grouped(taken(rows), lambda row: row.section)):
        if any(_is_an_example(row, library) or _is_an_aim(row, library) for row in section):
            return
        if not any(row.is_out and _is_an_example(row, library) for row in rows[rows.index(section[0]) :]):
            return
        for row in section:
            row.leave_out("It prepares for examples that can't run.")


def _is_an_aim(row: DraftRow, library: Library) -> bool:
    return library.installs_the_release(row) or row.is_for("scaffold", "install", "install-self", *CHECKS)


def leave_out_requests_to_nobody(rows: list[DraftRow], library: Library) -> None:
    """A README may show a request to the reader's own server."""
    for row in still_in(rows):
        if is_a_client(row):
            row.leave_out("It asks a server that no step starts.")
        elif stays_up(row) or _is_an_example(row, library):
            return


def runs_the_product(row: DraftRow, library: Library) -> bool:
    return any(library.is_own_program(call.program) for call in row.called)


def _is_an_example(row: DraftRow, library: Library) -> bool:
    """Whether it runs the product or some code of the reader's, or asks a server."""
    runs_code = any(operand.is_run and is_code(operand.path) for operand in inputs_of(row))
    runs_code |= any(call.runs_inline_code or _is_its_module(call, row, library) for call in row.called)
    runs_a_task = bool(row.tool) and row.is_for("run", "serve", "build")
    runs_a_local_program = any(call.is_local for call in row.called)
    return runs_the_product(row, library) or runs_code or runs_a_local_program or runs_a_task or is_a_client(row)


def _is_its_module(call: Invocation, row: DraftRow, library: Library) -> bool:
    """Or one that the page has just shown."""
    name, project = call.program.partition(".")[0], library.project
    is_tracked = any(map(project.tree.has, (f"{name}.py", f"{name}/__init__.py", f"src/{name}")))
    is_shown = f"{name}.py" in row.command.context.files_shown
    return call.is_a_module and (is_tracked or is_shown or project.manifests().is_own_package(name))


def _is_listed_for_reference(row: DraftRow, section: list[DraftRow]) -> bool:
    """The first entry stands for the list."""
    entries = [one for one in section if one.block == row.block and " # " in one.command.text and not one.tool]
    return len(entries) >= _REFERENCE_ROWS and row in entries[1:]


def _is_another_program(row: DraftRow, rows: list[DraftRow], library: Library) -> bool:
    """One that nobody knows, and that no step installs."""
    if row.purposes != {"unknown"} or row.ecosystem or _is_an_example(row, library):
        return False
    installs = " ".join(other.command.text for other in still_in(rows) if other.is_for("install-published"))
    return row.words[0] not in installs


def _asks_the_readers_server(row: DraftRow, rows: list[DraftRow], library: Library) -> bool:
    """The product is a client, and nothing on the page starts what it asks."""
    if not runs_the_product(row, library) or not _THIS_MACHINE.occur_in(row.command.text):
        return False
    return not any(stays_up(other) or other.is_for("run") for other in still_in(rows[: rows.index(row) + 1]))


def _prepares_for_later(row: DraftRow, rows: list[DraftRow]) -> bool:
    later = " ".join(other.command.text for other in still_in(rows[rows.index(row) + 1 :]))
    return row.is_for("prepare", "install-published", *SETS_UP) or any(name in later for name in outputs_of(row))

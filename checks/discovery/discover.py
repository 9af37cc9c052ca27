"""A repository's docs, read into a plan whose commands are not screened yet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from checks.config import limits
from checks.discovery.catalogue import RST_ENDINGS, matching
from checks.discovery.declared_docs import Doc, choose_docs
from checks.discovery.formats.collector import Collector
from checks.discovery.formats.markdown import read_markdown
from checks.discovery.pages import Page, Pages, read_page
from checks.discovery.passages import Block, Passage, Prose
from checks.discovery.programs import Programs
from checks.model.commands import Command
from checks.model.machines import Machine
from checks.model.plans import Plan, Reading
from checks.repository.trees import Tree, Unreadable

_SITE_MARKUP = re.compile(
    r"!!! |\.\. \w+::|\?\?\?|===[!+]* |:::|/// |```\{|~~~\{|</[A-Z]"
)  # Without any, one parse is enough.


def discover(tree: Tree, reading: Reading, machine: Machine, pages: Pages | None = None) -> Plan:
    """A doc that can't be read gets a notice, and the others are still read. Journeys can go on with `pages`."""
    docs, notices = choose_docs(tree, reading)
    chosen = {doc.path for doc in docs}
    globbed = [path for path in matching(tree, reading.doc_globs) if path not in chosen]
    tree.read_ahead(globbed)
    pages = pages or Pages(tree, reading)
    programs = Programs(reading.name)
    commands: list[Command] = []
    files: dict[str, str] = {}
    included: dict[str, str] = {}
    why_empty = []
    for doc in (*docs, *map(Doc, globbed)):
        room = limits.PLAN_COMMANDS.value - len(commands)
        try:
            if doc.path in chosen:
                page = read_page(pages.documents, reading, doc, programs, machine, room)
            else:  # As its journey reads it, so that a large site is read once.
                page = pages.read(doc.path).cut_to(room)
        except Unreadable as error:
            notices.append(str(error))
            continue
        files[doc.path] = page.text
        included.update(page.included)
        notices += page.notices
        commands += _as_the_host_shows_them(page, doc)
        why_empty.append(_why_empty(page))
    if files and not commands:
        notices += [
            *why_empty,
            "To declare a command, put it in a `bash` block under a heading such as Install, Build or Test.",
        ]
    return Plan(reading.repo, tree.commit, "docs", tuple(commands), tuple(files), included | files, tuple(notices))


def _as_the_host_shows_them(page: Page, doc: Doc) -> Iterator[Command]:
    """People pin what this rule ticks, so it never grows: a command that only a docs site would show is just listed."""
    could_tick = any(command.tier == "declared" or command.suggested for command in page.commands)
    hosted = _passages_on_the_host(page) if doc.may_suggest and could_tick else ()
    block_starts = {passage.line for passage in hosted if isinstance(passage, Block)}
    prose = {line for each in hosted if isinstance(each, Prose) for line in range(each.line, each.end_line + 1)}
    for command in page.commands:
        passage = page.passages[command.context.passage]
        is_shown = passage.line in block_starts if isinstance(passage, Block) else command.line in prose
        yield command if is_shown and not passage.file else replace(command, tier="found", suggested=False)


def _passages_on_the_host(page: Page) -> Sequence[Passage]:
    name = page.path.lower()
    if name.endswith(RST_ENDINGS) or (name.endswith(".md") and not _SITE_MARKUP.search(page.text)):
        return page.passages
    collector = Collector(lambda include: None)
    read_markdown(page.text, collector, "github")
    return collector.passages


def _why_empty(page: Page) -> str:
    labels = sorted({passage.label or "unlabelled" for passage in page.passages if isinstance(passage, Block)})
    blocks = f"its code blocks ({', '.join(labels[:8])}) hold no shell command" if labels else "it has no code blocks"
    return f"{page.path} was read: {blocks}, and its text gives no order to run one."

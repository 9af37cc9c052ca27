"""Inline code that orders a reader to run something, as against code that is only mentioned."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.discovery import introductions, order_phrases
from checks.discovery.candidates import Candidate
from checks.discovery.non_commands import lookalike, reads_as_a_sentence
from checks.discovery.order_phrases import CODE
from checks.discovery.passages import CELL_BORDER, CODE_SPAN, Prose, plain
from checks.discovery.programs import WHOLE, Programs, command_words, is_script
from checks.discovery.sessions import without_prompt
from checks.shell.split import is_complete
from checks.text.rules import Rules

_REACH = 400  # How many characters are read on either side of the code.
_REFERENCE_ROLE = re.compile(r"[:{](?:ref|doc|term|envvar|func|class|meth|mod)[:}]$")
_PROGRAM_NAME = Rules(r"[a-z][\w.+-]*|\.|(?:/[\w.-]+){3,}")
_SURELY_A_SCRIPT = Rules(r"\S+\.(?:ba)?sh|\./(?:configure|gradlew|mvnw)")
# These name a way to do things, and are no command until something is added.
_UNFINISHED = Rules(r"""
    (?:uv|poetry|pipenv|pdm|hatch|npm|pnpm|bun|docker|mise|pixi|go) run
    (?:uv|poetry|pnpm|yarn|bun|cargo|git) add
    (?:python3? -m |uv )?pip3? install(?: -\S+)?|uv pip|python3? -m|docker compose|bundle exec|go get|git clone
    (?:go|gem) install|\S*sh -c|.*:\*
    kubectl apply|(?:set|export|alias) [^=]+|(?:watch|eval|open|exec|source) (?:[<\[@]|\.\.\.).*
""")


class _Span(NamedTuple):
    """Inline code with the rest of its sentence, or of its table cell, in plain words."""

    text: str
    before: str
    after: str
    prose: Prose
    lead: str  # What introduces its list, or heads its column.
    rest_of_row: str = ""

    @property
    def program(self) -> str:
        return command_words(self.text)[0]

    @property
    def is_one_word(self) -> bool:
        return self.text == self.program


def orders_in(prose: Prose, programs: Programs) -> Iterator[Candidate]:
    if "`" not in prose.text or introductions.is_forbidden_section(prose.section):
        return
    if any(map(order_phrases.ABOUT_THE_PAST.cover, prose.section.headings)):
        return
    line, counted = prose.line, 0
    order_end: int | None = None
    is_firm = False
    for match in CODE_SPAN.finditer(prose.text):
        text = without_prompt(" ".join(part.strip() for part in match["code"].split("\n")))
        is_emphasised = prose.text.endswith("_", 0, match.start())
        is_a_link = prose.text.startswith("_", match.end()) and len(match[1]) == 1 and not is_emphasised
        if is_a_link or _REFERENCE_ROLE.search(prose.text[max(match.start() - 8, 0) : match.start()]):
            continue
        if not _could_be_a_command(text, programs):
            continue
        span = _span(text, match, prose)
        between = None if order_end is None else prose.text[order_end : match.start()][:_REACH]
        continues = between is not None and order_phrases.CONTINUES.cover(_words(between))
        is_an_order = _is_an_order(span, programs)
        if continues or is_an_order or _is_a_loose_order(span, programs):
            line, counted = line + prose.text.count("\n", counted, match.start()), match.start()
            order_end, is_firm = match.end(), is_an_order or (continues and is_firm)
            remark = f"{span.before.rpartition(CODE)[2]}\n{span.after.partition(CODE)[0]}{span.rest_of_row}"
            skip = prose.skip_comment
            yield Candidate(text, line, prose.section, remark=remark, skip_comment=skip, may_suggest=is_firm)


def _could_be_a_command(text: str, programs: Programs) -> bool:
    words = command_words(text[:1000])
    if len(words) < 2:
        return bool(words) and (words[0] in WHOLE or words[0] in programs.own or is_script(words[0]))
    is_named = words[0] in programs or _PROGRAM_NAME.cover(words[0])
    return is_named and not lookalike(text) and not reads_as_a_sentence(text) and is_complete(text)


def _words(marked_up: str) -> str:
    """Plain words, keeping the spaces at either end and the borders of cells."""
    return plain(f"^{CODE_SPAN.sub(CODE, marked_up).replace(CELL_BORDER, '|')}^")[1:-1]


def _span(text: str, match: re.Match[str], prose: Prose) -> _Span:
    before = _words(prose.text[max(0, match.start() - _REACH) : match.start()])
    after = _words(prose.text[match.end() : match.end() + _REACH])
    lead, rest = prose.lead, ""
    if prose.kind == "row":
        headers = lead.split(CELL_BORDER)
        lead = headers[min(prose.text.count(CELL_BORDER, 0, match.start()), len(headers) - 1)]
        (earlier, _, before), (after, _, later) = before.rpartition("|"), after.partition("|")
        rest = f" {earlier} {later}"
    return _Span(
        text,
        introductions.sentences(before)[-1],
        introductions.sentences(after)[0],
        prose,
        introductions.last_sentence(lead),
        rest,
    )


def _is_an_order(span: _Span, programs: Programs) -> bool:
    before, after = span.before, span.after
    if order_phrases.INSISTS.occur_in(before):
        return True
    if _is_ruled_out(span):
        return False
    if order_phrases.SAYS_RUN.occur_in(before[-80:]):
        # "Run the `widget` tool" and "you can run `widget` with a file" speak of a program.
        speaks_of_it = before.endswith("the ") or after.startswith((" with ", " by ", " as ", " CLI", " commands"))
        return not (span.is_one_word and speaks_of_it) or is_script(span.text)
    if span.program not in programs or _is_only_a_name(span):
        return False
    if _opens_its_sentence(span):
        return _heads_an_entry(span) and (not span.is_one_word or _is_a_task(span, span.lead))
    is_labelled = order_phrases.IS_A_LABEL.start(before) and order_phrases.DESCRIBES.start(after)
    if span.is_one_word:
        is_how_to_run = order_phrases.GIVES_THE_MEANS.occur_in(before[-40:]) and "run" in before.lower().split()
        return _is_a_task(span, before) and (is_labelled or is_how_to_run)
    if is_labelled or order_phrases.SAYS_USE.occur_in(before[-80:]) or order_phrases.REQUIRES.start(after):
        return True
    if before.endswith("; "):
        return after.startswith((" for ", " to "))
    is_the_means = order_phrases.GIVES_THE_MEANS.occur_in(before[-40:]) and not order_phrases.IS_THE_SUBJECT.start(
        after
    )
    return is_the_means and _addresses_the_reader(before)


def _is_a_loose_order(span: _Span, programs: Programs) -> bool:
    before, after = span.before, span.after
    if _is_ruled_out(span) or span.program not in programs or _is_only_a_name(span):
        return False
    if order_phrases.OPENS_AN_ORDER.cover(before) and order_phrases.SAYS_WHAT_FOR.start(after):
        return True
    names_the_means = order_phrases.NAMES_THE_MEANS.occur_in(before[-40:])
    if not span.is_one_word:
        is_the_means = names_the_means and _addresses_the_reader(before)
        return is_the_means or order_phrases.ADVISES.occur_in(before) or order_phrases.SHOULD_WORK.start(after)
    if names_the_means:
        return _is_a_task(span, before) and "run" in before.lower().split()
    if _opens_its_sentence(span):
        is_a_step = is_script(span.text) and any(item.is_numbered for item in span.prose.items)
        return is_a_step and (_heads_an_entry(span) or order_phrases.SHOULD_WORK.start(after))
    is_labelled = order_phrases.IS_A_LABEL.start(before) and order_phrases.DESCRIBES.start(after)
    return is_labelled and span.lead.endswith(" with:") and order_phrases.ABOUT_TASKS.occur_in(span.lead)


def _opens_its_sentence(span: _Span) -> bool:
    return not re.search(rf"[\w{CODE}]", re.sub(r"^\W*x ", "", span.before))  # An `x` there is a ticked box.


def _is_ruled_out(span: _Span) -> bool:
    if (
        introductions.forbids(span.before)
        or order_phrases.MENTIONS.occur_in(span.before[-80:])
        or order_phrases.REFUSES.start(span.after)
    ):
        return True
    if span.prose.kind == "row":
        return introductions.forbids(span.rest_of_row) or introductions.forbids(span.lead)
    return span.prose.kind == "item" and (
        introductions.forbids_what_follows(span.lead) or order_phrases.NARRATES.occur_in(span.lead)
    )


def _addresses_the_reader(before: str) -> bool:
    """Brackets give the command for an order only just made. Further on, they gloss a noun."""
    if before.endswith("("):
        before = re.split(r"[;:\u2014]", before)[-1]
        if len(before) > 110:
            return False
    return order_phrases.ADDRESSES_THE_READER.occur_in(before)


def _is_only_a_name(span: _Span) -> bool:
    if span.is_one_word:
        return span.text not in WHOLE and not _SURELY_A_SCRIPT.cover(span.text)
    return _UNFINISHED.cover(span.text)


def _is_a_task(span: _Span, label: str) -> bool:
    """A bare `pytest` in a list is more often the name of a tool than a thing to type."""
    words = f"{label} {span.prose.section.heading}"
    return order_phrases.ABOUT_TASKS.occur_in(words) and not order_phrases.ABOUT_TOOLS.occur_in(words)


def _heads_an_entry(span: _Span) -> bool:
    """Judges code that opens its list item, cell or sentence."""
    prose, after = span.prose, span.after
    if order_phrases.REQUIRES.start(after):
        return True
    is_about_commands = order_phrases.ABOUT_COMMANDS.occur_in(" ".join((span.lead, *prose.section.headings)))
    if prose.kind == "row":
        is_a_measurement = len(re.findall(rf"{CELL_BORDER}\W*\d", prose.text)) > 1
        return not is_a_measurement and (is_about_commands or not order_phrases.ABOUT_SETTINGS.occur_in(prose.lead))
    if prose.kind == "item":
        return order_phrases.DESCRIBES.start(after) or (is_about_commands and order_phrases.EXPLAINS.start(after))
    opens_the_paragraph = prose.text.lstrip("*_ ").startswith("`")
    return opens_the_paragraph and bool(
        re.match(rf"\.?$|{order_phrases.DASH}| [\u2014\u2013(#]| to | or {CODE}", after)
    )

"""The output that a page shows for a command: below it in its session, or in a block that follows."""

import html
import re
import textwrap
from collections.abc import Collection, Sequence
from itertools import takewhile

from checks.discovery import introductions
from checks.discovery.candidates import Candidate
from checks.discovery.file_names import naming_of
from checks.discovery.languages import UNSPECIFIC_LABELS
from checks.discovery.non_commands import lookalike
from checks.discovery.passages import Block, Passage, plain
from checks.discovery.sessions import prompt_of
from checks.model.steps import Shown
from checks.text.rules import Rules, names

_OUTPUT_LABELS = names("output stdout log console-output")
_MAY_BE_OUTPUT = UNSPECIFIC_LABELS | names("console terminal shell-session json pytb traceback")
_COLOURED = re.compile(r"</?(?:font|span|b|u|i)(?: [^<>]*+)?>")
_SAYS_WHAT_IT_DOES = re.compile(r"(?:which )?[a-z]{3,}[^\Wsui]s .*:$")  # The command was the sentence's subject.
_IN_A_COMMENT = re.compile(r"""(?:^|\s)# ?(?:=>|\u2192|(?i:outputs?|prints):|(?=\{ ?"|\[ ?[{"]))[ \t]*(.*)$""")
_DESCRIBES = Rules(r"[a-zA-Z][a-z]+[^\Wsui]s \w|(?:an?|the|your|some) |.*\b(?:if|or|e\.g)\b|\(")
_IS_A_PROGRAM = re.compile(r"\b(?:[pP]rint(?:f|ln!?)?|console\.log)\(|\A(?:from \S+ )?import ")
_NARRATION = re.compile(r"// |-+> 100%")  # In an animated terminal, a remark and a progress bar.
_IS_NO_PROMISE = Rules(
    r"""
    \b(?:if|unless|otherwise|may|might|used to|previously|instead of)\b(?!.*\b(?:should|will|well|works|succe\w+)\b)
    \bif (?:you|we) (?:\w+ ?n[o']t|forget|omit|had|were)\b
    """,
    any_case=True,
)
_ONLY_ALIKE = Rules(
    r"\b(?:something like|similar|resembl\w+|roughly|(?:var(?:y|ies)|differ\w*)|(?:example|sample) output|random\w*)\b",
    any_case=True,
)
_SAYS_IT_PRINTS = Rules(r"\b(?:will|should) (?:print|output|display)\b", any_case=True)
_WHAT_COMES = Rules(
    r"""
    \b(?:gives?|shows?|says?|responds?|replies|answers?|fails?|complains?|yielding)\b
    \b(?:crashes|raises|throws|refuses|is (?:rejected|refused)|(?:stops|aborts|exits|ends) with)\b
    \b(?:it|which) (?:reports|tells|lists)\b|\bgreeted with\b|\bcomes back\b|^to get\b|\b(?:will|should) \w+ see\b
    """,
    any_case=True,
)
_IN_A_SENTENCE = re.compile(
    r"(?:It|This|That|[Ww]hich|You) (?:(?:should|will) )?"
    r"(?:prints?|outputs?|responds? with|see(?= `\S+ )):? `([^`]+)`\.?$"
)
_HEADS_OUTPUT = Rules(r"(?:expected )?(?:output|result|response):?", any_case=True)


def shown_for(
    candidate: Candidate, page: str, passages: Sequence[Passage], commanding: Collection[int]
) -> Shown | None:
    """`commanding` are the passages that hold commands."""
    passage = passages[candidate.passage]
    if isinstance(passage, Block) and (
        shown := _in_its_block(candidate, passage, page) or _in_comments(candidate, passage, page)
    ):
        return shown
    if not candidate.ends_block:
        return None
    for index in range(candidate.passage + 1, min(candidate.passage + 3, len(passages))):
        later = passages[index]
        is_headed_so = later.section.number == passage.section.number + 1 and _HEADS_OUTPUT.cover(later.section.heading)
        is_beside = (later.section == passage.section or is_headed_so) and later.tabs == passage.tabs[: len(later.tabs)]
        if index in commanding or not is_beside:
            return None
        if not isinstance(later, Block) and (said := _IN_A_SENTENCE.match(later.text)):
            return Shown(said[1], later.file or page, later.line)
        if isinstance(later, Block):
            if not _is_output(later, is_adjacent=index == candidate.passage + 1) or naming_of(passages, index):
                return None
            if _speaks_of_another_call(later.lead, candidate.text):
                return None
            return _shown(later.text.split("\n"), later.file or page, later.line, later.lead)
    return None


def _speaks_of_another_call(lead: str, command: str) -> bool:
    """As "Without arguments, `widget run` would print" does, below `widget run fast`."""
    quoted = re.findall(r"`([^`]+ [^`]+)`", introductions.sentences(lead[-600:])[-1])
    return command not in lead and any(call.split()[:1] == command.split()[:1] for call in quoted)


def _in_its_block(candidate: Candidate, block: Block, page: str) -> Shown | None:
    if not candidate.printed:
        return None
    lines = candidate.output.split("\n")
    if not prompt_of(block.text) and lookalike(candidate.printed) == "aside":
        return None  # Without prompts, what follows may be another shell's line, or an "or".
    while lines and (not lines[-1].strip() or lines[-1].startswith("# ")):
        lines.pop()  # A comment there is about the next command.
    if prompt := next((number for number, line in enumerate(lines) if line.startswith("$ ")), None):
        lines = lines[:prompt]  # A command that is no row.
    return _shown(lines, block.file or page, candidate.end_line + 1, block.lead)


def _in_comments(candidate: Candidate, block: Block, page: str) -> Shown | None:
    """`# => 3` or `# Output:`, beside the command or just below it. Words about the output are no promise."""
    last_line, below = candidate.text.rpartition("\n")[2], candidate.output.split("\n")
    if marked := _IN_A_COMMENT.search(last_line[-300:]):
        lines, line = [marked[1]], candidate.end_line
    elif marked := _IN_A_COMMENT.match(below[0].strip()[:300]):
        comments = takewhile(lambda text: text.startswith("#"), below[1:])
        further = [] if marked[1] else [text[2:] for text in comments]
        lines, line = [marked[1], *further], candidate.end_line + 1
    else:
        return None
    return None if _DESCRIBES.start(lines[0]) else _shown(lines, block.file or page, line, block.lead)


def _is_output(block: Block, *, is_adjacent: bool) -> bool:
    if block.label in _OUTPUT_LABELS or block.title.lower() in ("output", "result", "response"):
        return True
    if block.text.lstrip().startswith((">>> ", "$ ")):
        return False
    may_be_output = block.label in _MAY_BE_OUTPUT or block.text.startswith("Traceback (")
    if not may_be_output and _IS_A_PROGRAM.search(block.text[:4000]):
        return False  # In "This will print a greeting:", it is the program.
    if is_adjacent:
        return may_be_output and not block.title
    lead = introductions.last_sentence(block.lead)
    is_announced = (
        _SAYS_IT_PRINTS.occur_in(lead)
        or introductions.announces_output(lead)
        or (may_be_output and (_WHAT_COMES.occur_in(lead) or bool(_SAYS_WHAT_IT_DOES.match(lead))))
    )
    return is_announced and not _IS_NO_PROMISE.occur_in(lead) and not re.search(r"(?i)\b(?:browser|file)\b", lead)


def _shown(lines: list[str], file: str, line: int, lead: str) -> Shown | None:
    kept = [(number, text) for number, text in enumerate(lines, line) if not _NARRATION.match(text)]
    first = next((number for number, text in kept if text.strip()), None)
    if first is None:
        return None
    text = textwrap.dedent("\n".join(text for number, text in kept if number >= first)).rstrip()
    if re.search("<(?:font|span) (?:color|style)=", text):
        text = html.unescape(_COLOURED.sub("", text))
    return Shown(text, file, first, is_loose=_ONLY_ALIKE.occur_in(plain(lead[-300:])))

"""Inline code that orders a reader to run something, as against code that is only mentioned."""

import re
from collections.abc import Iterator

from checks.discovery import cues
from checks.discovery.candidates import Candidate
from checks.discovery.lookalikes import any_of, lookalike, reads_as_a_sentence
from checks.discovery.passages import CELL_BORDER, CODE_SPAN, Prose, plain
from checks.discovery.programs import WHOLE, Programs, command_words, is_script
from checks.discovery.sessions import without_prompt
from checks.shell.split import is_complete

_CODE = "\u00a7"  # Stands for each code span in the words round one.
_REACH = 400  # How far those words are read, either way.
_VERBS = (
    "run|re-?run|execute|use|type|try|call|invoke|install|reinstall|build|rebuild|compile|re-?compile|test|lint|format|check"
    "|verify|validate|start|launch|serve|generate|regenerate|update|upgrade|create|add|set|setup|enable|activate|fix|apply|open"
    "|connect|inspect|preview|view|see|list|clone|fetch|download|get|sync|clean|remove|uninstall|stop|deploy|publish|release"
    "|bump|confirm|ensure|make sure|initiali[sz]e|configure|bootstrap|prepare|refresh|restart|debug|watch|convert|do|keep"
    "|type-?check|auto-?fix|log ?in|authenticate|commit|push|tag|reproduce|prefer|review|record|measure|find|search|switch"
    "|change|edit|prevent|scaffold|pin|rerun|grab|benchmark|profile|print|show|rebase|pull|import|export"
)
_ADVERBS = r"(?:(?:always|then|first|next|now|also|just|simply|please|finally|or|and|either|optionally|only|\w+ly),? )*"
_ADDRESSES_THE_READER = any_of(
    rf"(?:^\W*|[,:;(\u2014\u2013] *|- |\b(?:then|and|or) ){_ADVERBS}(?:{_VERBS})\b",
    r"\byou(?:'ll| will)? (?:can|may|must|should|need|have to|could|might|just)\b|^\W*to \w+",
    r"\b(?:can|must|should|may|needs? to|ha(?:s|ve) to|to) (?:also )?be \w+",
    flags=re.IGNORECASE,
)
# Each of these is looked for at the end of the words before the code.
_RUN = re.compile(
    r"(?:(?<!\bof )(?<!\bthe )(?<!\ba )(?<!\bper )(?<!\beach )(?<!\bhelps you )\b(?:run|re-?run|execute|type|invoke|call|enter|issue|try|do)|\b(?:by|try|start|just|simply) (?:re-?)?(?:running|executing|typing|calling|invoking|doing)"
    r"|\u8fd0\u884c|\u6267\u884c|\b(?:the |this |following |a )+command(?: line)?)(?: (?:the|a|either|both|just|it|them|this|e\.g\.,?|something like))*[ :(]*$",
    re.IGNORECASE,
)
_USE = re.compile(
    r"\b(?:use|prefer|refer to|(?:must|should|to) pass|checks? pass(?:es)?)(?: (?:the|either|just|e\.g\.,?))*[ :(]*$",
    re.IGNORECASE,
)
_MEANS = re.compile(
    r"(?:\b(?:with|via|using|through|running|then|i\.e\.|(?<!\()e\.g\.|(?<!\()for example|as in)[,:]? *|(?<!\u00a7 )[(:\u2014\u2013\u2192] *|[-=]> *| - )$",
    re.IGNORECASE,
)
_LABEL = re.compile(r"^[^.!?]{1,70}(?:[:\uff1a\u2014\u2013\u2192]| -| ->) *(?:(?:for example|e\.g\.),? )?$")
_ALSO = re.compile(
    rf"(?: ?\([^(){_CODE}]{{0,40}}\)| (?:on|for|in) [\w./-]+(?: [\w./-]+)?(?=,| and | or ))?[ ,;/+\u2192]*(?:\((?=or )|\((?=then ))?(?:(?:or|and|then|followed by|plus|->|just|simply)[ ,]*)*",
    re.IGNORECASE,
)
_MENTIONS = any_of(
    r"\b(?:instead of|rather than|not|no|never|avoid|than|like|unlike|such as|without|same as|equivalent (?:to|of)|similar to"
    r"|alias (?:for|of)|replaces?|over|when|whenever|after|before|during|if)(?: (?:you|just|plain|bare|raw|a|the))*(?: (?:run|running|using|use|with))?[ :(]*$",
    rf"\buse {_CODE} with $|{_CODE} *(?:->|\u2192) *$",
    r"\bautomatically \w+ $|\b(?:runs|calls|uses|wraps|executes|invokes|prints|spawns|triggers|performs|does|ran)\b[^,;:.]{0,30}$",
    r"\b(?:(?:it|which|that|this|ci|hooks?|script|they|and) (?:will|would|can)|will|would) (?:\w+ly |then |also )?(?:run|call|execute|use|invoke)[ :]*$",
    flags=re.IGNORECASE,
)
# And these at the start of the words after it.
_DESCRIBED = re.compile(
    rf" *(?:$|[.;]? *$|[-:\uff1a\u2014\u2013\u2192(#=,/]|(?:to|for|before|after|when|if|from|in|or|and|then|once|first|on)\b|{_CODE})",
    re.IGNORECASE,
)
_EXPLAINED = re.compile(
    r" *(?:will |also )?(?:runs?|builds?|starts?|checks?|formats?|lints?|installs?|(?:re)?generates?|compiles?|executes?|launches|serves?|\w+s all)\b",
    re.IGNORECASE,
)
_REQUIRED = re.compile(
    r" *(?:(?:must|should|needs? to|has to) (?:all |still )?(?:pass|succeed|be (?:run|green|clean))|passes\b)",
    re.IGNORECASE,
)
_REFUSED = re.compile(
    r"(?i) *(?:\([^()]*\) *)?(?:is|are) (?:not (?:allowed|supported|needed)|forbidden|banned|deprecated)| *(?:fails|won't|will not|does not|doesn't)\b"
)
_ABOUT_COMMANDS = re.compile(
    r"(?i)\b(?:commands?|run|running|scripts?|targets?|tasks?|build\w*|test\w*|lint\w*|install\w*|set ?up|usage|develop\w*|checks?|workflow|quick ?start|steps|contribut\w+)\b"
)
_NARRATES = re.compile(r"(?i)\b(?:runs|performs|executes|does|will (?:run|do|perform|execute))\b[^,.;]*:$")


def orders_in(prose: Prose, programs: Programs) -> Iterator[Candidate]:
    if "`" not in prose.text or cues.is_forbidden_section(prose.section):
        return
    line, counted = prose.line, 0
    last_order_end: int | None = None
    for span in CODE_SPAN.finditer(prose.text):
        text = without_prompt(re.sub(r" *\n\s*", " ", span["code"]).strip())
        if prose.text.startswith("_", span.end()) and "<" in text:
            continue  # A link in reStructuredText.
        if not _could_be_a_command(text, programs):
            continue
        before, after = _words_round(prose.text, span)
        follows_an_order = last_order_end is not None and _ALSO.fullmatch(
            _words(prose.text[last_order_end : span.start()])
        )
        if follows_an_order or _is_an_order(
            text, before, after, prose, programs, column=prose.text.count(CELL_BORDER, 0, span.start())
        ):
            line, counted = line + prose.text.count("\n", counted, span.start()), span.start()
            last_order_end = span.end()
            remark = f"{before.rpartition(_CODE)[2]}\n{after.partition(_CODE)[0]}"
            yield Candidate(text, line, prose.section, remark=remark, skip_comment=prose.skip_comment)


def _could_be_a_command(text: str, programs: Programs) -> bool:
    words = command_words(text[:1000])
    if not words:
        return False
    if len(words) == 1:
        return words[0] in WHOLE or is_script(words[0]) or words[0] in programs.own
    is_named = bool(re.fullmatch(r"[a-z][\w.+-]*|\.|(?:/[\w.-]+){3,}", words[0])) or words[0] in programs
    return is_named and not lookalike(text) and not reads_as_a_sentence(text) and is_complete(text)


def _words(marked_up: str) -> str:
    """Plain words, keeping the spaces at either end and the borders of cells."""
    return plain(f"^{CODE_SPAN.sub(_CODE, marked_up).replace(CELL_BORDER, '|')}^")[1:-1]


def _words_round(text: str, span: re.Match[str]) -> tuple[str, str]:
    """The rest of the span's sentence, or of its table row."""
    before = _words(text[max(0, span.start() - _REACH) : span.start()])
    after = _words(text[span.end() : span.end() + _REACH])
    return (before, after) if CELL_BORDER in text else (cues.sentences(before)[-1], cues.sentences(after)[0])


def _is_an_order(text: str, before: str, after: str, prose: Prose, programs: Programs, column: int) -> bool:
    words = command_words(text)
    lead = cues.last_sentence(prose.lead.split(CELL_BORDER)[min(column, prose.lead.count(CELL_BORDER))])
    if prose.kind == "row":
        if cues.forbids(after.replace("|", " ")) or cues.forbids(lead):
            return False
        before, after = cues.sentences(before.rpartition("|")[2])[-1], after.partition("|")[0]
    if cues.forbids(before) or _MENTIONS.search(before[-80:]) or _REFUSED.match(after):
        return False
    if prose.kind == "item" and (cues.forbids_what_follows(lead) or _NARRATES.search(lead)):
        return False
    is_one_name = len(words) == 1 and text == words[0]
    if _RUN.search(before[-80:]):
        return not is_one_name or (words[0] in programs and _stands_alone(words[0], before, after))
    if words[0] not in programs or _is_only_a_name(words, programs):
        return False
    is_about_commands = bool(_ABOUT_COMMANDS.search(" ".join((lead, *prose.section.headings))))
    if not re.search(rf"[\w{_CODE}]", re.sub(r"^\W*x ", "", before)):
        return _heads_an_entry(after, prose, is_about_commands) and (
            not is_one_name or _is_a_task(words[0], lead, prose)
        )
    if is_one_name:
        return _is_a_task(words[0], before, prose) and bool(
            _LABEL.match(before) or (_MEANS.search(before) and re.search(r"(?i)\brun\b", before))
        )
    if _USE.search(before) or (before.endswith("; ") and re.match(" (?:for|to) ", after)) or _REQUIRED.match(after):
        return True
    if _LABEL.match(before) and _DESCRIBED.match(after):
        return True
    return bool(_MEANS.search(before[-40:]) and _ADDRESSES_THE_READER.search(before) and not _is_an_aside(before))


def _is_an_aside(before: str) -> bool:
    """Brackets give the command for an order just made, and otherwise only gloss a noun."""
    clause = re.split(r"[;:\u2014]", before)[-1]
    return before.endswith("(") and (len(clause) > 110 or not _ADDRESSES_THE_READER.search(clause))


def _stands_alone(word: str, before: str, after: str) -> bool:
    """ "Run `widget`" is an order. "Run the `widget` tool" and "you can run `widget` with a file" speak of a program."""
    return is_script(word) or not (before.endswith("the ") or re.match(r" (?:with|by|as)\b", after))


def _is_only_a_name(words: list[str], programs: Programs) -> bool:
    """`uv run` and `docker compose` name a way to run things, and a path alone may be any file."""
    if len(words) == 1:
        return words[0] not in WHOLE and not re.search(r"\.(?:ba)?sh$|^\./(?:configure|gradlew|mvnw)$", words[0])
    return " ".join(words) in _UNFINISHED or (words[0] in ("set", "export", "alias") and "=" not in words[1])


_UNFINISHED = frozenset(
    (
        *(
            f"{tool} run"
            for tool in ("uv", "poetry", "pipenv", "pdm", "hatch", "npm", "pnpm", "bun", "docker", "mise", "pixi", "go")
        ),
        *(f"{tool} add" for tool in ("uv", "poetry", "pnpm", "yarn", "bun", "cargo", "git")),
        *(
            "pip install",
            "python -m pip install",
            "uv pip",
            "docker compose",
            "bundle exec",
            "python -m",
            "go get",
            "git clone",
            "kubectl apply",
        ),
    )
)


def _is_a_task(word: str, label: str, prose: Prose) -> bool:
    """A bare `pytest` in a list is more often the name of a tool than a thing to type."""
    names_tools = re.search(
        r"(?i)\b(?:framework|tool(?:s|ing)?|stack|depend\w+|requir\w+|prereq\w+|manager|system|structure|layout|files)\b",
        f"{label} {prose.section.heading}",
    )
    return (
        not names_tools
        and bool(re.search(r"(?i)\b(?:commands?|run|build|tests?|lint)\b", f"{label} {prose.section.heading}"))
        and word != "bundle"
    )


def _heads_an_entry(after: str, prose: Prose, is_about_commands: bool) -> bool:
    """The code opens its list item, cell or sentence."""
    if _REQUIRED.match(after):
        return True
    if prose.kind == "row":
        if len(re.findall(rf"{CELL_BORDER}\W*\d", prose.text)) > 1:
            return False  # A table of measurements.
        return is_about_commands or not re.search(r"(?i)default|value|type|example|option|flag", prose.lead)
    if prose.kind == "item":
        return bool(_DESCRIBED.match(after) or (is_about_commands and _EXPLAINED.match(after)))
    return prose.text.startswith(("`", "*")) and bool(re.match(r" *(?:\.?$|[-:\u2014\u2013(#]|to )", after))

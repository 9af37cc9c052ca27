"""What the words round a command say about it."""

import re

from checks.discovery.lookalikes import any_of
from checks.discovery.passages import Section, plain

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?\u3002]+[)\"']?\s+")
_ACT = r"(?:re-?)?(?:run|use|execute|do|type|call|invoke|try|install|start|commit|push|publish)"
_PROHIBITION = any_of(
    rf"(?<!\bif you )(?<!\bwhen you )\b(?:do not|don['\u2019]?t|never|must not|mustn['\u2019]t|should not|shouldn['\u2019]t"
    rf"|not to|no need to|need not|don['\u2019]t need to|do not need to) (?:\w+ly |ever |just |be )?{_ACT}d?\b",
    r"\bavoid(?: running| using|:|\s*$)|\b(?:forbidden|prohibited|not allowed|banned)\b",
    r"^\W*(?:\u274c|\U0001f6ab|\u26d4|\u2717)|^\W*(?:wrong|bad|incorrect|never|don['\u2019]?t|do not|not this)\s*(?:[:!(\u2014-]|$)",
    flags=re.IGNORECASE,
)
_REPRIEVE = re.compile(
    r"\binstead\b(?! of)|\bbut\b|\bunless\b|\bwithout\b|\botherwise\b|\bprefer\b|(?:[,;:\u2014\u2013]| -) *(?:\w+ ){0,2}?(?:run|use|try|do)\b",
    re.IGNORECASE,
)
_FORBIDDING_HEADING = re.compile(
    r"\W*(?:don['\u2019]?ts?|do not|never|avoid|forbidden|prohibited|anti-?patterns?|what not to do|(?:commands|things) (?:not )?to (?:avoid|never run)"
    r"|commands not to run)(?: (?:run|do|use|commands?|actions?|this|these))*\W*",
    re.IGNORECASE,
)
_OUTPUT = re.compile(
    r"\b(?:outputs?|prints?|results?|response|errors?|message|logs?|you(?:'ll| will| should| would)? (?:see|get)|produces?|returns?"
    r"|looks? (?:something )?like|yields?|displays?)\b",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"\b(?:run|running|execute|executing|type|enter|invoke|commands?|install|terminal)\b", re.IGNORECASE
)
_FILE = (
    r"(?:\.env\b[\w.]*|\.?\b(?:bash|zsh|npm|input|env|vim)rc\b|\.(?:bash_|z)?profile\b|\.zshenv|\bconfig\.fish|\bcrontab\b|\bProcfile\b"
    r"|\.\w+ignore\b|\.conf\b|\b(?:shell|shell's) (?:profile|config\w*|rc|start-?up)|\b(?:config\w*|rc|env\w*) file\b)"
)
_FILE_CONTENTS = any_of(
    rf"\b(?:add|adding|put|putting|place|append|paste|insert|include|set|define)\b.*\b(?:to|in|into|inside|of)\b.{{0,40}}{_FILE}",
    rf"\b(?:create|edit|update|in|example|sample)\b.{{0,40}}{_FILE}(?:\W*$|.*\b(?:with|containing|like|add|contents?|following|set)\b)",
    rf"^\W*[\w~/$]*{_FILE}\W*$",
    flags=re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def last_sentence(marked_up: str) -> str:
    return sentences(plain(marked_up[-600:]))[-1]


def forbids(words: str) -> bool:
    """Whether the words end on a prohibition: "never run X" does, and "never run X; use" doesn't."""
    prohibitions = list(_PROHIBITION.finditer(words))
    return bool(prohibitions) and not _REPRIEVE.search(words, prohibitions[-1].end())


def forbids_what_follows(lead: str) -> bool:
    """ "Do not run as root:" limits how a command is run. "Do not run these:" forbids it."""
    points_at_it = re.search(
        r"(?i)\b(?:this|these|following|below)\b|^\W*\w+(?:\W+\w+){0,2}\W*$|\b(?:run|use|execute)\W*$", lead
    )
    sets_a_condition = re.search(r"(?i)\b(?:as root|with sudo|until|before|if|when|while|from|inside)\b", lead)
    return forbids(lead) and bool(points_at_it) and not sets_a_condition


def is_forbidden_section(section: Section) -> bool:
    return any(_FORBIDDING_HEADING.fullmatch(heading) for heading in section.headings)


def announces_output(lead: str) -> bool:
    outputs = list(_OUTPUT.finditer(lead))
    return bool(outputs) and not _ORDER.search(lead, outputs[-1].end())


def announces_commands(lead: str) -> bool:
    return bool(_ORDER.search(lead)) and not announces_output(lead)


def announces_file_contents(lead: str) -> bool:
    return bool(_FILE_CONTENTS.search(lead)) and not re.search(r"(?i)\b(?:run|running|execute|commands?|or)\b", lead)

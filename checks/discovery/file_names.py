"""The name that a page gives a block: in its title, its first line, or the words before or after it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from checks.discovery import introductions
from checks.discovery.languages import (
    UNSPECIFIC_LABELS,
    WHOLE_NAMES,
    can_be,
    is_code,
    language_of_file,
    language_of_label,
)
from checks.discovery.passages import Block, Passage, Prose
from checks.text.rules import Rules, names

_NEAREST = 10  # How many passages on either side can speak of a block.
_LONGEST = 600
_WORD = re.compile(r"(?<![\w./~@:+-])(?:(?P<mark>[`*\"']))?(?P<word>[\w./~+\[\]-]*\w)(?![\w/(@-]|:/|\.\w)")
_ROLE_OR_TARGET = re.compile(r":[\w:]+:(?=`)|\{\w+\}(?=`)|(?<=\])\([^()]*+\)|</?\w[^<>]*+>")
_IN_ITALICS = re.compile(r"(?<!\S)_([\w./-]+\.[a-z]+):?_(?!\w)")
_NOT_FILES = names("node.js next.js vue.js nuxt.js express.js react.js three.js d3.js chart.js e.g i.e")
_COMMENT = re.compile(r"(?:#+|//|--|;|/\*|<!--|\{#)[ -]*(?P<words>.*?) *(?:\*/|-->|#\})?")
_NAMES_OUTRIGHT = re.compile(r"(?i)\b(?:save\b.* as|(?:file|script) (?:called|named)) $")
_COPIES = re.compile(r"(?i)\bcopy `?")
_EDITS = re.compile(r"(?:^|\s)(?:vim?|nvim|nano|emacs|code|touch|\$EDITOR) ([\w./-]+\.\w+)$")
_FOLDER = r"[`\"'](?P<folder>\w[\w/-]*?)/?[`\"']"
_RUNS_A_SCRIPT = re.compile(r"(?:\$ )?(?:(?:ba)?sh |chmod \S+ |(?=\./))(?:\./)?([\w-]+\.sh)\b")
_NEW_FOLDER = re.compile(rf"\b(?:folder|directory) (?:called|named) {_FOLDER}")
_MAKES_A_FOLDER = re.compile(rf"(?i)\b(?:create|make) (?:the|an?) (?:new )?{_FOLDER} (?:folder|directory)")
_IN_A_FOLDER = re.compile(rf"(?i)\b(?:in|inside|under) (?:the|a|your) (?:new )?{_FOLDER} (?:sub)?(?:folder|directory)")
_IN_THAT_FOLDER = re.compile(r"(?i)\b(?:in|inside) (?:it|there|th(?:at|is) (?:folder|directory))\b")
_ONLY_NAMES = Rules(
    r"\**(?:(?:file(?: ?name)?|path|in|contents? of|save\b.* (?:as|to|in)):?\** +)?\S+(?: \(.*\)|(?: -|(?<=,)) [^`]*)?",
    any_case=True,
)
CREATES = Rules(
    r"\b(?:creat(?:e|ing)|sav(?:e|ing)|put|writ(?:e|ing)|paste|copy|make a|place|store|given|new file)\b", any_case=True
)
_ORDERS_A_FILE = Rules(rf"^{CREATES.text}|\b(?:and|then) (?:create|write|save) \S+ with\b", any_case=True)
_PRESENTS = Rules(
    r"""
    \b(?:add|append|update|edit|modify|change|replace|overwrite|open|insert|extend|rewrite|define)(?:ing)?\b
    \b(?:named|called|contain(?:s|ing)|contents?|following|suppose|assum(?:e|ing)|consider|have an?|here(?:'s| is))\b
    \ba file,? `
    """,
    any_case=True,
)
_IS_A_RESULT = Rules(
    r"""
    \b(?:will|would|this|which|that|it) (?:\w+ )?(?:generat|produc|creat|writ|output|print|yield|emit|result)\w*
    \b(?:generated|resulting|produced|generates|produces|creates|writes|outputs|compiles? to)\b
    (?:'ll|\bwill) (?:see|notice)\b|\bdiff`? shows\b
    """,
    any_case=True,
)
_POINTS_BACK = Rules(
    r"""
    \b(?:sav(?:e|ed|ing)|copy|put|paste|write|store|place) (?:this|that|it|these|the (?:\w+ )?above|the (?:code|file))\b
    \b(?:this|that|it|above)(?: \w+)? is (?:saved|stored|in a file|named|called)\b|\b(?:name|call) (?:it|this file)\b
    """,
    any_case=True,
)


class Naming(NamedTuple):
    path: str  # As the page spells it, so it may be absolute or climb out.
    words: str  # What the page says to do with the block.


def naming_of(passages: Sequence[Passage], index: int) -> Naming | None:
    block = passages[index]
    if not isinstance(block, Block) or block.text.lstrip().startswith(("$ ", ">>> ")):
        return None
    return _naming(
        block, tuple(passages[max(index - _NEAREST, 0) : index]), tuple(passages[index + 1 : index + 1 + _NEAREST])
    )


@lru_cache(maxsize=4096)  # Each command below a block asks, for the declared rule and again for a journey.
def _naming(block: Block, earlier: tuple[Passage, ...], later: tuple[Passage, ...]) -> Naming | None:
    words = _unmarked(block.lead)
    own_names = [*_only_named(block.title), *_in_first_line(block)]
    if path := next((path for path in own_names if can_be(block.label, path)), None):
        return Naming(path, f"{words} {block.title}")
    return _before(block, earlier) or _after(block, later) or _run_next(block, later)


def files_in(words: str) -> Iterator[re.Match[str]]:
    """What is marked as code may have any ending, and a plain word only a known one."""
    for match in _WORD.finditer(words):
        name = match["word"].rpartition("/")[2]
        has_an_ending = bool(re.fullmatch(r"[\w.\[\]-]*\.[a-zA-Z][\w-]*", name))
        if name.rfind(".") == 0 and is_code(name):
            continue  # `.mjs` is only an ending.
        is_known = name in WHOLE_NAMES or (has_an_ending and language_of_file(name) and name.lower() not in _NOT_FILES)
        if is_known or (match["mark"] and _is_marked_as_a_file(match, has_an_ending=has_an_ending)):
            yield match


def _is_marked_as_a_file(match: re.Match[str], *, has_an_ending: bool) -> bool:
    word, before = match["word"], match.string[max(match.start() - 30, 0) : match.start()]
    if word.startswith((".git/", "/", "~/")) or _NAMES_OUTRIGHT.search(before):
        return True
    is_called_a_file = re.search(r"\bfile\b", before[-16:] + match.string[match.end() : match.end() + 8])
    return has_an_ending and bool(is_called_a_file or "/" in word or word.startswith("."))


def _only_named(words: str) -> list[str]:
    words = _unmarked(words).strip()
    if re.fullmatch(r"[\w.~/-]*/[\w.-]+", words):  # A path alone needs no marks to be one.
        words = f"`{words}`"
    return [match["word"] for match in files_in(words)] if _ONLY_NAMES.cover(words) else []


def _in_first_line(block: Block) -> list[str]:
    lines = block.text.lstrip("\n").split("\n", 2)
    line = lines[1] if lines[0].startswith(("#!", "<?php")) and len(lines) > 1 else lines[0]
    comment = _COMMENT.fullmatch(line[:200].strip())
    return _only_named(comment["words"]) if comment and not line.startswith("#!") else []


def _before(block: Block, earlier: Sequence[Passage]) -> Naming | None:
    """The paragraph next to the block needs only to name the file. One further up must say to create it."""
    words = _unmarked(block.lead)
    if named := _in_sentences(block, words, is_adjacent=True):
        return named
    for passage in reversed(earlier):
        if isinstance(passage, Block) or passage.section != block.section:
            if passage.section == block.section:
                return _opened_in_an_editor(block, passage.text)
            break
        if named := _in_sentences(block, _unmarked(passage.text), is_adjacent=False):
            return named._replace(words=f"{named.words} {words}")
    heading = block.section.heading
    is_named = _ONLY_NAMES.cover(heading) or CREATES.occur_in(heading)
    path = _fitting(block, heading) if is_named and not _is_shell(block) else None
    return Naming(path, f"{heading}. {words}") if path else None


def _opened_in_an_editor(block: Block, commands: str) -> Naming | None:
    opened = _EDITS.search(commands.rstrip()[-200:])
    if opened is None or _is_shell(block) or not can_be(block.label, opened[1]):
        return None
    return Naming(opened[1], _unmarked(block.lead) or "Create it.")


def _in_sentences(block: Block, words: str, *, is_adjacent: bool) -> Naming | None:
    sentences = introductions.sentences(words)
    if _IS_A_RESULT.occur_in(sentences[-1]) and not _ORDERS_A_FILE.occur_in(sentences[-1]):
        return None
    for position in reversed(range(len(sentences))):
        sentence = sentences[position]
        path = _fitting(block, sentence)
        if not path or introductions.forbids(sentence) or (_POINTS_BACK.occur_in(sentence) and not words.endswith(":")):
            continue
        if any(sentence[verb.end() :].lower().startswith(path.lower()) for verb in _COPIES.finditer(sentence)):
            continue  # It is a file already.
        is_asked_for = CREATES.occur_in(sentence)
        if is_adjacent and not _is_shell(block):
            is_its_language = (
                block.label not in UNSPECIFIC_LABELS
                and sentence.endswith(":")
                and f"`{path}`" in sentence.replace("*", "`")
            )
            is_presented = _PRESENTS.occur_in(sentence) or _ONLY_NAMES.cover(sentence)
            is_asked_for = is_asked_for or is_its_language or is_presented
        if is_asked_for:
            return Naming(_in_its_folder(path, sentences[: position + 1]), " ".join(sentences[position:]))
    return None


def _in_its_folder(path: str, sentences: Sequence[str]) -> str:
    """As in "Make a folder called `specs`. In it, create `a.py`", or "Create `a.py` in the `specs` folder"."""
    points_back = _IN_THAT_FOLDER.search(sentences[-1])
    words = " ".join(sentences[-2:]) if points_back else sentences[-1]
    named = _NEW_FOLDER.search(words) or _IN_A_FOLDER.search(sentences[-1])
    named = named or (_MAKES_A_FOLDER.search(words) if points_back else None)
    return f"{named['folder']}/{path}" if named and "/" not in path else path


def _after(block: Block, later: Sequence[Passage]) -> Naming | None:
    for passage, following in zip(later, [*later[1:], None], strict=False):
        if not isinstance(passage, Prose):
            break
        if passage.section != block.section and "above" not in passage.text:
            continue
        for sentence in introductions.sentences(_unmarked(passage.text)):
            path = _fitting(block, sentence) if _POINTS_BACK.occur_in(sentence) else None
            if path and not (sentence.endswith(":") and _holds(following, path)):
                return Naming(path, sentence)
    return None


def _run_next(block: Block, later: Sequence[Passage]) -> Naming | None:
    """A shell script looks like lines to type, until the next block runs it."""
    following = next((passage for passage in later[:2] if isinstance(passage, Block)), None)
    run = _RUNS_A_SCRIPT.match(following.text) if following and block.text.startswith("#!") else None
    return Naming(run[1], _unmarked(block.lead)) if run and can_be(block.label, run[1]) else None


def _holds(passage: Passage | None, path: str) -> bool:
    return isinstance(passage, Block) and can_be(passage.label, path) and path not in passage.text


def _fitting(block: Block, sentence: str) -> str | None:
    """A block that holds the name makes or runs the file, unless that is in its own language."""
    paths = [match["word"] for match in files_in(sentence) if can_be(block.label, match["word"])]
    if _is_shell(block) or block.label in UNSPECIFIC_LABELS:
        paths = [path for path in paths if path not in block.text]
    if CREATES.occur_in(sentence):  # In "Next to `a.py`, create `b.py`", it is the one after the verb.
        verb = CREATES.pattern.search(sentence)
        paths.sort(key=lambda path: verb is not None and sentence.index(path) < verb.start())
    return paths[0] if paths else None


def _is_shell(block: Block) -> bool:
    return language_of_label(block.label) == "bash" and not block.text.startswith("#!")


def _unmarked(text: str) -> str:
    """Without roles, tags and link targets. Code marks stay, since they show what is a name."""
    bare = _IN_ITALICS.sub(r"`\1`", _ROLE_OR_TARGET.sub("", text[-_LONGEST:]))
    return " ".join(bare.replace("``", "`").split()).replace("[`", "`")

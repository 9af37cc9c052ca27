"""What a block is to its file: the whole of it, more for its end, or a fragment that a person would merge."""

import posixpath
import re
from typing import Literal

from checks.discovery.file_names import CREATES
from checks.discovery.languages import is_code, language_of_file
from checks.journeys.tutorials.code_names import has_an_opening, leans_on, outermost_names
from checks.journeys.tutorials.listings import Listing
from checks.journeys.tutorials.manifests import is_a_manifest, is_a_whole_manifest
from checks.text.rules import Rules, names

Edit = Literal["whole", "append", "fragment"]

_SAYS_WHOLE = Rules(
    r"""
    \b(?:replace|overwrite)(?: all| the| its| entire| whole| existing| of)* (?:contents?|file|code in|everything)
    \b(?:replace|overwrite) \W?[\w/-]+\.\w+
    \b(?:complete|full|whole|entire|final|finished) (?:\S+ )?(?:file|code|example|program|script|version|listing|app)
    \b(?:should|will|to|now|it) (?:now )?(?:looks? like|reads?(?= as|:))
    """,
    any_case=True,
)
_SAYS_APPEND = Rules(r"\bappend|\b(?:end|bottom) of\b|\b(?:at|to) the (?:end|bottom)\b|\bcontinued\b", any_case=True)
_SAYS_ADD = Rules(r"\b(?:add|adding|insert|include|extend)\b", any_case=True)
SAYS_CHANGE = Rules(r"\b(?:add|insert|updat|edit|modif|chang|replac|extend|rewrit|remov|append)\w*", any_case=True)
_NAMES_A_PART = Rules(
    r"""
    \b(?:inside|within|above|before|after|below|under) (?:the|your|that|its) (?!file|project|folder|dir|root)
    \b(?:top|beginning) of (?!(?:the|your) (?:project|folder|dir|repo))
    \b(?:change|replace|update|modify|edit|to|in) (?:the|your|that|this|its) (?:\S+ ){0,2}PART\b
    """.replace("PART", "(?:function|method|class|line|section|block|list|handler|key|table|object|body|field|call)s?"),
    any_case=True,
)
_LEAVES_SOME_OUT = Rules(
    r"""
    (?m:^[ \t]*(?:#|//|/\*|<!--|--|\{#) *[(\[]?(?:\.{3}(?!and | or )|\u2026|-*snip|(?:the )?REST))
    (?m:^(?:\.\.\.|\u2026)[ \t]*$|^.*(?:#|//).*\bomitted\b|^[ \t]*(?:--8<--|\{!|\{\{ ?#include|include::))
    \[!code (?:\+\+|--)\]
    """.replace("REST", "(?:rest of|existing code|other code)"),
    any_case=True,
)
_ENDS_BY_RUNNING = re.compile(r"__name__ *==|\.listen\(|\bapp\.run\(")
_ENDS_WITH_A_CALL = re.compile(r"\n(?:await )?[\w.]+\(.*\);?\Z")
_ESSENTIALS = {  # What no whole file of that name or language is without.
    "go": r"(?m)^package ",
    "main.go": r"(?ms)^package .*\bfunc main\(",
    "main.rs": r"\bfn main\(|#\[[\w:]*(?:launch|main)\b",
    "Cargo.toml": r"\[(?:package|workspace)\]",
    "pom.xml": r"<project\b",
}
_NESTED = names("json json5 xml html yaml toml")


def edit_made_by(listing: Listing, path: str, earlier: str | None, *, may_exist: bool) -> Edit:
    """`earlier` is the file's text so far. Without one, `may_exist` says that a command may have made it."""
    edit = _by_the_look_of_it(listing, path, earlier, may_exist=may_exist)
    return "fragment" if edit == "whole" and _lacks_an_essential(listing.block.text, path) else edit


def _lacks_an_essential(text: str, path: str) -> bool:
    name = posixpath.basename(path)
    essential = _ESSENTIALS.get(name) or _ESSENTIALS.get(language_of_file(name))
    return essential is not None and not re.search(essential, text)


def _by_the_look_of_it(listing: Listing, path: str, earlier: str | None, *, may_exist: bool) -> Edit:
    text, words = listing.block.text, listing.words
    if _SAYS_APPEND.occur_in(words) and not _NAMES_A_PART.occur_in(words) and not _leaves_some_out(text, path):
        return "fragment" if earlier is not None and language_of_file(path) == "json" else "append"
    if is_partial(text, path):
        return "fragment"
    if _SAYS_WHOLE.occur_in(words) or (earlier is None and CREATES.occur_in(words) and not _is_an_addition(words)):
        return "whole"
    if earlier is None:
        return _to_an_unseen_file(text, words, path) if may_exist else "whole"
    if _repeats_most_of(text, earlier, path):
        return "whole"
    if _NAMES_A_PART.occur_in(words):
        return "fragment"
    if _SAYS_ADD.occur_in(words) and not CREATES.occur_in(words):
        return "append" if _can_follow(text, earlier, path) else "fragment"
    return "fragment" if leans_on(text, earlier) or _drops_most_of(text, earlier, path) else "whole"


def is_partial(text: str, path: str) -> bool:
    is_indented = text.lstrip("\n")[:1].isspace() and all(line[:1] in " \t" for line in text.split("\n"))
    is_a_member = language_of_file(path) == "json" and re.match(r'\s*"[^"]*"\s*:', text) is not None
    return is_a_member or (is_indented and is_code(path)) or _leaves_some_out(text, path)


def _leaves_some_out(text: str, path: str) -> bool:
    has_a_gap = language_of_file(path) != "python" and re.search(r"(?m)^[ \t]+(?:\.\.\.|\u2026),?[ \t]*$", text)
    return bool(has_a_gap) or _LEAVES_SOME_OUT.occur_in(text)


def _is_an_addition(words: str) -> bool:
    return _SAYS_ADD.occur_in(words) and not re.search(r"(?i)\b(?:creat|new|sav)", words)


def _to_an_unseen_file(text: str, words: str, path: str) -> Edit:
    """A generator may have made it, so only what stands alone replaces it."""
    if _NAMES_A_PART.occur_in(words):
        return "fragment"
    if is_a_manifest(path):
        return "whole" if is_a_whole_manifest(text) else "fragment"
    if is_code(path):
        return "whole" if has_an_opening(text) or "main(" in text or not SAYS_CHANGE.occur_in(words) else "fragment"
    return "append" if _SAYS_ADD.occur_in(words) and language_of_file(path) not in _NESTED else "whole"


def _repeats_most_of(text: str, earlier: str, path: str) -> bool:
    if is_code(path) and has_an_opening(earlier):
        is_a_program = _starts_itself(text) or not _drops_most_of(text, earlier, path)
        return has_an_opening(text) and not leans_on(text, earlier) and is_a_program
    return len(_lines(text) & _lines(earlier)) * 2 > len(_lines(earlier))


def _drops_most_of(text: str, earlier: str, path: str) -> bool:
    is_much_shorter = len(text) * 2 < len(earlier) and len(_lines(earlier)) > 2
    if not is_code(path):
        return is_much_shorter
    drops_names = bool(outermost_names(earlier) - outermost_names(text))
    drops_the_opening = has_an_opening(earlier) and not has_an_opening(text)
    drops_the_start = _starts_itself(earlier) and not _starts_itself(text)
    return is_much_shorter + drops_names + (drops_the_opening or drops_the_start) >= 2


def _starts_itself(text: str) -> bool:
    return bool(_ENDS_BY_RUNNING.search(text) or _ENDS_WITH_A_CALL.search(text.rstrip()))


def _can_follow(text: str, earlier: str, path: str) -> bool:
    if language_of_file(path) == "toml":
        return text.lstrip().startswith("[") and text.lstrip().partition("\n")[0] not in earlier
    if language_of_file(path) in _NESTED or _ENDS_BY_RUNNING.search(earlier):
        return False
    needs_the_top = language_of_file(path) != "python" and has_an_opening(text)
    return not needs_the_top and outermost_names(text).isdisjoint(outermost_names(earlier))


def _lines(text: str) -> set[str]:
    return {line.strip().rstrip(",") for line in text.split("\n") if re.search(r"\w", line)}

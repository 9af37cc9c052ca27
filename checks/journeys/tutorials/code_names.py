"""The names that a piece of code gives and uses, roughly, in any language. They show whether it can stand alone."""

import re

_OPENING = re.compile(r"(?m)^(?:#!/|(?:import|from|package|use|using|require)\b|#include|<\?php)|\brequire\(")
_DECLARES = "(?:def|class|function|func|fn|const|let|var|struct)"
_OUTERMOST = re.compile(rf"(?m)^(?:(?:export|async|pub) )*(?:{_DECLARES} +(\w+)|(\w+) *=(?!=))")
_BOUND = re.compile(
    rf"\b(?:{_DECLARES}|type|as|for|lambda) +(?:mut )?(\w+)|\b(\w++)(?:: [\w\[\], |]{{1,80}})? *:?=(?!=)"
)
_PARAMETERS = re.compile(r"\b(?:def|function|func|fn) [^(\n]{0,80}\(([^)]{0,2000})")
_IMPORTED = re.compile(r"(?m)^[ \t]*(?:from \S+ )?import +(\([^()]*+\)|\{[^{}]*+\}|.*)|\{([^{}]*+)\} *= *require")
_QUOTED_OR_COMMENT = re.compile(r"""(?s:\"\"\".*?\"\"\")|"[^"\n]*+"|'[^'\n]*+'|(?:#|//).*""")


def has_an_opening(text: str) -> bool:
    """The imports, or the like, with which a whole file begins."""
    return bool(_OPENING.search(text))


def only_imports(text: str) -> bool:
    return all(line.startswith(("import ", "from ")) for line in text.split("\n") if line.strip())


def outermost_names(text: str) -> set[str]:
    return {name for match in _OUTERMOST.findall(text) for name in match if name}


def leans_on(text: str, earlier: str) -> bool:
    """Whether it uses a name that only the earlier text gives."""
    code = _QUOTED_OR_COMMENT.sub("", text)
    own = {name for match in _BOUND.findall(code) for name in match} | _imported(text)
    own |= _words(" ".join(_PARAMETERS.findall(code)))
    only_earlier = (outermost_names(earlier) | _imported(earlier)) - own
    return not only_earlier.isdisjoint(re.findall(r"(?<![\w.])\w+", code))


def _imported(text: str) -> set[str]:
    clauses = (clause.partition(" from ")[0] for match in _IMPORTED.findall(text) for clause in match)
    return _words(" ".join(clauses)) - {"as", "type", "from"}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def is_quoted_from(text: str, whole: str) -> bool:
    return {line.strip() for line in text.split("\n")} <= {"", *(line.strip() for line in whole.split("\n"))}

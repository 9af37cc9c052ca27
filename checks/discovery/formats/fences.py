"""A Markdown fence: its label and title, and the MyST directive or the include that it may be."""

import re

from checks.discovery.formats.collector import Collector
from checks.discovery.formats.includes import sphinx_include
from checks.discovery.formats.site_includes import include_in

_LABEL = re.compile(r"[{.\s]*(?:(?:code(?:-block|-cell)?|sourcecode|prompt)\}\s*)?([\w+#-]*)")
_CLASS = re.compile(r"\{(?:[^{}]*\s)?\.([\w-]+)")
_TITLE = re.compile(
    r"""\b(?:title|file|(?:file)?name|caption)=(?:"([^"]*)"|'([^']*)'|([^\s}]+))"""
    r"|\s\[([^\]]++)\]|^\w++[: ]([\w./-]+\.[a-z]\w*+)(?!\S)"  # js [main.js], js:main.js
)
_DIRECTIVE = re.compile(r"\{(code|code-block|code-cell|sourcecode|prompt|include|literalinclude|eval-rst)\}(.*)")
_OPTION = re.compile(r":?([\w-]++):(?: +(.*)|$)")


def read_fence(info: str, text: str, line: int, skip: str | None, collector: Collector) -> None:
    """`line` is that of the first line of `text`."""
    label, title = _label(info), title_in(info)
    directive = _DIRECTIVE.match(info.strip())
    if directive is None:
        if include := include_in(text.strip(), line):
            collector.skip.reason = skip
            collector.include(include._replace(label=label, title=title))
        else:
            collector.block(text, line, label, skip, title)
        return
    lines = text.split("\n")
    options, length = _options(lines)
    if directive[1] == "eval-rst":
        from checks.discovery.formats.rst import read_rst

        collector.skip.reason = skip
        read_rst("\n" * (line - 1) + text, collector)
    elif directive[1].endswith("include"):
        collector.skip.reason = skip
        collector.include(sphinx_include(directive[2].strip(), line - 1, options, is_code=directive[1] != "include"))
    else:
        collector.block("\n".join(lines[length:]), line + length, label, skip, options.get("caption", ""))


def is_a_directive(info: str) -> bool:
    """One of MyST's that holds code, or includes a file."""
    return bool(_DIRECTIVE.match(info.strip()))


def title_in(info: str) -> str:
    match = _TITLE.search(info.strip())
    return match[match.lastindex or 0] if match else ""


def _label(info: str) -> str:
    match = _CLASS.match(info.strip()) or _LABEL.match(info)
    return match[1].lower() if match else ""


def _options(lines: list[str]) -> tuple[dict[str, str], int]:
    """A directive's options, as `:name: value` or between two `---`, and how many lines they take."""
    length = 0
    if lines[0] == "---" and "---" in lines[1:]:
        length = lines.index("---", 1) + 1
    while length < len(lines) and lines[length].startswith(":") and _OPTION.match(lines[length]):
        length += 1
    options = {match[1]: match[2] or "" for match in map(_OPTION.match, lines[:length]) if match}
    while length < len(lines) - 1 and not lines[length].strip():
        length += 1
    return options, length

"""Markdown, read into passages."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from checks.discovery.passages import Block, Outline, skip_reason


def read_markdown(text: str) -> Iterator[Block]:
    tokens = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline").parse(text)
    outline, skip = Outline(), None
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            outline.enter(int(token.tag[1]), tokens[index + 1].content)
        elif token.type == "html_block":
            for comment in re.findall(r"<!--(.*?)-->", token.content, re.DOTALL):
                skip = skip_reason(comment)
        elif token.type == "fence" and token.map:
            label = re.match(r"[{.\s]*([\w-]*)", token.info.lower())
            yield Block(token.content, token.map[0] + 2, label[1] if label else "", outline.section, skip_comment=skip)
            skip = None

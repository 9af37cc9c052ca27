"""A repository's docs, read into a plan whose commands are not screened yet."""

import re
from collections import Counter

from checks.discovery.markdown import read_markdown
from checks.discovery.sources import choose_docs
from checks.plans import Command, Plan, Reading, command_id
from checks.shell.split import split
from checks.trees import Tree

_SHELLS = ["bash", "sh", "shell", "zsh", "shell-script", "console", "shell-session", "sh-session", "shellsession", "terminal"]


def discover(tree: Tree, reading: Reading) -> Plan:
    docs, notices = choose_docs(tree, reading)
    files = {doc.path: tree.text(doc.path) or "" for doc in docs}
    commands = []
    seen: Counter[tuple[str, str]] = Counter()
    for doc in docs:
        for block in read_markdown(files[doc.path]):
            if block.label not in _SHELLS:
                continue
            for statement in split(re.sub(r"(?m)^\$ ", "", block.text)):
                commands.append(
                    Command(
                        command_id("docs", doc.path, statement.text, seen[doc.path, statement.text]),
                        statement.text,
                        doc.path,
                        block.line + statement.line,
                        block.section.heading,
                        block.section.number,
                        "declared" if doc.may_declare and block.section.declares else "found",
                        skip_comment=block.skip_comment,
                    )
                )
                seen[doc.path, statement.text] += 1
    return Plan(reading.repo, tree.commit, "docs", tuple(commands), tuple(files), files, tuple(notices))

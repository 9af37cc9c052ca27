"""The SARIF 2.1.0 envelope, for any of the tools that put a message on a line of a file."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import quote


@dataclass(frozen=True)
class SarifFinding:
    rule: str
    file: str  # Relative to the repository's root.
    line: int
    message: str
    level: Literal["error", "warning", "note"] = "error"
    fingerprint: str = ""  # An identity that survives a moved line, where there is one.


def sarif_log(rules: Mapping[str, str], findings: Iterable[SarifFinding]) -> dict[str, Any]:
    """A log of one run, ready for `json.dumps`. `rules` gives each rule's one-sentence description, by id."""
    driver = {
        "name": "Countersign",
        "rules": [{"id": name, "shortDescription": {"text": text}} for name, text in rules.items()],
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": [_result(finding) for finding in findings]}],
    }


def _result(finding: SarifFinding) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.file)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": max(finding.line, 1)},
    }
    result = {
        "ruleId": finding.rule,
        "level": finding.level,
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": place}],
    }
    return result | ({"partialFingerprints": {"countersign/v1": finding.fingerprint}} if finding.fingerprint else {})

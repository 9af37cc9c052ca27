"""What a page gives of a manifest that a generator has made. Nothing is merged, but some of it can be appended."""

import posixpath
import re

from checks.text.rules import Rules, names

_MANIFESTS = names("package.json Cargo.toml pyproject.toml tsconfig.json")
_NAMES_ITS_PROJECT = re.compile(r"""(?m)^(?:name *=| {1,4}"name":|\t"name":)""")
_LAST_TABLE_OF_A_NEW_CRATE = "[dependencies]\n"
_TABLES_THAT_NO_GENERATOR_WRITES = Rules(
    r"\[(?:dev-dependencies|build-dependencies|profile\.|tool\.(?!poetry|uv|pdm|hatch))"
)


def is_a_manifest(path: str) -> bool:
    return posixpath.basename(path) in _MANIFESTS


def is_a_whole_manifest(text: str) -> bool:
    return _NAMES_ITS_PROJECT.search(text) is not None and not text.startswith(("[[", "[lib]"))


def ending_for(path: str, text: str, words: str) -> str | None:
    """What to append to a generated manifest so that it has all that `text` gives, where that is certain."""
    lists_dependencies = text.startswith(_LAST_TABLE_OF_A_NEW_CRATE) or ("dependencies" in words and text[0] != "[")
    if posixpath.basename(path) == "Cargo.toml" and lists_dependencies:
        return text.removeprefix(_LAST_TABLE_OF_A_NEW_CRATE)
    if is_a_manifest(path) and _TABLES_THAT_NO_GENERATOR_WRITES.start(text):
        return f"\n{text}"
    return None


def only_adds_other_scripts(path: str, text: str, words: tuple[str, ...]) -> bool:
    """Whether a part of package.json gives nothing but scripts that a command of these words doesn't run."""
    keys = set(re.findall(r'"([^"]+)"\s*:', text))
    gives_scripts = posixpath.basename(path) == "package.json" and "scripts" in keys
    return gives_scripts and keys.isdisjoint((*words, "type", "dependencies", "devDependencies"))

"""Which file endings go with which labels of a block."""

import posixpath

from checks.text.rules import names

# A row holds the labels and the endings that can stand for one another.
_CODE = """
    python python3 py py3 pyi
    javascript js jsx mjs cjs node typescript ts tsx mts cts
    ruby rb ru gemspec gemfile rakefile
    bash sh shell zsh bats
    go golang
    rust rs
    c h cpp c++ cc cxx hpp
    java
    kotlin kt kts
    groovy gradle
    csharp cs c#
    php
    perl pl
    lua
    r
    elixir ex exs
    swift
    zig
    nim
    dart
    haskell hs
    awk
    jq
    sql
    vue
    svelte
    make makefile mk
    just justfile
    cmake cmakelists.txt
    dockerfile docker
"""
_DATA = """
    json jsonc jsonl ndjson geojson
    json5
    yaml yml
    toml
    ini cfg conf properties editorconfig nginx
    env dotenv
    xml svg csproj
    html htm jinja jinja2 j2 html+jinja html+django django njk ejs pug hbs handlebars mustache liquid erb tmpl
    css scss sass less
    markdown md mdx
    rst
    csv tsv
    txt in gitignore log
    graphql gql
    proto protobuf
    hcl tf terraform
    feature gherkin cucumber
"""
_LANGUAGES = {word: row.split()[0] for row in (_CODE + _DATA).split("\n") for word in row.split()}
_CODE_LANGUAGES = frozenset(row.split()[0] for row in _CODE.strip().split("\n"))
WHOLE_NAMES = names("Makefile Dockerfile Gemfile Rakefile Procfile Justfile justfile")
UNSPECIFIC_LABELS = names("text txt plain plaintext none raw default nohighlight") | {""}


def language_of_label(label: str) -> str:
    return _LANGUAGES.get(label, label)


def language_of_file(path: str) -> str:
    """Empty for an ending that no row knows."""
    name = posixpath.basename(path).lower()
    return _LANGUAGES.get(name) or _LANGUAGES.get(name.rpartition(".")[2], "")


def is_code(path: str) -> bool:
    return language_of_file(path) in _CODE_LANGUAGES


def can_be(label: str, path: str) -> bool:
    """Whether a block with this label can be that file. People label data loosely, and code seldom."""
    language = language_of_file(path)
    if (label, path.rpartition(".")[2]) in (("cjs", "mjs"), ("mjs", "cjs"), ("mjs", "js")):
        return False
    if label in UNSPECIFIC_LABELS or label == "diff" or language == language_of_label(label):
        return True
    if not language:
        has_no_ending = "." not in posixpath.basename(path)  # Above code, `.random` is an attribute.
        return (
            has_no_ending
            or language_of_label(label) not in _CODE_LANGUAGES
            or path.endswith(("rc", "ignore", "profile"))
        )
    return (language_of_label(label), language) in _ALSO_LABELLED or path.endswith(f".{label}")


_ALSO_LABELLED = {
    ("javascript", "json"),
    ("json5", "json"),
    ("ini", "toml"),
    ("toml", "ini"),
    ("ini", "env"),
    ("bash", "env"),
    ("bash", "txt"),
    ("xml", "html"),
    ("html", "vue"),
    ("html", "svelte"),
}

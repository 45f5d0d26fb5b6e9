"""Which reader a document needs."""

import re
from pathlib import Path
from typing import Literal

from clew.agent.readers.decoding import suffix_of

Format = Literal["text", "markdown", "html", "pdf", "docx", "records", "code"]

_SUFFIXES: dict[Format, str] = {
    "markdown": "md markdown mdx mdown qmd rmd",
    "html": "html htm xhtml",
    "pdf": "pdf",
    "docx": "docx",
    "records": "jsonl ndjson",
    "text": "rst adoc asciidoc org tex",
    "code": "py pyi js jsx mjs cjs ts tsx mts vue svelte java kt kts scala groovy gradle go rs c h "
    "cc cpp cxx hh hpp cs fs m mm swift dart rb php pl pm lua r jl ex exs erl hs ml clj zig sh "
    "bash zsh ps1 bat sql cypher graphql proto tf css scss less yaml yml toml ini cfg conf cmake",
}
FORMATS = {f".{each}": format for format, names in _SUFFIXES.items() for each in names.split()}
_CODE_NAMES = ("makefile", "dockerfile", "gemfile", "rakefile", "jenkinsfile", "cmakelists.txt")
_HTML = re.compile(rb"\W*(!doctype html|html[\s>])", re.IGNORECASE)
_JSON = re.compile(rb'[\s\xef\xbb\xbf]*(\[\s*)?\{\s*"')
RECORD_FIELD = re.compile(r'"(text|contents?|body|messages?|passage)"\s*:', re.IGNORECASE)


def format_of(path: Path, raw: bytes) -> Format:
    suffix = suffix_of(path)
    if raw.startswith(b"%PDF-"):
        return "pdf"
    if suffix in FORMATS:
        return FORMATS[suffix]
    if suffix == ".json" or _JSON.match(raw):
        start = raw[: 2**18].replace(b"\0", b"").decode("latin-1")
        return "records" if holds_records(start) else "code"
    if path.name.lower() in _CODE_NAMES or raw.startswith(b"#!") or suffix == ".xml":
        return "code"
    return "html" if _HTML.match(raw[:200]) else "text"


def holds_records(start: str) -> bool:
    """Whether JSON that begins so is a list of texts or messages, and not settings."""
    start = start.lstrip("\ufeff\xef\xbb\xbf\xff\xfe \t\r\n")
    listed = start.startswith("[") or re.search(r'\}[ \t]*[\r\n]+\{|"messages"\s*:\s*\[', start)
    return bool(listed and RECORD_FIELD.search(start))

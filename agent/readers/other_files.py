"""The files that a load does not read: what each is, and what to do with it."""

import mimetypes
import re
from pathlib import Path

from clew.agent.readers.decoding import suffix_of

_DUMP = (
    "a Neo4j dump. Restore it into a Neo4j with `neo4j-admin database load`, then set NEO4J_URI "
    "and run `clew attach`"
)
_SQL = "a dump of an SQL database. Restore it, then load the SQLite file, or its tables as CSV"
_ARCHIVE = "an archive. Unpack it, and load the folder"
_MEDIA = {
    "image": "a picture. If it shows text, run OCR on it and load that",
    "audio": "a sound recording. Load a transcript of it",
    "video": "a video. Load a transcript of it",
}
_BY_SUFFIX = {
    f".{suffix}": what
    for suffixes, what in {
        "doc odt rtf pages epub": "a document in a format that Clew lacks. Save it as DOCX or PDF",
        "ppt pptx odp": "a presentation. Save it as PDF",
        "xls xlsb ods numbers": "a spreadsheet in a format that Clew lacks. Save it as XLSX or CSV",
        "arrow feather orc avro duckdb mdb accdb dbf dta sav sas7bdat rds pkl pickle h5": "data in "
        "a format that Clew lacks. Save it as Parquet or CSV",
        "rdf owl jsonld nq trig": "RDF in a syntax that Clew lacks. Save it as Turtle or N-Triples",
        "gexf gml": "a graph in a format that Clew lacks. Save it as GraphML",
        "zip tar tgz 7z rar bz2 xz zst jar": _ARCHIVE,
        "webp heic": _MEDIA["image"],
        "dump backup": _DUMP,
    }.items()
    for suffix in suffixes.split()
}
_BY_START = {
    rb"D[GZ]V\d|BZV\d": _DUMP,
    rb"PGDMP": _SQL,
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": _MEDIA["image"],
    rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar": _ARCHIVE,
    rb"\x7fELF|MZ\x90\0": "a program. Load its source code",
}
_INSERTS = re.compile(r"^(INSERT INTO\b[^;]*?\bVALUES\b|COPY .* FROM stdin)", re.I | re.MULTILINE)

_SECRET_NAME = re.compile(
    r"(.*[-_.])?(secrets?|credentials?|passwords?|passwd|htpasswd|netrc|pgpass|kubeconfig|"
    r"token|api[-_]?keys?|access[-_]?keys?|service[-_]?account)([-_.].*)?"
    r"|(.*\.)?env(\..*)?|id_(rsa|dsa|ecdsa|ed25519)|.*\.(pem|key|p12|pfx|jks|kdbx|tfvars|tfstate)",
    re.IGNORECASE,
)
_SETTINGS = ("", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".xml")
_KEY_FILES = (".pem", ".key", ".p12", ".pfx", ".jks", ".kdbx", ".tfvars", ".tfstate", ".env")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(\s|\\n)+[\w+/: ,-]{20}")
_SECRET_SETTING = re.compile(
    r"""(?:^|[{,])[ \t-]*(?:export )?["']?[\w.-]{0,60}?
    (?:password|passwd|secret|token|(?:api|access|secret|private)[-_]?key)["']?[ \t]*[:=][ \t]*
    ["']?(?!(?:true|false|null|none|write|read)\b)[^\s"'$<{\[*][^\s"']{3,}["']?[ \t]*(?:[,}#]|\r?$)
    |://[^\s/:@]+:[^\s/:@$<{]+@""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def what_it_is(path: Path, head: bytes, start: str | None, named: bool) -> str | None:
    """The message for a file that Clew does not read. `start` is None if it is not text.

    In a folder, a query or a schema is source code. One that holds data is not.
    """
    suffix, text = suffix_of(path), start or ""
    signed = (what for sign, what in _BY_START.items() if re.match(sign, head, re.DOTALL))
    what = next(signed, None) if start is None else None
    if suffix in (".sql", ".dump", ".backup") and _INSERTS.search(text):
        what = _SQL if named or suffix != ".sql" or "dump" in text[:500].lower() else None
    kind = (mimetypes.guess_type(f"file{suffix}")[0] or "").partition("/")[0]
    is_media = named and (start is None or suffix == ".svg")
    what = what or _BY_SUFFIX.get(suffix) or (_MEDIA.get(kind) if is_media else None)
    return what and f"{path} is {what}."


def holds_secrets(path: Path, start: str | None) -> bool:
    """Prose and source code about secrets do not, unless they hold a private key."""
    suffix, text = suffix_of(path), start or ""
    is_named = bool(_SECRET_NAME.fullmatch(path.name))
    if _PRIVATE_KEY.search(text):
        return True
    if suffix in (*_SETTINGS, *_KEY_FILES, ".txt") or path.name.startswith(".env"):
        is_data = text.lstrip().startswith("[") and suffix == ".json"
        is_prose = suffix in ("", ".txt") and len(text.split()) > 6 * len(text.split("\n"))
        return (is_named and not is_prose) or (not is_data and bool(_SECRET_SETTING.search(text)))
    if suffix in (".csv", ".tsv", ".xlsx"):
        return is_named and (
            start is None or bool(re.search("(?i)password|secret|key", text[:300]))
        )
    return is_named and bool(_SECRET_SETTING.search(text))

"""How large an input may be. Each limit lies well above real use; docs/loading.md lists them."""

import zipfile
from io import BytesIO
from pathlib import Path

from clew.graph_store.errors import UserError

MAX_FILE_BYTES = 4 * 2**30
MAX_DOCUMENT_BYTES = 2**30
MAX_LINE_LENGTH = 16_000_000
MAX_FIELD_LENGTH = 4_000_000
MAX_TYPE_LENGTH = 1_000
MAX_COLUMNS = 2_000
MAX_SHEET_ROWS = 2**20

_MAX_GROWTH = 200
_ALWAYS_ALLOWED = 64 * 2**20


def unpacked_limit(packed: int) -> int:
    """The most bytes that an archive of this size may hold. Real data grows under 50 times."""
    return min(MAX_FILE_BYTES, max(_ALWAYS_ALLOWED, _MAX_GROWTH * packed))


def unpacks_too_far(path: Path, packed: int) -> UserError:
    return UserError(
        f"{path} unpacks to over {unpacked_limit(packed) // 2**20:,} MB, "
        "the limit for a compressed file of its size."
    )


def check_office_file(raw: bytes, path: Path, kind: str) -> None:
    """Refuse a DOCX or XLSX file that is locked, damaged or a zip bomb, without unpacking it."""
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(
            f"{path} is encrypted or in Office's old format. Save it as {kind} with no password."
        )
    try:
        with zipfile.ZipFile(BytesIO(raw)) as archive:
            # zipfile never yields more of a member than its stated size.
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise UserError(f"{path} is damaged, or is not a {kind} file.") from None
    if size > unpacked_limit(len(raw)):
        raise unpacks_too_far(path, len(raw))

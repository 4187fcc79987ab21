"""Compressed files, unpacked in memory and never past the size limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

from metrics import InputError
from predcheck.tables.limits import check_size
from predcheck.text.wording import quoted

ZIP_SIGNATURE = b"PK\x03\x04"
_COMPRESSIONS: dict[bytes, tuple[str, Callable[[io.BytesIO], Any]]] = {
    rb"\x1f\x8b": ("gzip", gzip.open),
    rb"BZh\d1AY&SY": ("bzip2", bz2.open),
    rb"\xfd7zXZ\x00": ("xz", lzma.open),
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError, UnicodeError)
_BLOCK_BYTES = 2**22


def unpack(data: bytes) -> bytes:
    """The file inside a compressed one. Anything else comes back as it is, a workbook after a check of its size."""
    if data.startswith(ZIP_SIGNATURE):
        return _unzip(data)
    for signature, (kind, open_stream) in _COMPRESSIONS.items():
        if re.match(signature, data):
            try:
                # Measured first, so that a small file that unpacks hugely never fills the memory.
                with open_stream(io.BytesIO(data)) as stream:
                    while stream.read(_BLOCK_BYTES):
                        check_size(stream.tell())
                    size = stream.tell()
                    stream.seek(0)
                    return stream.read(size)
            except _DAMAGE:
                raise damaged(kind) from None
    return data


def _unzip(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()))
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError("The zip file is protected by a password. Unpack it first.")
            # This also proves that the stated sizes are true.
            if archive.testzip():
                raise damaged("zip or workbook")
            names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
            if _WORKBOOK_PARTS.intersection(names):
                return data
            if len(names) != 1:
                raise InputError(f"This is not a table but a zip file that holds {quoted(names, 5)}. Unpack it first.")
            return archive.read(names[0])
    except _DAMAGE:
        raise damaged("zip or workbook") from None


def damaged(kind: str) -> InputError:
    return InputError(f"This {kind} file is cut short or damaged. Save, copy or download it again.")

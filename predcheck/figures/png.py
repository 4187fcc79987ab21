"""Pixels as a PNG file. Pillow tries every filter on every row, which for a chart takes three times as long."""

import struct
import zlib

import numpy as np


def _chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def png(rgba: bytes, width: int, dpi: float) -> bytes:
    """From rows of four bytes a pixel."""
    rows = np.frombuffer(rgba, np.uint8).reshape(-1, 4 * width)
    unfiltered, per_metre = np.pad(rows, ((0, 0), (1, 0))), round(dpi / 0.0254)
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, len(rows), 8, 6, 0, 0, 0),
        b"pHYs": struct.pack(">IIB", per_metre, per_metre, 1),
        b"IDAT": zlib.compress(unfiltered.data, 2),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*each) for each in chunks.items())

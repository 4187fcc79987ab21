"""Tables as Word's XML. Filling python-docx's cells one by one would take seconds."""

import re
from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import escape

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from predcheck.text.wording import printable

CELL, STRONG_CELL, SMALL_CELL = "Table Text", "Table Heading", "Table Remark"
_TWIPS_PER_MM = 1440 / 25.4
_MM_PER_LETTER, _CELL_PADDING = 1.5, 3.0
_KEPT_TOGETHER = 12
_INTERVAL = re.compile(r"\((\S+) to (\S+)\)$")


def _widths(rows: Sequence[Sequence[str]], room: float) -> list[float]:
    """In millimetres. Short columns get what they need, and the long ones share the rest."""
    columns = zip(*(row for row in rows if len(row) == len(rows[0])), strict=True)
    needs = [_CELL_PADDING + _MM_PER_LETTER * max(6, *map(len, column)) for column in columns]
    widths, left = list(needs), room
    for done, column in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        widths[column] = min(needs[column], left / (len(needs) - done))
        left -= widths[column]
    stretch = min(1.3, room / sum(widths))
    return [width * stretch for width in widths]


def _cell(text: str, style: str, width: float, keep: bool, properties: str = "") -> str:
    paragraph = f'<w:pStyle w:val="{style.replace(" ", "")}"/>' + ("<w:keepNext/>" if keep else "")
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{round(width * _TWIPS_PER_MM)}" w:type="dxa"/>{properties}</w:tcPr>'
        f'<w:p><w:pPr>{paragraph}</w:pPr><w:r><w:t xml:space="preserve">{escape(printable(text))}</w:t></w:r></w:p>'
        "</w:tc>"
    )


def _unbroken(text: str, width: float) -> str:
    """Where a value and its interval need two lines, the interval stays in one piece."""
    found = _INTERVAL.search(text)
    fits_alone = found and _MM_PER_LETTER * len(found[0]) < width < _MM_PER_LETTER * len(text) + _CELL_PADDING
    return _INTERVAL.sub("(\\1\u00a0to\u00a0\\2)", text) if fits_alone else text


def _border(side: str, eighths: int, colour: str) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="{colour}"/>'


def table(header: Sequence[str], rows: Sequence[Sequence[str]], room: float, remarks: bool = False) -> Any:
    """Ruled as journals do. A row of one cell is a subheading; with `remarks` the last column is small print."""
    widths = _widths([header, *rows], room)
    underline = f'<w:tcBorders>{_border("bottom", 6, "000000")}</w:tcBorders><w:vAlign w:val="bottom"/>'
    titles = "".join(_cell(text, STRONG_CELL, w, True, underline) for text, w in zip(header, widths, strict=True))
    lines = [f"<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{titles}</w:tr>"]
    styles = [*[CELL] * (len(header) - 1), SMALL_CELL if remarks else CELL]
    for number, row in enumerate(rows, 1):
        if len(row) < len(header):
            across = f'<w:gridSpan w:val="{len(header)}"/><w:shd w:val="clear" w:color="auto" w:fill="F0F0F0"/>'
            cells = _cell(row[0], STRONG_CELL, sum(widths), True, across)
        else:
            keep = number < len(rows) and (len(rows) <= _KEPT_TOGETHER or number in (1, len(rows) - 1))
            cells = "".join(
                _cell(_unbroken(text, width), style, width, keep)
                for text, style, width in zip(row, styles, widths, strict=True)
            )
        lines.append(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{cells}</w:tr>")
    borders = _border("top", 8, "000000") + _border("bottom", 8, "000000") + _border("insideH", 2, "D0D0D0")
    padding = "".join(f'<w:{side} w:w="70" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{round(width * _TWIPS_PER_MM)}"/>' for width in widths)
    return parse_xml(
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{round(sum(widths) * _TWIPS_PER_MM)}" w:type="dxa"/>'
        f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>{padding}</w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(lines)}</w:tbl>"
    )

import io
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from metrics import InputError
from predcheck.tables import ReadOptions, limits, read_table, sheet_size

LONG = "x" * 30_000


def excel(rows, text="note", stray=None, stray_sheet="Data"):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheets = {name: book.add_worksheet(name) for name in ("Data", "R&D")}
        sheets["Data"].write_column(0, 0, ["y", *range(rows)])
        sheets["Data"].write_column(0, 1, ["remark", *[text] * rows])
        sheets["Data"].write_blank("XFD1048576", None, book.add_format({"bold": True}))
        if stray:
            sheets[stray_sheet].write(stray, " ")
    return content.getvalue()


def open_document(rows, columns, stray=""):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
    filled = f'<table:table-row table:number-rows-repeated="{rows}">{cell}<text:p>{LONG}</text:p></table:table-cell>'
    empty = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="999"/>'
    )
    table = f'<table:table table:name="S">{filled}</table:table-row>{empty}</table:table-row>{stray}</table:table>'
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:body>{table}</office:body>")
    return content.getvalue()


def parquet(cells, **options):
    content = io.BytesIO()
    pq.write_table(pa.table({"y": np.arange(len(cells)), "remark.a": cells}), content, **options)
    return content.getvalue()


def repeated(rows):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [LONG])


def plain(rows):
    return pa.array([LONG] * rows)


FILES = {
    "xlsx": lambda rows: excel(rows, LONG),
    "ods rows": lambda rows: open_document(rows, 1),
    "ods cells": lambda rows: open_document(10, rows // 10),
    "Parquet categories": lambda rows: parquet(repeated(rows)),
    "Parquet text": lambda rows: parquet(plain(rows), row_group_size=40),
    "Parquet large text": lambda rows: parquet(plain(rows).cast(pa.large_string())),
    "Parquet fixed width": lambda rows: parquet(pa.array([LONG.encode()] * rows, pa.binary(len(LONG)))),
    "Parquet lists": lambda rows: parquet(pa.array([[LONG] * 10] * (rows // 10))),
    "Parquet records": lambda rows: parquet(pa.array([{"a": 1, "b": LONG}] * rows)),
    "Parquet JSON": lambda rows: parquet(plain(rows).cast(pa.json_())),
    "Parquet shared starts": lambda rows: parquet(
        plain(rows), use_dictionary=False, column_encoding={"remark.a": "DELTA_BYTE_ARRAY"}
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_repeated_text_counts_each_time(kind, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100 * len(LONG))
    monkeypatch.setattr(sheet_size, "_BLOCK_BYTES", 1000)
    if kind != "Parquet JSON":
        assert read_table(FILES[kind](90)).columns
    with pytest.raises(InputError, match="more than 1 GB"):
        read_table(FILES[kind](110))


@pytest.mark.parametrize(
    "make",
    [
        lambda: excel(40_000, LONG),
        lambda: open_document(100_000, 10),
        lambda: parquet(repeated(100_000), store_schema=False),
    ],
    ids=["xlsx", "ods", "Parquet"],
)
def test_a_small_file_with_gigabytes_of_text_is_refused(make):
    content = make()
    assert len(content) < 2_000_000
    with pytest.raises(InputError, match="more than 1 GB"):
        read_table(content)


def test_a_far_cell_is_refused_with_its_place():
    with pytest.raises(InputError, match=r"'Data' reaches to row 1,048,576 and column 26.*limit"):
        read_table(excel(10, stray="Z1048576"))


def test_a_far_cell_of_an_open_document_is_refused():
    cells = '<table:table-cell table:number-columns-repeated="25"/>'
    cells += '<table:table-cell office:value-type="float" office:value="1"/>'
    with pytest.raises(InputError, match=r"row 1,000,003 and column 26.*limit"):
        read_table(open_document(2, 2, f"<table:table-row>{cells}</table:table-row>"))


def test_a_far_cell_matters_only_on_the_sheet_that_is_read():
    content = excel(10, stray="ZZ1048576", stray_sheet="R&D")
    assert read_table(content).numbers("y").values.tolist() == list(range(10))
    with pytest.raises(InputError, match="'R&D' reaches to row 1,048,576 and column 702"):
        read_table(content, options=ReadOptions(sheet="R&D"))


def test_a_stray_cell_nearby_is_harmless():
    assert read_table(excel(10, stray="Z5000")).numbers("y").values.tolist() == list(range(10))

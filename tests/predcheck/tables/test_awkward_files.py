"""Each gives the clean result, or a message that names the cause."""

import io
import uuid
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest

from metrics import InputError
from predcheck.tables import ReadOptions, Table, read_table


def column(*cells):
    return read_table("\n".join(["id\tx", *(f"S{row}\t{cell}" for row, cell in enumerate(cells))]).encode())


def workbook(change):
    book = openpyxl.Workbook()
    for row in [["site", "y", "p"], *([f"site {row // 3}", row * row, 0.5] for row in range(6))]:
        book.active.append(row)
    change(book.active)
    book.save(content := io.BytesIO())
    return read_table(content.getvalue())


def test_genotypes_and_families_stay_apart_while_spellings_merge():
    genotypes = column("AA", "Aa", "aa", "Aa ").labels("x")
    assert [genotypes.find(name) for name in ("AA", "Aa", "aa", "Aa")] == genotypes.codes.tolist()
    assert len(genotypes.names) == 3
    families = column("1.1", "1.10", "1.2", "1.1")
    assert families.labels("x").names == ("1.1", "1.10", "1.2")
    assert families.labels("x").find("1.10") == 1
    assert families.to_frame().x.tolist() == ["1.1", "1.10", "1.2", "1.1"]
    assert column("Yes", "yes", "NO", "no", "1", "1.0", "M", "m").labels("x").names == ("1", "M", "NO", "Yes")


def test_999_is_asked_about_only_where_it_is_plainly_a_code():
    table = column(8.5, 9.1, 7.7, 999)
    with pytest.raises(InputError, match=r"`missing='x=999'`.*`keep='x=999'`"):
        table.numbers("x")
    assert np.isnan(table.numbers("x", missing=["x=999"]).values[3])
    assert table.numbers("x", keep=["x=999"]).values[3] == 999
    for days in ([20, 400, 870, 999], [20, 400, 999, 1500]):
        assert column(*days).numbers("x").values.tolist() == days


def test_a_point_among_whole_numbers_may_mark_thousands():
    with pytest.raises(InputError, match=r"'1\.234'.*decimals or thousands"):
        column(56, 301, "1.234", "2.500").numbers("x")
    assert column(56, "0.25", "1.234").numbers("x").values[2] == 1.234
    assert read_table(b"id\tx\na\t56\nb\t1.234\n", options=ReadOptions(decimal="comma")).numbers("x").values[1] == 1234


def test_stray_quotes_do_not_swallow_rows():
    with pytest.raises(InputError, match="Row 3 has a stray quotation mark"):
        read_table(b'y,p,note\n0,0.1,ok\n1,0.2,"big\n0,0.3,ok\n1,0.4,5"\n0,0.5,ok\n')
    assert len(read_table(b'y,p,note\n0,0.1,ok\n1,0.2,"big,\nred, hot, sore"\n0,0.5,ok\n')) == 3


def test_another_encoding():
    content = "y,город\n1,Москва\n0,Казань\n".encode("cp1251")
    assert "`encoding`" in read_table(content).notes[0]
    assert read_table(content, options=ReadOptions(encoding="cp1251")).labels("город").names == ("Казань", "Москва")
    for name in ("utf-8", "klingon", "hex"):
        with pytest.raises(InputError, match=f"'{name}'.*`encoding`"):
            read_table(content, options=ReadOptions(encoding=name))


def test_merged_cells_hold_for_each_of_their_rows():
    table = workbook(lambda sheet: [sheet.merge_cells(cells) for cells in ("A2:A4", "A5:A7")])
    assert table.labels("site").codes.tolist() == [0, 0, 0, 1, 1, 1]


def test_hidden_rows_are_read_with_a_note():
    table = workbook(lambda sheet: sheet.row_dimensions.group(3, 4, hidden=True))
    assert len(table) == 6
    assert "2 of 6 (rows 3, 4)" in table.notes[0]


def test_merged_cells_and_hidden_rows_in_open_document():
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    rows = (
        f"<table:table-row>{cell('site')}{cell('y')}</table:table-row>"
        f"<table:table-row>{cell('north', 'table:number-rows-spanned=`2`')}{cell(1)}</table:table-row>"
        f"<table:table-row table:visibility=`filter`><table:covered-table-cell/>{cell(2)}</table:table-row>"
    ).replace("`", '"')
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<document><table:table table:name="A">{rows}</table:table></document>')
    table = read_table(content.getvalue())
    assert table.labels("site").codes.tolist() == [0, 0]
    assert "(row 3)" in table.notes[0]


def test_a_formula_with_no_stored_value_is_not_a_missing_value():
    table = workbook(lambda sheet: sheet.cell(4, 3, "=B4/100"))
    with pytest.raises(InputError, match=r"no stored value.*row 4.*save it"):
        table.numbers("p")
    assert table.is_numeric("p")
    assert table.numbers("y").values[2] == 4


def test_parquet_with_uuids_and_a_counted_index():
    keys = [uuid.UUID(int=number) for number in (1, 2)]
    stored = pa.Table.from_pandas(pd.DataFrame({"y": [0, 1]}, pd.RangeIndex(5, 7, name="id")))
    stored = stored.append_column("key", pa.array([key.bytes for key in keys], pa.uuid()))
    pyarrow.parquet.write_table(stored, content := io.BytesIO())
    table = read_table(content.getvalue())
    assert table.identifiers("id").names == ("5", "6")
    assert table.identifiers("key").names == tuple(map(str, keys))


def test_midnight_in_a_time_zone_is_that_day():
    start = pd.to_datetime(["2016-01-05", "2016-07-05"]).tz_localize("Europe/Berlin")
    table = Table.from_frame(pd.DataFrame({"start": start, "end": ["2016-01-15", "2016-07-15"]}))
    assert table.days_between("start", "end").tolist() == [10, 10]


def test_a_mistyped_year_stops_only_an_analysis_that_uses_it(tmp_path):
    day = 86_400.0
    frame = pd.DataFrame({"start": [158_000 * day] * 2, "end": [158_010 * day, np.nan], "visit": [158_000 * day, 6e11]})
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_format=dict.fromkeys(frame, "DATE11"))
    table = read_table(tmp_path / "a.sav")
    np.testing.assert_array_equal(table.days_between("start", "end"), [10, np.nan])
    with pytest.raises(InputError, match=r"row 3, which is not a date"):
        table.days_between("start", "visit")

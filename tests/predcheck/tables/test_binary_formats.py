import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata

from metrics.errors import InputError
from predcheck.tables import ReadOptions, read_table

FRAME = pd.DataFrame({"id": ["007", "b", "c"], "y": [1.0, 2.0, np.nan], "p": [0.22, 0.1 + 0.2, 1.0]})
WRITERS = {
    "Parquet": lambda path: FRAME.to_parquet(path),
    "SPSS": lambda path: pyreadstat.write_sav(FRAME, path),
    "Stata": lambda path: FRAME.to_stata(path, write_index=False),
    "SAS transport": lambda path: pyreadstat.write_xport(FRAME, path),
    "RDS": lambda path: rdata.write_rds(path, FRAME.astype({"id": object}).set_axis(pd.RangeIndex(1, 4))),
}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("kind", WRITERS)
def test_formats_are_known_by_content(kind, tmp_path):
    WRITERS[kind](tmp_path / "data")
    table = read_table(tmp_path / "data")
    assert table.layout.format == kind
    pd.testing.assert_frame_equal(table.to_frame(), FRAME, check_exact=True)


@pytest.mark.parametrize("kind", WRITERS)
def test_truncated_files(kind, tmp_path):
    WRITERS[kind](tmp_path / "data")
    data = (tmp_path / "data").read_bytes()
    with pytest.raises(InputError, match="cut short"):
        read_table(data[:-30])


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels(write, tmp_path):
    frame = pd.DataFrame({"y": [2, 1, 9, 3]})
    write(frame, tmp_path / "data", variable_value_labels={"y": {1: "Dead", 2: "Alive", 9: "Unknown"}})
    table = read_table(tmp_path / "data")
    labels = table.labels("y", missing=("unknown",))
    assert labels.names == ("Dead", "Alive", "3")
    assert labels.find("alive") == labels.find("2") == 1
    np.testing.assert_array_equal(table.numbers("y", missing=("unknown",)).values, [2, 1, np.nan, 3])


def test_single_precision_is_read_as_displayed(tmp_path):
    pd.DataFrame({"p": np.float32([0.22])}).to_stata(tmp_path / "data", write_index=False)
    assert read_table(tmp_path / "data").numbers("p").values[0] == 0.22


def test_r_factors_and_other_objects(tmp_path):
    frame = pd.DataFrame({"grade": pd.Categorical(["high", "low"], ["low", "high"])}, index=pd.RangeIndex(1, 3))
    rdata.write_rds(tmp_path / "frame", frame)
    assert read_table(tmp_path / "frame").labels("grade").names == ("low", "high")
    rdata.write_rds(tmp_path / "vector", np.arange(3.0))
    with pytest.raises(InputError, match="data frame"):
        read_table(tmp_path / "vector")


def test_choice_of_sheet():
    data = saved(workbook(Notes=[["Read me"], ["Version", 2]], Data=[["y", "p"], [0, 0.1], [1, 0.2]], Empty=[]))
    table = read_table(data)
    assert (table.layout.detected.sheet, table.layout.sheets) == ("Data", ("Notes", "Data", "Empty"))
    assert "`sheet" in table.notes[0]
    assert read_table(data, options=ReadOptions(sheet="data")).notes == ()
    with pytest.raises(InputError, match="'Notes', 'Data'"):
        read_table(data, options=ReadOptions(sheet="Results"))
    with pytest.raises(InputError, match="empty"):
        read_table(data, options=ReadOptions(sheet="3"))
    with pytest.raises(InputError, match="cut short"):
        read_table(data[:-30])


def test_cells_of_mixed_types():
    rows = [
        ["id", "x", "flag", "start", "end"],
        [123456789012345, 1.234, True, datetime.date(2020, 1, 2), "13/01/2020"],
        ["007", "2,5", False, datetime.datetime(2020, 1, 2, 12), datetime.date(2020, 1, 3)],
        [8, "#DIV/0!", None, None, None],
    ]
    table = read_table(saved(workbook(Data=rows)))
    assert table.identifiers("id").names == ("007", "8", "123456789012345")
    assert table.labels("flag").names == ("False", "True")
    np.testing.assert_array_equal(table.numbers("x").values, [1.234, 2.5, np.nan])
    np.testing.assert_array_equal(table.days_between("start", "end", None), [11, 0.5, np.nan])


def test_a_stray_cell_in_the_far_corner_is_refused_before_loading():
    book = workbook(Data=[["y", "p"], [0, 0.1]])
    book["Data"]["ZZ1000000"] = 1
    with pytest.raises(InputError, match="limit"):
        read_table(saved(book))


def test_open_document():
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = row(text("y"), text("p")) + row(number(1), number(0.22))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="S">{rows}</table:table></office:body>')
    assert read_table(buffer.getvalue()).numbers("p").values.tolist() == [0.22]

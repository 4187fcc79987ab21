import bz2
import gzip
import io
import lzma
import pickle
import zipfile

import numpy as np
import pytest

from metrics.errors import InputError
from predcheck.tables import ReadOptions, limits, read_table


def read(text, **options):
    return read_table(text.encode(), "t.csv", ReadOptions(**options))


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("text", "columns", "lines"),
    [
        ("y,p\n0,0.25\n1,0.5\n", ["y", "p"], [2, 3]),
        ("y,p\r0,0.25\r1,0.5", ["y", "p"], [2, 3]),
        ("y,p\n0,0.25\n\n   \n,\n1,0.5\n\n\x1a", ["y", "p"], [2, 6]),
        ("sep=;\ny;p\n0;0,25\n1;0,5\n", ["y", "p"], [2, 3]),
        ("My report\ny\tp\n0\t0.25\n1\t0.5\n", ["y", "p"], [3, 4]),
        ("Results, final\n\ny,p\n0,0.25\n1,0.5\n", ["y", "p"], [4, 5]),
        ("My report\ny p\n0 0.25\n1 0.5\n", ["y", "p"], [3, 4]),
        ("Results of the second run\nid y p\na 0 0.25\nb 1 0.5\n", ["id", "y", "p"], [3, 4]),
        ("Study:,A\nPatients:,2\ny,p\n0,0.25\n1,0.5\n", ["y", "p"], [4, 5]),
        ("Study,A\nPatients,2\n\ny,p\n0,0.25\n1,0.5\n", ["y", "p"], [5, 6]),
        ("Observed,,Predicted\nid,y,p\na,0,0.25\nb,1,0.5\n", ["id", "y", "p"], [3, 4]),
        ("# made by x, version 2\n# on Monday\ny,p\n0,0.25\n1,0.5\n", ["y", "p"], [4, 5]),
        ("##source=x\n#FID\tp\nF1\t0.25\nF2\t0.5\n", ["FID", "p"], [3, 4]),
        ("# y p\n0 0.25\n1 0.5\n", ["y", "p"], [2, 3]),
        ("#,p\n1,0.25\n2,0.5\n", ["#", "p"], [2, 3]),
        ("id,p\n#1,0.25\n#2,0.5\n", ["id", "p"], [2, 3]),
        (",,,\n,y,,p\n,0,,0.25\n,1,,0.5\n", ["y", "p"], [3, 4]),
        ("y,p\n0,0.25,\n1,0.5,\n", ["y", "p"], [2, 3]),
        ('"y", "p"\n"a, b", 0.25\n"c", 0.5\n', ["y", "p"], [2, 3]),
        ('y,p\n"two\nlines",0.25\nb,0.5\n', ["y", "p"], [2, 3]),
        ('"","x"\n"1",0.25\n"2",0.5\n', ["column_1", "x"], [2, 3]),
        ('"x"\n"1" 0.25\n"2" 0.5\n', ["column_1", "x"], [2, 3]),
        ('"y" "p"\n"a 1" 0 0,25\n"b 2" 1 0,5\n', ["column_1", "y", "p"], [2, 3]),
        (",0\n0,0.25\n1,0.5\n", ["column_1", "0"], [2, 3]),
        ("trait/effect level solution\n 1 2 1 0.25\n 1 2 2 0.5\n", ["trait", "effect", "level", "solution"], [2, 3]),
        ("  Animal ID    EBV\n        a1   0.25\n        a2   0.50\n", ["Animal ID", "EBV"], [2, 3]),
        ("name      y      p\nJo Li     0   0.25\nAl            0.50\n", ["name", "y", "p"], [2, 3]),
        (" 01   3.5\t 0.25 \n 02   4.5\t 0.5 \n", ["column_1", "column_2", "column_3"], [1, 2]),
        ("NA,0.25\n1,0.5\n", ["column_1", "column_2"], [1, 2]),
        ("0.25\n0.5\n", ["column_1"], [1, 2]),
        ("Risk score\n0,25\n0,5\n", ["Risk score"], [2, 3]),
        ("```\ny,p\n0,0.25\n1,0.5\n```\n", ["y", "p"], [3, 4]),
        ("id,p\na,0.25\nb,0.5\nTotal,0.75\n", ["id", "p"], [2, 3]),
    ],
)
def test_layouts(text, columns, lines):
    table = read(text)
    assert table.columns == columns
    assert table.lines.tolist() == lines
    assert table.numbers(columns[-1]).values.tolist() == [0.25, 0.5]


def test_a_clean_file_has_no_notes_and_says_how_it_was_read():
    table = read("y;p\n0;0,25\n")
    assert table.notes == ()
    assert table.layout.detected == ReadOptions("semicolon", "comma", 1)
    assert table.layout.describe() == "text, separated by semicolons, decimal comma, header in row 1"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,p\na,1\nb,2\nTotal,3\n", "Row 4"),
        ("id,y,p\na,0\nb,1,0.5\nc,1,0.5\n", "row 2"),
        ("Patients:,2\ny,p\n0,0.2\n1,0.5\n", "row 1"),
        ("y\na 1\nb 2\n", "row names"),
    ],
)
def test_rows_that_are_not_taken_as_they_stand_get_a_note(text, words):
    assert words in " ".join(read(text).notes)


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("observed,predicted\ncat,dog\ndog,dog\n", ["observed", "predicted"], 2),
        ("yes\nno\nyes\n", ["column_1"], 3),
        ("outcome\nno event\nevent\nno event\nno event\n", ["outcome"], 4),
        ("p\n0.1\n\n0.3\n", ["p"], 3),
        ("y,p\nNA,NA\n1,0.5\n", ["y", "p"], 2),
        ("id,p\na,pending\nb,0.5\nc,0.1\n", ["id", "p"], 3),
        ("y,p\n0,pending\n1,0.5\n1,0.1\n", ["y", "p"], 3),
        ("y,p,q,r\n0,,,\n1,0.5,0.1,0.2\n1,0.5,0.1,0.2\n", ["y", "p", "q", "r"], 3),
        ("y,0,1\n" + "a,0.2,0.8\nb,0.6,0.4\n" * 6, ["y", "0", "1"], 12),
        ("y,0,1\n" + "0,0.2,0.8\n1,0.6,0.4\n" * 6, ["y", "0", "1"], 12),
        ("0,pending\n1,0.5\n1,0.1\n0,0.3\n", ["column_1", "column_2"], 4),
    ],
)
def test_no_row_is_mistaken_for_a_header_or_title(text, columns, rows):
    table = read(text)
    assert (table.columns, len(table)) == (columns, rows)


def test_options_override_detection():
    assert read("1,2\n3,4.5\n", header_row=1).columns == ["1", "2"]
    assert len(read("y,p\n3,4.5\n", header_row=0)) == 2
    assert read("a;b,c\nx;y,1\n", separator="comma").columns == ["a;b", "c"]
    assert read("a,b\nc,d\n1,2\n", header_row=2).columns == ["c", "d"]


def test_one_column_of_decimal_commas_or_two_of_integers():
    with pytest.raises(InputError, match="`decimal") as refusal:
        read("0,25\n1,5\n")
    assert [each.option for each in refusal.value.message.named] == ["decimal"]
    assert read("0,25\n1,5\n", decimal="comma").numbers("column_1").values.tolist() == [0.25, 1.5]
    assert len(read("0,25\n1,5\n", decimal="point").columns) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Größe", "µg/L", "É", "R² – “x”", "€"])
def test_encodings(encoding, name):
    assert read_table(f"{name};p\n#N/A;0,5\n*;1,5\n".encode(encoding)).columns == [name, "p"]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped(table=data)])
def test_compressed_files(pack, monkeypatch):
    data = pack(b"y,p\n" + b"0,0.5\n" * 1000)
    assert len(read_table(data)) == 1000
    with pytest.raises(InputError, match="cut short"):
        read_table(data[:-12])
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    with pytest.raises(InputError, match="once unpacked"):
        read_table(data)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"y,p\n", "no rows"),
        (b"y,p,q\n0,0.1,0.2\n1,0.3,0.4\n1,0.", "Row 4 .* cut short"),
        (b"y,p\n0,0.1\n1,0,3\n1,0.2\n0,0.4\n", "Row 3 has 3 cells"),
        (b"id,p\na,0,1\nb,0,3\n", "2 names"),
        (b'y,p\n0,0.1\n"1,0.2\n0,0.3\n', "Row 3 .* quotation mark"),
        (b'y,p\n0,0.1\n1,"0.2', "Row 3 .* quotation mark"),
        (b"y p q\n0 1 2\n10 11\n0 1 2\n1 1 2\n", "Row 3 has 2 cells"),
        (b'{"y": [0, 1]}', "not a table"),
        (b"<!DOCTYPE html><table>", "not a table"),
        (b"%PDF-1.7\n", "not a table"),
        (pickle.dumps({"y": [0, 1]}), "not a table"),
        (np.random.default_rng(0).bytes(3000), "not a table"),
        (zipped(a="1", b="2"), "zip file that holds"),
        (gzip.compress(b"RDX3\nX\n"), "saveRDS"),
        (b",".join([b"c"] * 5001) + b"\n" + b",".join([b"1"] * 5001), "5,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, words):
    with pytest.raises(InputError, match=words):
        read_table(data, "t.csv")


def test_row_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert len(read("p\n" + "1\n" * 3)) == 3
    with pytest.raises(InputError, match="more than 3 rows"):
        read("p\n" + "1\n" * 4)


def test_paths(tmp_path):
    (tmp_path / "scores.xlsx").write_text("y,p\n0,0.5\n")
    assert read_table(tmp_path / "scores.xlsx").name == "scores.xlsx"
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="could not be opened"):
        read_table(tmp_path)


def test_a_second_file_names_its_own_options():
    with pytest.raises(InputError, match="`join_header_row"):
        read_table(b"y,p\n0,0.5\n", options=ReadOptions(header_row=9), second_file=True)


@pytest.mark.parametrize("separator", [";", "   "])
def test_a_file_of_many_blocks(separator):
    values = np.random.default_rng(0).normal(size=250_000)
    rows = [f"{'ab'[i > 200_000]}{separator}{value}".replace(".", ",") for i, value in enumerate(values.tolist())]
    rows[-2], values[-2] = f"a{separator}NA", np.nan
    table = read(f"g{separator}x\n" + "\n".join(rows))
    np.testing.assert_array_equal(table.numbers("x").values, values)
    assert np.bincount(table.labels("g").codes).tolist() == [200_002, 49_998]

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from metrics.errors import InputError
from predcheck.tables import ReadOptions, Table, filter_rows, read_table
from predcheck.tables.cells import factorise
from predcheck.text.messages import Named

NAN = np.nan


def column(*cells, separator="\t", **options):
    rows = "".join(f'r{i}{separator}"{cell}"\n' for i, cell in enumerate(cells))
    return read_table(f"id{separator}x\n{rows}".encode(), "t.csv", ReadOptions(header_row=1, **options))


def dates(*pairs):
    return read_table(("a;b\n" + "".join(f"{start};{end}\n" for start, end in pairs)).encode())


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0.22", "0.30000000000000004", "1e-320"], [0.22, 0.1 + 0.2, 1e-320]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234", "0,22"], [1234.5, 1234, 0.22]),
        (["1\xa0234,5", "1\u202f000"], [1234.5, 1000]),
        (["1'234.5", " +.5 ", "−2", "１２", "0.5D-01"], [1234.5, 0.5, -2, 12, 0.05]),
        (["1", "", "NA", "nan", ".", "*", "#N/A", "#DIV/0!", " n/a "], [1] + [NAN] * 8),
        (["1,5", ".", "NA"], [1.5, NAN, NAN]),
        (["29.805", "30.788"], [29.805, 30.788]),
    ],
)
def test_number_spellings(cells, values):
    table = column(*cells)
    assert table.is_numeric("x")
    np.testing.assert_array_equal(table.numbers("x").values, values)


def test_percentages():
    numbers = column("35.5%", "10 %", "0").numbers("x")
    assert (numbers.values.tolist(), numbers.percent) == ([35.5, 10, 0], True)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["0.1", "0.8", "pending"], "'x' has 'pending' in row 4"),
        (["0.1", "None"], "'None' in row 3"),
        (["0.1", "<0.01"], "'<0.01' in row 3"),
        (["1", "-Inf"], "row 3, and an infinite"),
        (["1", "1e999"], "infinite"),
        (["0.1", "0,2", "0.3"], "'0,2' in row 3"),
        (["0.125", "1,234", "0.3"], "'1,234' in row 3"),
        (["10%", "0.2"], "'0.2' in row 3"),
    ],
)
def test_number_refusals(cells, words):
    with pytest.raises(InputError, match=words):
        column(*cells).numbers("x")


@pytest.mark.parametrize(("cell", "separator", "other"), [("1,234", ",", "point"), ("1.234", ";", "comma")])
def test_a_mark_that_could_be_either_is_asked_about(cell, separator, other):
    with pytest.raises(InputError, match="`decimal") as refusal:
        column(cell, "5", separator=separator).numbers("x")
    assert [each.option for each in refusal.value.message.named] == ["decimal"]
    assert column(cell, "5", separator=separator, decimal=other).numbers("x").values[0] == 1234


def test_other_columns_settle_the_decimal_mark_and_a_stated_one_is_held_to():
    assert read_table(b"a;b\n0.5;1.234\n").numbers("b").values[0] == 1.234
    with pytest.raises(InputError, match="decimal='point'"):
        column("0.5", decimal="comma").numbers("x")


@pytest.mark.parametrize("code", ["-9", "-99", "-999", "-9999"])
def test_far_out_codes_must_be_declared(code):
    table = column("12", f"{code}.00", "3000")
    with pytest.raises(InputError, match=r"row 3.*`missing.*`keep") as refusal:
        table.numbers("x")
    assert Named("missing", f"x={code}") in refusal.value.message.named
    assert np.isnan(table.numbers("x", missing=(code,)).values[1])
    assert table.numbers("x", keep=(code,)).values[1] == int(code)


def test_a_code_among_its_neighbours_is_a_value():
    assert column("-9", "-7", "0", "4", "11").numbers("x").values[0] == -9


def test_declared_missing_words():
    table = column("1,5", "Pending", "-99.0")
    assert not table.is_numeric("x")
    np.testing.assert_array_equal(table.numbers("x", missing=("pending", "-99.0")).values, [1.5, NAN, NAN])


def test_labels_ignore_case_and_spaces():
    labels = column("Yes", " no", "YES. ", "NA", "None", "?").labels("x", missing=("?",))
    assert labels.names == ("no", "None", "Yes")
    assert labels.codes.tolist() == [2, 0, 2, -1, 1, -1]
    assert (labels.find(" yes"), labels.find("maybe"), labels.find("?")) == (2, None, None)


def test_label_order_and_numeric_labels():
    labels = column("10", "1.0", "1", "-2", "fold10", "fold2", "-9.0").labels("x", missing=("-9",))
    assert labels.names == ("-2", "1", "10", "fold2", "fold10")
    assert labels.find("1.00") == 1
    assert column("0.000", "1.000").labels("x").names == ("0", "1")
    assert column("0,5", "1,0").labels("x").find("0.5") == 0
    assert column("NA", "").labels("x").names == ()


def test_identifiers_stay_text():
    cells = ["006858", "6858", "1E5", "100000", "12345678901234567890", "12345678901234567891"]
    ids = column(*cells).identifiers("x")
    assert [ids.names[code] for code in ids.codes] == cells
    assert ids.find("6858") == ids.codes[1]


@pytest.mark.parametrize(
    "spelling",
    [
        "2020-01-31",
        "2020/1/31",
        "20200131",
        "31/01/2020",
        "1/31/20",
        "31.01.2020",
        "31 Jan 2020",
        "31JAN2020",
        "31-ene-20",
        "January 31, 2020",
        "2020-01-31T01:00:00+01:00",
        "1/31/2020 12:00 AM",
    ],
)
def test_date_spellings(spelling):
    table = dates((spelling, "2020-03-01"), ("NA", "2020-03-01"))
    assert table.is_date("a")
    np.testing.assert_array_equal(table.days_between("a", "b", None), [30, NAN])


def test_day_and_month_order():
    table = dates(("01/02/2020", "01/03/2020"))
    with pytest.raises(InputError, match="`date_order") as refusal:
        table.days_between("a", "b", None)
    assert [each.option for each in refusal.value.message.named] == ["date_order"]
    assert (table.days_between("a", "b", "dmy")[0], table.days_between("a", "b", "mdy")[0]) == (29, 1)
    assert dates(("01/02/2020", "13/02/2020")).days_between("a", "b", None)[0] == 12
    assert dates(("43831", "43861")).days_between("a", "b", None)[0] == 30


@pytest.mark.parametrize(
    ("pair", "order", "words"),
    [
        (("13/01/2020", "01/14/2020"), None, "both ways"),
        (("13/01/2020", "14/01/2020"), "mdy", "'13/01/2020' in rows 2, 3"),
        (("2020-02-30", "2020-03-01"), None, "not a date"),
        (("2010", "2015"), None, "not a date"),
    ],
)
def test_date_refusals(pair, order, words):
    with pytest.raises(InputError, match=words):
        dates(pair, pair).days_between("a", "b", order)


def test_column_names():
    table = read_table(b"#FID,s100b,p,p,Y,y\na,1,2,3,4,5\n")
    assert [table.resolve(name) for name in ("#fid", " S100B ", "Y")] == ["FID", "s100b", "Y"]
    assert table.numbers("p (column 4)").values[0] == 3
    with pytest.raises(InputError, match=r"'p \(column 3\)' and 'p \(column 4\)'"):
        table.numbers("p")
    with pytest.raises(InputError, match="Did you mean 's100b'"):
        table.resolve("s100")


def test_filters_keep_row_numbers():
    table = read_table(b"trait,fold,x\nmilk,1,5\nfat,1,6\nMilk,2,7\negg,2,8\n")
    assert filter_rows(table, ("trait=milk", "fold=2.0")).lines.tolist() == [4]
    assert filter_rows(table, ("trait=fat", "trait=egg")).name_rows([0, 1]) == "rows 3, 5"
    with pytest.raises(InputError, match="'egg', 'fat' and 'milk'"):
        filter_rows(table, ["trait=wool"])
    with pytest.raises(InputError, match="`where"):
        filter_rows(table, ("milk",))


def test_digest_follows_content():
    table = read_table(b"a,b\nx,1\nyz,2\n")
    assert table.digest() == read_table(b"a\tb\r\nx\t1\r\n\r\nyz\t2").digest()
    assert table.digest() != read_table(b"a,b\nxy,1\nz,2\n").digest()
    assert table.digest() != table.take([1, 0]).digest()


def test_to_frame_loses_nothing():
    table = read_table(b"id;n;x;word\n007;1;0,5;NA\n010;2;;None\n").with_columns({"new": np.array([0.1, 0.2])})
    expected = {"id": ["007", "010"], "n": [1, 2], "x": [0.5, NAN], "word": [None, "None"], "new": [0.1, 0.2]}
    pd.testing.assert_frame_equal(table.to_frame(), pd.DataFrame(expected))
    assert table.preview(1).index.tolist() == [2]


def test_frames_of_any_types():
    frame = pd.DataFrame(
        {
            "flag": pd.array([True, None, False], "boolean"),
            "grade": pd.Categorical(["high", None, "low"], ["low", "mid", "high"]),
            "bin": pd.cut([1, 5, 20], [0, 2, 10, 30]),
            "count": pd.array([1, None, 3], "Int64"),
            "single": np.array([0.22, NAN, 1], "float32"),
            "mixed": [1, "2.5", None],
            "start": pd.to_datetime(["2020-01-01", None, "2020-01-03"]),
            "end": pd.to_datetime(["2020-01-02 12:00"] * 3, utc=True),
            "month": pd.period_range("2020-01", periods=3, freq="M"),
            "lists": [[1], [2], []],
            7: [2**62, 2**62 + 1, 0],
        },
        index=pd.Index(["a", "b", "c"], name="id"),
    )
    before = frame.copy()
    table = Table.from_frame(frame)
    pd.testing.assert_frame_equal(frame, before)
    assert table.lines.tolist() == [2, 3, 4]
    assert table.identifiers("id").names == ("a", "b", "c")
    assert table.labels("flag").find("true") == table.labels("flag").find("1") == 1
    assert table.labels("grade").names == ("low", "high")
    assert table.labels("bin").names == ("(0, 2]", "(2, 10]", "(10, 30]")
    assert table.labels("month").names[0] == "2020-01"
    assert len(table.identifiers("7").names) == 3
    expected = {"flag": [1, NAN, 0], "count": [1, NAN, 3], "single": [0.22, NAN, 1], "mixed": [1, 2.5, NAN]}
    for name, values in expected.items():
        np.testing.assert_array_equal(table.numbers(name).values, values)
    np.testing.assert_array_equal(table.days_between("start", "end", None), [1.5, NAN, -0.5])
    assert table.to_frame().shape == (3, 12)


def test_a_table_does_not_follow_later_changes():
    frame = pd.DataFrame([[1.0, 2.0, 3.0]], columns=["p", "p", "y"])
    table = Table.from_frame(frame)
    frame.iloc[0, 2] = 9.0
    table.numbers("y").values[0] = 9.0
    assert table.columns == ["p (column 1)", "p (column 2)", "y"]
    assert table.numbers("y").values[0] == 3


@pytest.mark.parametrize("last", ["a", "late"])
def test_a_label_that_first_appears_in_a_later_block(last):
    codes, distinct = factorise(pa.chunked_array([["b", None, "a"] * 400, [last, None]]))
    assert [None if code < 0 else distinct[code].as_py() for code in codes] == ["b", None, "a"] * 400 + [last, None]

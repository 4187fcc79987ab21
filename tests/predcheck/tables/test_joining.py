import numpy as np
import pandas as pd
import pytest

from metrics.errors import InputError
from predcheck.tables import Table, joining, propose_join_columns, read_table

STACKED = "trait/effect level solution\n1 1 1 30.5\n1 2 1 {}\n1 2 2 {}\n"


def tables(first, second):
    return read_table(first.encode(), "first.csv"), read_table(second.encode(), "second.csv")


def join_tables(first, second, on, where=()):
    return joining.join_tables([first, second], [on] if on else [], where)


def test_account_of_matched_unmatched_and_repeated_ids():
    pair = tables("id,p\n007,0.1\nb,0.2\nc,0.3\n,0.4\n", "Animal,y\nB,2\n7,1\nz,9\nb,3\n")
    joined = join_tables(*pair, "id=animal")
    assert joined.table.numbers("p").values.tolist() == [0.1, 0.2, 0.2]
    assert joined.table.numbers("y").values.tolist() == [1, 2, 3]
    assert joined.account().values.tolist() == [
        ["007", "matched, ignoring leading zeros", 1, 1],
        ["b", "matched, repeated in the second file", 1, 2],
        ["c", "only in the first file", 1, 0],
        ["z", "only in the second file", 0, 1],
    ]
    notes = " ".join(joined.table.notes)
    assert all(words in notes for words in ("leading zeros", "'c'", "'z'", "more than once", "no ID (row 5)"))

    candidates = joined.candidates
    np.testing.assert_array_equal(candidates.numbers("y").values, [1, 2, 3, np.nan, np.nan, 9])
    assert candidates.identifiers("id").names == ("007", "b", "c", "z")
    assert candidates.name_rows([3, 5]) == "row 4 of first.csv; row 4 of second.csv"


def test_leading_zeros_are_not_ignored_where_they_tell_ids_apart():
    joined = join_tables(*tables("id,p\n07,1\n007,2\n8,3\n", "id,y\n7,1\n8,2\n"), "id")
    assert joined.table.numbers("p").values.tolist() == [3]
    assert "'07' and '007'" in joined.table.notes[1]


def test_stacked_files_join_after_filtering():
    pair = tables(STACKED.format(0.1, 0.2), STACKED.format(0.3, 0.4))
    with pytest.raises(InputError, match=r"repeated in both files.*'1'.*`where"):
        join_tables(*pair, "level")
    for on in ("level", None):
        assert join_tables(*pair, on, ("effect=2",)).table.numbers("solution_2").values.tolist() == [0.3, 0.4]


def test_row_by_row():
    joined = join_tables(*tables("g,p\na,0.1\nb,0.2\n", "p\n5\n6\n"), None, ("g=b",))
    assert joined.table.numbers("p_2").values.tolist() == [6]
    assert len(joined.account()) == len(joined.candidates) == 1
    with pytest.raises(InputError, match=r"2 rows.*1 row.*`on"):
        join_tables(*tables("1\n2\n", "1\n"), None)


def test_messages_name_the_file_that_a_column_came_from():
    table = join_tables(*tables("id,p\na,1\nb,2\n", "id;y;w\nb;late;1.234\na;1;5\n"), "id").table
    with pytest.raises(InputError, match=r"'late' in row 2 of second\.csv"):
        table.numbers("y")
    with pytest.raises(InputError, match="`join_decimal"):
        table.numbers("w")


def test_no_match_shows_the_ids():
    with pytest.raises(InputError, match=r"'a'.*'b'.*`on"):
        join_tables(*tables("id,p\na,1\n", "id,y\nb,1\n"), "id")


def test_proposed_columns():
    pair = tables("FID,IID,y\nf,01,0\nf,02,1\ng,03,0\ng,04,1\n", "FID,cow,y\nf,1,0\nf,2,1\ng,3,0\ng,4,1\n")
    assert propose_join_columns(*pair) == ("IID=cow",)
    assert propose_join_columns(*tables("p\n0.1\n0.2\n", "p\n0.1\n0.2\n")) == ()


def test_agrees_with_pandas():
    generator = np.random.default_rng(3)
    once = pd.DataFrame({"id": generator.permutation(60)[:40], "p": generator.random(40)})
    often = pd.DataFrame({"id": generator.integers(0, 60, 90), "y": generator.random(90)})
    for first, second in ((once, often), (often, once)):
        ours = join_tables(Table.from_frame(first), Table.from_frame(second), "id").table.to_frame()
        theirs = first.merge(second, on="id")
        assert sorted(zip(ours.p, ours.y, strict=True)) == sorted(zip(theirs.p, theirs.y, strict=True))

import numpy as np
import pandas as pd
import pytest

import predcheck
from metrics import InputError
from predcheck.tables import Codes, filter_rows, read_table

ROWS = read_table(
    b"age,site,seen,bmi>30,band\n40,a,2020-01-05,yes,<5\n65,b,2021-03-01,no,>=5\n70,,2022-01-01,no,<5\nNA,c,,yes,<5\n"
)


@pytest.mark.parametrize(
    ("where", "lines"),
    [
        (["age>=65"], [3, 4]),
        (["age > 65"], [4]),
        (["age<65"], [2]),
        (["age<=65", "age>40"], [3]),
        (["site!=a"], [3, 5]),
        (["site!=a", "site!=b"], [5]),
        (["seen>=2021-03-01"], [3, 4]),
        (["bmi>30=yes"], [2, 5]),
        (["band=>=5"], [3]),
    ],
)
def test_comparisons(where, lines):
    assert filter_rows(ROWS, where).lines.tolist() == lines


def test_a_missing_code_passes_no_comparison():
    assert filter_rows(ROWS, ["age>50"], Codes(missing=("age=70",))).lines.tolist() == [3]


@pytest.mark.parametrize(("text", "cause"), [("age>old", "needs a number"), ("age>99", "No row"), ("age", "takes a")])
def test_refused_filters(text, cause):
    with pytest.raises(InputError, match=cause):
        filter_rows(ROWS, [text])


@pytest.fixture
def animals():
    random = np.random.default_rng(2)
    names = [f"COW{number:03}" for number in range(40)]
    return pd.DataFrame({"animal": names, "y": random.normal(size=40), "p": random.normal(size=40)})


@pytest.mark.parametrize("header", ["", "animal\n", "ID\n"])
def test_only_the_listed_ids_are_kept_and_none_gets_into_a_report(animals, tmp_path, header):
    (listed := tmp_path / "ids.txt").write_text(header + "\n".join([*animals.animal[:12], "COW777"]))
    evaluation = predcheck.evaluate(animals, only=listed, outcome="y", prediction="p", resamples=0)
    assert evaluation.analysis.study.table.lines.tolist() == list(range(2, 14))
    assert "1 ID in ids.txt had no row: 'COW777'." in evaluation.notes
    evaluation.report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "COW" not in report
    assert "--only ids.txt" in report


def test_a_list_of_ids_also_narrows_the_candidates(animals):
    files = {"data": animals[["animal", "p"]], "join": animals[["animal", "y"]][:20], "on": "animal"}
    evaluation = predcheck.evaluate(**files, only=animals.animal[10:25], outcome="y", prediction="p")
    assert evaluation.rows_used == 10
    assert evaluation.analysis.study.loaded.candidates.to_frame().animal.tolist() == animals.animal[10:25].tolist()


def test_a_missing_code_for_one_column_spares_the_others(animals):
    animals.loc[0, "y"] = animals.loc[1, "p"] = 2
    options = {"outcome": "y", "prediction": "p"}
    assert [predcheck.evaluate(animals, missing=code, **options).rows_used for code in ("Y=2", "2")] == [39, 38]
    with pytest.raises(InputError, match="no column 'z'"):
        predcheck.evaluate(animals, missing="z=2", **options)

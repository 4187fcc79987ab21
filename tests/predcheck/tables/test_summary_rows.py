import numpy as np
import pandas as pd
import pytest

import predcheck
from predcheck.tables import read_table

STATISTICS = {"Среднее": "mean", "Écart type": "std", "合計": "sum", "Kleinster": "min", "Größter": "max"}


def plots(seed=0, rows=40, ids="S{}"):
    random = np.random.default_rng(seed)
    values = random.normal(9, 1.5, (rows, 2)).round(3)
    return pd.DataFrame({"line": [ids.format(row) for row in range(rows)], "obs": values[:, 0], "pred": values[:, 1]})


def summary(frame, *labels):
    rows = frame[["obs", "pred"]].agg([STATISTICS[label] for label in labels]).round(2)
    return rows.assign(line=labels)[list(frame)]


def read(*parts, after="", **how):
    return read_table((pd.concat(parts).to_csv(index=False, **how) + after).encode())


@pytest.mark.parametrize("rows", [12, 300, 6000])
@pytest.mark.parametrize("ids", ["S{}", "{}"])
@pytest.mark.parametrize("labels", [["合計"], ["Среднее", "Écart type"], list(STATISTICS)[::-1]])
def test_summaries_below_the_table_are_left_out_in_any_language(rows, ids, labels):
    frame = plots(rows, rows, ids)
    table = read(frame, summary(frame, *labels), sep=";", decimal=",")
    assert table.numbers("obs").values.tolist() == frame.obs.tolist()
    assert labels[0] in table.notes[0]


@pytest.mark.parametrize("rows", [40, 6000])
def test_a_total_needs_no_label(rows):
    frame = plots(rows=rows)
    assert len(read(frame[["obs", "pred"]], summary(frame, "合計")[["obs", "pred"]])) == rows
    assert len(read(frame, summary(frame, "合計").assign(line=""), after="\nExported today\n")) == rows


def test_summaries_among_names_above_the_table_and_between_groups():
    frame = plots()
    named = frame.assign(line=["".join(chr(97 + int(digit)) for digit in f"{row:03}") for row in range(40)])
    assert len(read(named, summary(named, "Среднее", "Écart type"))) == 40
    assert len(read(summary(frame, "Среднее", "Écart type"), frame)) == 40
    for whole in (frame, named):
        groups = [part for own in (whole[:20], whole[20:]) for part in (own, summary(own, "合計"))]
        assert read(*groups, summary(whole, "合計")).numbers("obs").values.tolist() == frame.obs.tolist()


def test_a_data_frame_is_read_like_its_file():
    frame = plots()
    assert (
        predcheck.evaluate(pd.concat([frame, summary(frame, "合計")]), outcome="obs", prediction="pred").rows_used == 40
    )


def test_individuals_are_not_taken_for_summaries():
    for seed in range(150):
        random = np.random.default_rng(seed)
        rows = random.integers(4, 80)
        frame = plots(seed, rows).round(seed % 3).assign(y=random.integers(0, 2, rows))
        frame = frame.mask(random.random(frame.shape) < 0.1 * (seed % 2))
        frame = frame[random.permutation(frame.columns)[: 2 + seed % 3]].dropna(how="all")
        assert len(read(frame)) == len(frame), seed


@pytest.mark.parametrize("decimals", [0, 1])
def test_sorted_and_like_rows_are_individuals(decimals):
    random = np.random.default_rng(decimals)
    for _ in range(20):
        ratings = pd.DataFrame((random.random((90, 1)) + random.normal(0, 0.1, (90, 6))).clip(0, 1)).add_prefix("rater")
        assert len(read(ratings.round(decimals).sort_values("rater0"))) == 90


def test_a_value_filled_in_with_the_mean_is_an_individual():
    frame = plots()
    frame.loc[39, "obs"] = frame.obs[:39].mean()
    assert len(read(frame)) == 40


@pytest.mark.parametrize("units", [",t/ha,t/ha", "name,(kg),(kg)", "-,cm,%"])
def test_a_row_of_units_is_skipped(units):
    header, rows = plots().to_csv(index=False).split("\n", 1)
    table = read_table(f"{header}\n{units}\n{rows}".encode())
    assert table.numbers("obs").values.tolist() == plots().obs.tolist()
    assert "units" in table.notes[0]

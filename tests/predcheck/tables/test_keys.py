"""Which columns join files, and the joins that are refused."""

import numpy as np
import pandas as pd
import pytest

import predcheck
from metrics import InputError
from predcheck.tables import Table, join_tables, propose_join_columns, read_table

SOLUTIONS = "trait/effect level solution\n" + "".join(f"1 2 {level} 0.{level}1\n" for level in range(1, 21))


def table(frame, name="file"):
    return read_table(frame.to_csv(index=False).encode(), name)


@pytest.fixture
def herd():
    random = np.random.default_rng(5)
    animals = random.choice(90_000, 40, replace=False) + 10_000
    return pd.DataFrame({"animal": animals, "p": random.normal(size=40), "y": random.normal(size=40)})


@pytest.fixture
def trial():
    random = np.random.default_rng(6)
    rows = pd.DataFrame([(f"L{line}", env) for line in range(15) for env in "ABC"], columns=["line", "env"])
    return rows.assign(p=random.normal(size=45), y=random.normal(size=45))


def apart(frame, *key):
    return frame[[*key, "p"]], frame[[*key, "y"]].sample(frac=1, random_state=1)


@pytest.mark.parametrize("counter", ["", "No.", "id", "Obs"])
@pytest.mark.parametrize("name", ["animal", "Tier"])
def test_a_real_id_goes_before_row_numbers(herd, counter, name):
    frames = apart(herd.rename(columns={"animal": name}), name)
    files = [table(each.assign(**{counter: range(1, 41)})[[counter, *each]], str(n)) for n, each in enumerate(frames)]
    assert propose_join_columns(*files) == (name,)
    for on in ([], [counter or "column_1"]):
        with pytest.raises(InputError, match=f"IDs disagree.*`on='{name}'`"):
            join_tables(files, on)
    joined = join_tables(files, [name]).table
    assert joined.numbers("y").values.tolist() == herd.y.tolist()
    assert f"on '{name}'" in joined.notes[0]


def test_row_by_row_needs_the_same_ids_in_the_same_order(herd):
    first, second = table(herd[["animal", "p"]]), herd[["animal", "y"]]
    assert len(join_tables([first, table(second)]).table) == 40
    with pytest.raises(InputError, match="IDs disagree"):
        join_tables([first, table(second.assign(animal=second.animal + 10**6))])


def test_individuals_numbered_from_one_are_ids(herd):
    herd = herd.assign(animal=range(1, 41))
    assert propose_join_columns(*map(table, apart(herd, "animal"))) == ("animal",)
    assert propose_join_columns(table(herd[["animal", "p"]]), table(herd[["animal", "y"]][:30])) == ("animal",)


def test_numbers_that_overlap_by_chance_are_no_key(herd):
    first, second = herd[["p"]].assign(age=range(20, 60)), herd[["y"]].assign(days=range(60, 20, -1))
    assert propose_join_columns(table(first), table(second)) == ()


def test_renumbered_levels_are_not_joined_to_real_ids(herd):
    solutions, phenotypes = read_table(SOLUTIONS.encode()), herd[:20].assign(animal=range(1, 21))
    assert propose_join_columns(solutions, table(phenotypes)) == ()
    for on in ([], ["level=animal"]):
        with pytest.raises(InputError, match="RENUMF90"):
            join_tables([solutions, table(phenotypes)], on)
    assert propose_join_columns(solutions, solutions) == ("level",)
    assert len(join_tables([solutions, table(phenotypes.rename(columns={"animal": "level"}))], ["level"]).table) == 20


def test_a_key_of_two_columns_is_proposed_and_agrees_with_pandas(trial):
    first, second = apart(trial, "line", "env")
    files = [table(first[3:]), table(second[5:])]
    assert propose_join_columns(*files) == ("line", "env")
    with pytest.raises(InputError, match="`on='line'` and `on='env'`"):
        join_tables(files, ["line"])
    joined = join_tables(files, ["line", "env"])
    for ours, how in ((joined.table, "inner"), (joined.candidates, "outer")):
        theirs = first[3:].merge(second[5:], how=how).sort_values(["line", "env"], ignore_index=True)
        pd.testing.assert_frame_equal(
            ours.to_frame()[list(theirs)].sort_values(["line", "env"], ignore_index=True), theirs
        )


@pytest.mark.parametrize("order", [1, -1])
def test_a_line_recurs_across_environments_but_an_animal_number_not_across_herds(trial, order):
    def study(frame, key):
        first, second = apart(frame, *key)
        return predcheck.evaluate(first, join=second, on=key[::order], outcome="y", prediction="p").analysis.study

    assert study(trial, ["line", "env"]).cluster_column == "line"
    nested = study(trial.rename(columns={"line": "animal", "env": "herd"}), ["herd", "animal"])
    assert nested.cluster_column is None
    assert len(nested.table.identifiers(nested.id_column).names) == 45


def test_three_files_with_their_own_names_for_the_id(herd):
    outcomes, old = herd[["animal", "y"]][:30], herd[["animal", "p"]][::-1].rename(columns={"animal": "ID"})
    new = herd[["animal"]].assign(p=herd.p + 1).rename(columns={"animal": "tag"})[2:]
    files = [Table.from_frame(each) for each in (outcomes, old, new)]
    on = propose_join_columns(*files)
    assert on == ("animal=ID", "animal=tag")
    joined = join_tables(files, on)
    np.testing.assert_array_equal(joined.table.numbers("p_3").values, herd.p[2:30] + 1)
    candidates = joined.candidates.to_frame().set_index("animal")
    assert candidates.index[:28].tolist() == herd.animal[2:30].tolist()
    np.testing.assert_array_equal(candidates.loc[herd.animal[30:], "p_3"], herd.p[30:] + 1)
    assert len(candidates) == 40
    evaluation = predcheck.evaluate(outcomes, join=[old, new], on=on, outcome="y", prediction=["p", "p_3"])
    assert evaluation.rows_used == 28
    with pytest.raises(InputError, match="none of the ID columns"):
        join_tables(files, on[:1])


def test_each_id_has_one_spelling():
    files = [read_table(b"id,y\n7,1\n8.0,2\nab,3\n"), read_table(b"id,p\n007,1\n008,2\nAB,3\n009,4\n")]
    joined = join_tables(files, ["id"])
    frame = joined.candidates.to_frame()
    assert frame.id.tolist() == frame.id_2.tolist() == joined.account().id.tolist() == ["007", "008", "ab", "009"]

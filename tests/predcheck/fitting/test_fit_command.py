import json
import shlex
import subprocess
import sys

import pytest

from predcheck.cli import main


@pytest.fixture
def path(people, tmp_path):
    people.rename(columns={"b": "b, raw"}).assign(remark="=1+1").to_csv(
        tmp_path / "in.csv", index=False, sep=";", decimal=","
    )
    return tmp_path / "in.csv"


def command(path, *words):
    return main(["fit", str(path), "--outcome", "y", "--resamples", "0", *map(str, words)])


def test_it_prints_training_against_test_and_writes_nothing_unasked(path, capsys):
    assert command(path, "--predictors", "a", "--predictors", 'full=a, "b, raw",site', "--coefficients") == 0
    printed = capsys.readouterr().out
    for expected in ("model_1: test (n = 48)", "full: train (n = 192, 5 ", "share their rows", "site = west"):
        assert expected in printed
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("rows", [[], ["--count", "family", "--weight", "years", "--by", "site"]])
def test_the_suggested_command_gives_the_same_results_from_the_written_file(path, rows, capsys):
    output, options = path.with_name("out file.csv"), ["--predictors", "a,site", "--decimal", "comma", *rows]
    command(path, *options, "--output", output)
    suggested = shlex.split(capsys.readouterr().out.strip().rpartition(": predcheck ")[2])
    assert "'=1+1" in output.read_text()
    main([*suggested, "--format", "json"])
    evaluated = json.loads(capsys.readouterr().out)
    command(path, *options, "--format", "json")
    assert json.loads(capsys.readouterr().out)["results"] == evaluated["results"]


@pytest.mark.parametrize("name", ["in.csv", "out.xlsx", "nowhere/out.csv"])
def test_a_bad_output_is_refused_and_the_input_kept(path, name, capsys):
    before = path.read_bytes()
    assert command(path, "--predictors", "a", "--output", path.parent / name) == 2
    assert name in capsys.readouterr().err
    assert path.read_bytes() == before


def test_help_needs_no_heavy_library():
    script = "import sys, predcheck.cli.fit; print({'numpy', 'pandas', 'scipy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"

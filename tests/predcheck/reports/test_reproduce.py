import json
import shlex
import shutil
import subprocess

import pandas as pd
import pytest

import predcheck
from metrics.errors import InputError
from predcheck.analysis.results import result_rows
from predcheck.cli import main
from predcheck.reports.reproduce import commands, python_call

AWKWARD = 'it\'s "$HOME" `x` 100%! 体重'


def _assert_both_repeat(evaluation, capsys):
    assert main([*shlex.split(commands(evaluation.analysis)[0])[1:], "--format=json"]) == 0
    assert json.loads(capsys.readouterr().out)["results"] == result_rows(evaluation.analysis)
    names = {}
    exec(python_call(evaluation.analysis), names)
    assert names["analysis"].settings == evaluation.settings
    pd.testing.assert_frame_equal(names["analysis"].results, evaluation.results, check_exact=True)


def test_the_command_and_the_call_give_the_same_numbers(rows, options, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows.to_csv("my rows.csv", index=False)
    _assert_both_repeat(predcheck.evaluate(tmp_path / "my rows.csv", **options, seed=5), capsys)


def test_awkward_names_and_values_survive(rows, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows[["patient", "died"]].to_csv("-first.csv", index=False)
    rows[["patient", "old", "new"]].set_axis(["patient", "-old one", AWKWARD], axis=1).to_csv("second.csv", index=False)
    options = {"prediction": ["-old one", AWKWARD], "threshold": [None, 0.1 + 0.2], "missing": -9, "resamples": 0}
    evaluation = predcheck.evaluate("-first.csv", join="second.csv", on="patient", outcome="died", **options)
    _assert_both_repeat(evaluation, capsys)


@pytest.mark.skipif(not shutil.which("sh"), reason="There is no POSIX shell.")
def test_a_shell_reads_the_command_as_written(rows):
    rows = rows.rename(columns={"new": AWKWARD, "old": "it's (old) & more"})
    analysis = predcheck.evaluate(rows, outcome="died", prediction=[AWKWARD, "it's (old) & more"]).analysis
    (command,) = commands(analysis)
    words = subprocess.run(["sh", "-c", rf"printf '%s\n' {command}"], capture_output=True, encoding="utf-8").stdout
    assert words.splitlines()[-3::2] == list(analysis.settings.prediction)
    # Double quotes are the only kind that cmd.exe knows.
    assert command.endswith('"it\'s (old) & more"')
    assert python_call(analysis).splitlines()[3] == "    data,"


def test_saved_settings_repeat_the_analysis(rows, options, tmp_path):
    first = predcheck.evaluate(rows, **options, seed=9, level=0.9)
    first.save_settings(saved := tmp_path / "settings.json")
    again = predcheck.evaluate(rows, settings=saved)
    assert (again.settings, again.notes) == (first.settings, first.notes)
    pd.testing.assert_frame_equal(again.results, first.results, check_exact=True)


def test_settings_loaded_with_other_data_say_so(rows, tmp_path):
    options = {"outcome": "died", "prediction": ["old", "new"], "threshold": [0.2, 0.4], "by": "centre", "resamples": 0}
    predcheck.evaluate(rows, **options).save_settings(saved := tmp_path / "settings.json")
    rows.loc[0, "new"] = 0.5
    assert "saved with other data. All of them were applied" in predcheck.evaluate(rows, settings=saved).notes[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 99}, "newer predcheck"), ({"format": "other"}, "not a settings file"), ({"settings": 1}, "damaged")],
)
def test_unusable_settings_files_are_refused(rows, tmp_path, change, cause):
    predcheck.evaluate(rows, outcome="died", prediction="new").save_settings(saved := tmp_path / "settings.json")
    saved.write_text(json.dumps(json.loads(saved.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        predcheck.evaluate(rows, settings=saved)

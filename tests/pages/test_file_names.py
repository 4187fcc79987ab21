import pytest

from predcheck.dashboard.downloads import file_name


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("", "roc.csv"),
        ("gblup 体重 top 12.5%", "roc_gblup_体重_top_12.5pct.csv"),
        ('../a\\b:"c"\n<d>|?*\u202e.', "roc_.._a_b_c_d.csv"),
    ],
)
def test_a_file_name_keeps_the_words_and_nothing_unsafe(subject, expected):
    assert file_name("roc", subject, "csv") == expected


def test_a_long_file_name_keeps_both_ends():
    name = file_name("selected", f"{'風' * 300} top 20%", "csv")
    assert len(name.encode()) < 200 and name.startswith("selected_風") and name.endswith("top_20pct.csv")

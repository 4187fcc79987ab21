"""The long tables of results and comparisons, as a report may show them. The first is the CSV report."""

from typing import Any

from predcheck.analysis import results
from predcheck.analysis.core import Analysis
from predcheck.analysis.privacy import groups_are_ids, smallest_group
from predcheck.reports.progress import Stages
from predcheck.text.spreadsheet import Frame, to_csv


def _without_small_groups(analysis: Analysis, rows: list[dict[str, Any]], columns: tuple[str, ...]) -> Frame:
    min_per_mark, are_ids = smallest_group(analysis.settings), groups_are_ids(analysis.settings)
    kept = [row for row in rows if row["group"] is None or (row["n"] >= min_per_mark and not are_ids)]
    if len(kept) < len(rows):
        note = f"Groups of fewer than {min_per_mark} individuals are listed only in reports with individual data."
        kept.append(dict.fromkeys(columns) | {"note": note})
    return results.long_table(kept, columns)


def results_table(analysis: Analysis) -> Frame:
    return _without_small_groups(analysis, results.result_rows(analysis), results.RESULT_COLUMNS)


def comparisons_table(analysis: Analysis) -> Frame:
    return _without_small_groups(analysis, results.comparison_rows(analysis), results.COMPARISON_COLUMNS)


def csv_bytes(table: Frame) -> bytes:
    """Excel reads a file as UTF-8 only after a byte order mark, which plain ASCII is spared."""
    text = to_csv(table)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def build(analysis: Analysis, stages: Stages) -> bytes:
    stages.begin(until=1)
    return csv_bytes(results_table(analysis))

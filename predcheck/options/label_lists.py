"""Several labels in one option: joined by commas, with double quotes around any that holds one."""

import csv
import io
from collections.abc import Iterable


def split_labels(text: str) -> list[str]:
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return [cell.strip() for cell in cells if cell.strip()]


def join_labels(labels: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(labels)
    return text.getvalue()

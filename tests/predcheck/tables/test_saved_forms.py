"""Tables written in the ways that programs and people save them must read back exactly."""

import csv
import gzip
import io
import random
from dataclasses import dataclass, fields
from datetime import date, timedelta

import numpy as np
import pytest
import xlsxwriter

from predcheck.tables import read_table


class Identifier(str):
    pass


class Percent(float):
    pass


@dataclass(frozen=True)
class Form:
    separator: str = ","
    decimal: str = "."
    thousands: str = ""
    encoding: str = "utf-8"
    line_end: str = "\n"
    missing: str = ""
    dates: str = "%Y-%m-%d"
    header: str | None = ""
    quote_all: bool = False
    title: bool = False
    empty_rows: bool = False
    empty_columns: bool = False
    separator_line: bool = False
    untidy_labels: bool = False
    compressed: bool = False
    row_names: bool = False
    numbers_as_text: bool = False


CHOICES = {
    "separator": [",", ";", "\t", "|", " "],
    "decimal": [".", ","],
    "thousands": ["", "other mark", "\xa0"],
    "encoding": ["utf-8", "utf-8-sig", "utf-16", "cp1252"],
    "line_end": ["\n", "\r\n", "\r"],
    "missing": ["", "NA", "NaN", ".", "#N/A", "*"],
    "dates": ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y"],
    "header": ["", "#", None],
} | {field.name: [False, True] for field in fields(Form) if field.type is bool}
ONE_CHANGE = [{}] + [{name: value} for name, values in CHOICES.items() for value in values[1:]]


def make_column(kind, rows, chance):
    makers = {
        "id": lambda i: Identifier(f"{i * 37 + 5:06}"),
        "label": lambda i: chance.choice(["Sí", "No", "None", "stage II", "a, b; c"]),
        "event": lambda i: float(chance.random() < 0.4),
        "risk": lambda i: chance.random(),
        "percent": lambda i: Percent(round(100 * chance.random(), 1)),
        "yield": lambda i: round(chance.gauss(2000, 3000), 2),
        "tiny": lambda i: chance.gauss(0, 1e-7),
        # A day past the 12th shows which way round the dates are.
        "date": lambda i: date(2020, 1, 20) + timedelta(chance.randrange(900) if i else 0),
    }
    # The risk is never missing, since a row with nothing in it is no row.
    return [
        None if i > 1 and kind not in ("id", "risk") and chance.random() < 0.1 else makers[kind](i) for i in range(rows)
    ]


def spell(cell, form, chance):
    if cell is None:
        return form.missing or ("NA" if form.separator == " " else "")
    if isinstance(cell, date):
        return cell.strftime(form.dates)
    if isinstance(cell, float):
        grouping = {".": ",", ",": "."}[form.decimal] if form.thousands == "other mark" else form.thousands
        text = f"{cell:,}".removesuffix(".0").translate({ord("."): form.decimal, ord(","): grouping})
        return text + "%" * isinstance(cell, Percent)
    return chance.choice([cell, cell.upper(), f" {cell} "]) if form.untidy_labels else cell


def lay_out(columns, form, convert):
    rows = [[convert(cell) for cell in row] for row in zip(*columns.values(), strict=True)]
    names = list(columns)
    if form.row_names and form.header is not None:
        names, rows = ["", *names], [[str(i), *row] for i, row in enumerate(rows, 1)]
    elif form.header:
        names[0] = form.header + names[0]
    if form.header is not None:
        rows.insert(0, names)
    blank = [""] * len(rows[0])
    if form.empty_rows:
        rows = [*rows[:3], blank, *rows[3:], blank, blank]
    if form.title:
        rows = [["Validación externa, 2026", *blank[1:]], blank, *rows]
    return [["", *row, ""] for row in rows] if form.empty_columns else rows


def as_text(columns, form, chance):
    rows = lay_out(columns, form, lambda cell: spell(cell, form, chance))
    stream = io.StringIO()
    if form.separator_line:
        stream.write(f"sep={form.separator}{form.line_end}")
    if form.separator == " ":
        for row in rows:
            cells = [f'"{cell}"' if " " in cell or form.quote_all else cell for cell in row if cell]
            stream.write(" ".join(cell.rjust(12) for cell in cells) + form.line_end)
    else:
        quoting = csv.QUOTE_ALL if form.quote_all else csv.QUOTE_MINIMAL
        csv.writer(stream, delimiter=form.separator, lineterminator=form.line_end, quoting=quoting).writerows(rows)
    data = stream.getvalue().encode(form.encoding)
    return gzip.compress(data) if form.compressed else data


def as_workbook(columns, form, chance):
    def convert(cell):
        # A workbook keeps 16 digits, so longer numbers survive only as text.
        typed = type(cell) is date or (type(cell) is float and float(f"{cell:.16g}") == cell)
        return cell if typed and not form.numbers_as_text else spell(cell, form, chance)

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(lay_out(columns, form, convert)):
            sheet.write_row(i, 0, row)
    return buffer.getvalue()


def assert_reads_back(columns, form, save, chance):
    table = read_table(save(columns, form, chance))
    for position, (name, cells) in enumerate(columns.items(), 1):
        name = f"column_{position}" if form.header is None else name
        if isinstance(cells[0], float):
            np.testing.assert_array_equal(table.numbers(name).values, np.array(cells, float), err_msg=str(form))
        elif isinstance(cells[0], date):
            reference = table.with_columns({"origin": np.full(len(cells), "2020-01-01")})
            days = [cell and (cell - date(2020, 1, 1)).days for cell in cells]
            np.testing.assert_array_equal(reference.days_between("origin", name, None), np.array(days, float))
        else:
            labels = table.identifiers(name) if isinstance(cells[0], Identifier) else table.labels(name)
            found = [labels.names[code].lower() if code >= 0 else None for code in labels.codes]
            assert found == [cell and cell.lower() for cell in cells], form


SAMPLES = {
    "binary": {"patient": "id", "Defunción": "label", "risk": "risk", "old risk": "percent"},
    "continuous": {"animal": "id", "milk": "yield", "predicted": "yield", "prs": "tiny"},
    "survival": {"status": "event", "entry": "date", "exit": "date", "risk": "risk"},
}


@pytest.mark.parametrize("save", [as_text, as_workbook])
@pytest.mark.parametrize("sample", SAMPLES)
def test_each_way_of_saving_gives_the_clean_table(sample, save):
    chance = random.Random(1)
    columns = {name: make_column(kind, 30, chance) for name, kind in SAMPLES[sample].items()}
    for change in ONE_CHANGE:
        assert_reads_back(columns, Form(**change), save, chance)


@pytest.mark.parametrize(("save", "tables"), [(as_text, 400), (as_workbook, 60)])
def test_random_tables_in_random_dialects(save, tables):
    for seed in range(tables):
        chance = random.Random(seed)
        kinds = [
            "risk",
            *chance.choices(["id", "label", "event", "percent", "yield", "tiny", "date"], k=chance.randint(1, 5)),
        ]
        chance.shuffle(kinds)
        rows = chance.choice([3, 8, 40, 250])
        columns = {f"{kind}_{j}": make_column(kind, rows, chance) for j, kind in enumerate(kinds)}
        form = Form(**{name: chance.choice(values) for name, values in CHOICES.items()})
        assert_reads_back(columns, form, save, chance)

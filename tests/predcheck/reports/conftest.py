import io
import zipfile
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import special

KINDS = {
    "binary": {"outcome": "died", "prediction": ["old", "new"], "threshold": 0.3, "by": "centre"},
    "continuous": {"outcome": "weight", "prediction": ["old", "new"], "top": 0.2, "by": "centre"},
    "survival": {"outcome": "status", "time": "years", "prediction": ["new"], "horizon": 3, "cut": "youden"},
    "categorical": {"outcome": "grade", "kind": "categorical", "prediction": ["a,b,c"], "classes": "a,b,c"},
}


@pytest.fixture
def rows():
    random, n = np.random.default_rng(3), 150
    signal = random.normal(size=n)
    event_time, last_seen = random.exponential(6 * np.exp(-signal)), random.uniform(1, 10, n)
    chances = special.softmax(np.outer(signal, [-1, 0, 1]), axis=1)
    return pd.DataFrame(
        {
            "patient": [f"PT{number:04}X" for number in range(n)],
            "died": random.binomial(1, special.expit(signal - 0.5)),
            "weight": signal + random.normal(size=n),
            "years": np.minimum(event_time, last_seen),
            "status": (event_time <= last_seen).astype(int),
            "grade": [random.choice(["a", "b", "c"], p=row) for row in chances],
            "centre": random.choice(["north", "south", "east"], n),
            "old": special.expit(signal - 0.5 + random.normal(size=n)),
            "new": special.expit(signal - 0.5),
            **dict(zip("abc", chances.T, strict=True)),
        }
    )


@pytest.fixture(params=KINDS)
def options(request):
    """For each kind of outcome."""
    return KINDS[request.param] | {"resamples": 100}


class _PageText(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.pieces = []
        self.feed(page)

    def handle_data(self, data):
        if not self.cdata_elem:
            self.pieces.append(data)


def _text_of(content, extension):
    if extension == ".html":
        return "\n".join(_PageText(content.decode()).pieces)
    if extension == ".csv":
        return content.decode("utf-8-sig")
    if extension == ".xlsx":
        book = openpyxl.load_workbook(io.BytesIO(content))
        return "\n".join(str(cell) for sheet in book for row in sheet.values for cell in row if cell is not None)
    archive = zipfile.ZipFile(io.BytesIO(content))
    if extension == ".docx":
        paragraphs = ElementTree.fromstring(archive.read("word/document.xml")).findall(".//{*}p")
        return "\n".join("".join(each.itertext()) for each in paragraphs).replace("\u00a0", " ")
    return "\n".join(archive.read(name).decode() for name in archive.namelist() if not name.endswith(("png", "pdf")))


@pytest.fixture
def text_of():
    """What a reader of a report sees."""
    return _text_of

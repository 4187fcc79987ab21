"""The usual words for a test's result and for the steps of a rating."""

import re
from collections.abc import Sequence

_POSITIVE = (
    "1, +, +ve, pos, positive, yes, y, true, detected, reactive, present, abnormal, "
    "positiv, positivo, positiva, positif, positief, ja, oui, sí, si, sim"
)
_NEGATIVE = (
    "0, -, –, -ve, neg, negative, no, n, false, not detected, undetected, non reactive, nonreactive, not reactive, "
    "absent, normal, negativ, negativo, negativa, négatif, negatif, negatief, nein, nee, non, não"
)
_UNDECIDED = re.compile(
    r"indet|inconcl|equivoc|invalid|uninterp|border|unclear|uncertain|non ?diag|inadeq|insuff|unsatis|fail|error|"
    r"(un|not |non ?)(evalu|assess|read)|gr[ae]y ?zone|incomplete|^\?$|^\+/-$|^±$"
)
_SCALES = (
    "very low, low, intermediate, medium, moderate, high, very high",
    "none, absent, normal, minimal, slight, mild, moderate, marked, severe, very severe",
    "very unlikely, unlikely, possible, equivocal, uncertain, probable, likely, very likely, definite, certain",
    "definitely absent, probably absent, equivocal, uncertain, possibly present, probably present, definitely present",
    "definitely normal, probably normal, equivocal, questionable, probably abnormal, definitely abnormal",
    "normal, definitely benign, benign, probably benign, atypical, suspicious, probably malignant, malignant",
    "0, -, neg, negative, trace, +, 1+, ++, 2+, +++, 3+, ++++, 4+",
    "i, ii, iii, iv, v",
)


def _key(label: str) -> str:
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", label.strip().casefold()).removesuffix(".")


def says_positive(label: str) -> bool:
    return _key(label) in _POSITIVE.split(", ")


def says_negative(label: str) -> bool:
    return _key(label) in _NEGATIVE.split(", ")


def says_undecided(label: str) -> bool:
    return bool(_UNDECIDED.search(_key(label)))


def likely_order(names: Sequence[str]) -> list[str] | None:
    """To be offered, never assumed. `names` come in the natural order of a column's labels."""
    for scale in _SCALES:
        steps = scale.split(", ")
        if all(_key(name) in steps for name in names):
            return sorted(names, key=lambda name: steps.index(_key(name)))
    codes = [re.fullmatch(r"(\D*)(\d+) ?([a-z]?)", _key(name)) for name in names]
    if all(codes) and len({code[1] for code in codes if code}) == 1:
        places = {name: (int(code[2]), code[3]) for name, code in zip(names, codes, strict=True) if code}
        return sorted(names, key=places.__getitem__)
    return None

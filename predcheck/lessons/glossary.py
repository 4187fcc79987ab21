"""Every metric of the catalogue, as entries to read and to search."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from metrics import CATALOGUE, Metric
from predcheck.sections.blocks import Text
from predcheck.text.wording import listing

NOTATION = (
    "In the formulas, y is observed and p predicted, and q is the observed share of a class. TP, FP, FN and TN are the "
    "found, false alarms, missed and cleared at a threshold t. G is the chance of not yet being censored, and h the "
    "horizon. K is the prevalence and h² the heritability; i and v are the mean liabilities of cases and controls, "
    "either side of a threshold T. w is a breeding value from the whole data."
)
_KINDS = {
    "binary": "yes-or-no outcomes",
    "continuous": "measurements",
    "survival": "times to an event",
    "categorical": "several classes",
}


@dataclass(frozen=True)
class Entry:
    """One key in one sense, with its declaration for each kind of outcome that has it."""

    metrics: tuple[Metric, ...]

    @property
    def key(self) -> str:
        return self.metrics[0].key

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for metric in self.metrics for name in (metric.label, *metric.synonyms)))

    @property
    def title(self) -> str:
        return self.names[0]

    def _distinct(self, field: str) -> dict[str, Metric]:
        """Each wording of a field, with the first metric that has it."""
        found: dict[str, Metric] = {}
        for metric in self.metrics:
            found.setdefault(getattr(metric, field), metric)
        return {text: metric for text, metric in found.items() if text}

    def _formulas(self) -> Iterator[str]:
        (first, _), *others = self._distinct("formula").items()
        yield first
        for text, metric in others:
            yield f"For {_KINDS[metric.kind]}: {text.replace(first + ',', 'the same,')}"

    def blocks(self) -> list[Text]:
        kinds = listing(
            f"{_KINDS[m.kind]} with a cut" if "outcome_cut" in m.needs else _KINDS[m.kind] for m in self.metrics
        )
        aside = f"For {kinds}. Key: {self.key}."
        if synonyms := self.names[1:]:
            aside = f"Also called: {', '.join(synonyms)}. {aside}"
        if references := self._distinct("reference"):
            aside += f" See {'; '.join(references)}."
        return [
            Text(self.title, "heading"),
            Text(self.metrics[0].meaning),
            *(Text(formula, "formula") for formula in self._formulas()),
            *(Text(f"Pitfall: {pitfall}") for pitfall in self._distinct("pitfall")),
            Text(aside, "aside"),
        ]


def _entries() -> list[Entry]:
    senses = defaultdict(list)
    for metric in CATALOGUE.values():
        senses[metric.key, metric.meaning].append(metric)
    return sorted((Entry(tuple(metrics)) for metrics in senses.values()), key=lambda entry: entry.title.casefold())


def _plain(text: str) -> str:
    """As it is typed: R² as r2, and c-index as c index."""
    return re.sub(r"[-_'’\s]+", " ", unicodedata.normalize("NFKC", text).casefold()).strip()


def mentions(text: str, query: str) -> bool:
    """Whether each word of the query starts a word of the text."""
    return all(re.search(rf"(?<!\w){re.escape(word)}", _plain(text)) for word in _plain(query).split())


def search(query: str = "") -> list[Entry]:
    """The entries that mention every word, those that are called so first."""

    def distance(entry: Entry) -> tuple[bool, bool]:
        names = [entry.key, *entry.names]
        return _plain(query) not in map(_plain, names), not mentions(" ".join(names), query)

    found = [entry for entry in _entries() if mentions(" ".join(text.text for text in entry.blocks()), query)]
    return sorted(found, key=distance)

"""The sentences of the methods that concern diagnostic tests."""

from collections.abc import Iterator

from predcheck.analysis.core import Analysis
from predcheck.analysis.diagnostic import limit_sentences
from predcheck.text.wording import quoted

_SINGLE = {
    "Koopman": (
        "Where a cell of the table was empty, likelihood ratios have a score interval",
        "Koopman 1984, Biometrics 40:513",
    ),
}
_PAIRED = {
    "McNemar": (
        "McNemar's test had no continuity correction, and its interval is the one that inverts it",
        "Tango 1998, Statistics in Medicine 17:891",
    ),
    "Tang's": (
        "Ratios of paired rates have the corresponding score interval",
        "Tang, Tang and Chan 2003, Statistics in Medicine 22:1217",
    ),
}


def reading(analysis: Analysis) -> Iterator[str]:
    study = analysis.study
    if any(limit_sentences(study)):
        yield (
            "Values below the highest lower detection limit were treated as tied, as were those above the lowest "
            "upper one, and only measures of ranks were computed for them."
        )
    if any(study.indeterminate(model) is not None for model in range(len(study.models))):
        yield (
            f"Indeterminate results ({quoted(analysis.settings.indeterminate)}) were counted and left out of the "
            "rates of the test that gave them; those rates were also computed with them counted as wrong."
        )
        if len(study.models) > 1:
            yield "Two tests were compared on the individuals for whom both gave a clear result."


def _cited(sentences: dict[str, tuple[str, str]], methods: list[str]) -> list[tuple[str, str]]:
    return [each for name, each in sentences.items() if any(method.startswith(name) for method in methods)]


def single(methods: list[str]) -> list[tuple[str, str]]:
    """A sentence and its reference for each of these interval methods that needs one."""
    return _cited(_SINGLE, methods)


def paired(methods: list[str]) -> list[tuple[str, str]]:
    return _cited(_PAIRED, methods)

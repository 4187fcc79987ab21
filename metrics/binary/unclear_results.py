"""Results that are neither positive nor negative. Every other metric leaves them out."""

from metrics.arrays import dot
from metrics.binary.confusion import DENOMINATORS, Confusion
from metrics.binary.sample import BinarySample
from metrics.catalogue import declarer
from metrics.intervals.statistic import Statistic

declare = declarer(
    BinarySample,
    topic="indeterminate",
    needs=("indeterminate",),
    bounds=(0, 1),
    compared=False,
    reference="Schuetz, Schlattmann and Dewey 2012, BMJ 345:e6717",
)


@declare(
    label="Share indeterminate",
    meaning="Of all who were tested, the share whose result was neither positive nor negative.",
    reading="{percent} of those tested have an indeterminate result.",
    formula="indeterminate / tested",
    ideal=0,
)
def indeterminate_share(sample: BinarySample) -> Statistic:
    design, undecided = sample.all_tested, sample.prediction.indeterminate
    assert undecided is not None
    tested = design.linear(design.total, 1.0)
    return Statistic(design.mean(undecided.astype(float)).within(0, 1), trials=tested)


def counted_as_wrong(sample: BinarySample, threshold: float, rule: str) -> Confusion:
    design, observed, undecided = sample.all_tested, sample.observed, sample.prediction.indeterminate
    assert undecided is not None
    flagged = undecided * (1 - observed) + ~undecided * sample.flagged(threshold, rule)
    cells = [result * truth for result in (flagged, 1 - flagged) for truth in (observed, 1 - observed)]
    return Confusion(*(design.linear(dot(design.weight, rows), rows) for rows in cells))


def _worst_case(key: str, label: str, formula: str) -> None:
    @declare(
        f"{key}_worst_case",
        label=f"{label} at worst",
        meaning="With every indeterminate result counted as wrong: as missed with the event, and as a false alarm "
        "without.",
        formula=formula,
        ideal=1,
    )
    def rate(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
        table = counted_as_wrong(sample, threshold, rule)
        return Statistic(getattr(table, key), trials=getattr(table, DENOMINATORS[key]))


_worst_case("sensitivity", "Sensitivity", "TP / (TP + FN + indeterminate with the event)")
_worst_case("specificity", "Specificity", "TN / (TN + FP + indeterminate without the event)")
_worst_case("ppv", "PPV", "TP / (TP + FP + indeterminate without the event)")
_worst_case("npv", "NPV", "TN / (TN + FN + indeterminate with the event)")

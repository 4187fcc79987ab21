"""What a sample of this size can tell, and how large one would have to be."""

from dataclasses import replace

import numpy as np

from metrics.arrays import dot, share
from metrics.binary.sample import BinarySample
from metrics.catalogue import CATALOGUE
from metrics.errors import Undefined
from metrics.estimate import Estimate
from metrics.given import Given
from metrics.intervals.bootstrap import Progress
from metrics.intervals.design import Design
from metrics.intervals.links import Link, quantile
from metrics.kernels.life_table import CENSORED, COMPETING, EVENT
from metrics.kernels.ranking import Ranked
from metrics.sample import Sample
from metrics.survival.sample import SurvivalSample

SIMULATIONS = 200
_MOST_UNDEFINED = 0.1
# With this many rows, and this many in the rarer class, the calibration error by chance falls as 1/√n.
_ENOUGH_ROWS, _ENOUGH_IN_CLASS = 5000, 500


def size_factor(estimate: Estimate, link: Link, width: float, level: float) -> float | None:
    """How many times as many rows like these would give an interval of this width, in the metric's own units."""
    if estimate.value is None or not estimate.standard_error:
        return None
    narrow, wide = 0.0, width
    for _ in range(60):
        margin = (narrow + wide) / 2
        with np.errstate(over="ignore"):
            low, high = link.limits(estimate.value, margin)
        narrow, wide = (margin, wide) if high - low < width else (narrow, margin)
    return (quantile(level) * estimate.standard_error / wide) ** 2


def _binary_as_predicted(sample: BinarySample, random: np.random.Generator) -> BinarySample:
    count = sample.design.count
    return replace(sample, observed=random.binomial(count.astype(np.int64), sample.prediction.probability) / count)


def _case_control_as_predicted(sample: BinarySample, random: np.random.Generator) -> BinarySample:
    """As many cases and controls as there are, drawn from the weighted population as if its predictions were true."""
    design, risk = sample.design, sample.prediction.probability
    expected = float(design.mean(risk).value)
    if not 0 < expected < 1:
        raise Undefined("The predictions allow only one of the two outcomes.")
    # Any other weights stay with the rows that are drawn, so the draw must not count them as well.
    weights, known = sample.as_sampled().design.weights, design.weight > 0
    population = design.weight if weights is None else share(design.weight, weights)
    counts = np.concatenate(
        [
            random.multinomial(int(dot(design.count, known * members)), chance / chance.sum())
            for members, chance in (
                (sample.observed, population * risk),
                (1 - sample.observed, population * (1 - risk)),
            )
        ]
    )
    drawn = np.flatnonzero(counts)
    rows = drawn % design.rows
    study = Design(len(rows), counts[drawn].astype(float), None if weights is None else weights[rows])
    is_case = (drawn < design.rows).astype(float)
    return BinarySample(study, is_case, sample.prediction.subset(rows)).at_prevalence(expected)


def _survival_as_predicted(sample: SurvivalSample, random: np.random.Generator) -> SurvivalSample:
    """Events at the predicted risks, under the sample's own timing of events, competing events and censoring."""
    table, horizon, rows = sample.life_table, sample.reached_horizon(), sample.design.rows
    reached = int(np.searchsorted(sample.time.distinct, horizon, side="right"))
    times = np.append(sample.time.distinct[:reached], np.inf)
    events, competing = (table.incidence(status)[1 : reached + 1] for status in (EVENT, COMPETING))
    if not (reached and 0 < events[-1] < 1):
        raise Undefined("It needs some individuals with the event by the horizon, and some without.")
    risk, draw = sample.prediction.probability, random.random(rows)
    has_event = draw < risk
    # Hazards are proportional, as the calibration model for a single kind of event takes them to be.
    share_of_hazard = np.log1p(-draw) / np.log1p(-risk)
    time = times[
        np.where(
            has_event,
            np.searchsorted(np.log1p(-events) / np.log1p(-events[-1]), share_of_hazard),
            np.searchsorted(competing / (1 - events[-1]), random.random(rows)),
        )
    ]
    lost = np.minimum(times[np.searchsorted(1 - table.uncensored[1 : reached + 1], random.random(rows))], horizon)
    status = np.where(time > lost, CENSORED, np.where(has_event, EVENT, COMPETING))
    return replace(sample, time=Ranked(np.minimum(time, lost)), status=status)


def _as_predicted(sample: BinarySample | SurvivalSample, random: np.random.Generator) -> Sample:
    if isinstance(sample, SurvivalSample):
        return _survival_as_predicted(sample, random)
    return _case_control_as_predicted(sample, random) if sample.prevalence else _binary_as_predicted(sample, random)


def _thinned(sample: BinarySample | SurvivalSample) -> BinarySample | SurvivalSample:
    """Enough rows to stand for all, at even steps through the follow-up, or through each class's predictions."""
    design = sample.design
    expected = float(design.count @ sample.prediction.probability) / design.n
    rarer = min(expected, 1 - expected, sample.events / design.n, 1 - sample.events / design.n)
    if design.rows <= _ENOUGH_ROWS or rarer * design.rows <= _ENOUGH_IN_CLASS:
        return sample
    steps = np.linspace(0, design.rows - 1, max(_ENOUGH_ROWS, int(_ENOUGH_IN_CLASS / rarer))).round().astype(np.intp)
    if isinstance(sample, SurvivalSample):
        return sample.subset(np.lexsort((sample.prediction.probability, sample.time.values))[steps])
    rows = np.lexsort((sample.prediction.probability, sample.observed))[steps]
    return sample.as_sampled().subset(rows).at_prevalence(sample.prevalence)


def _independent_size(design: Design) -> float:
    return Design(design.rows, design.counts, design.weights).effective_units


@np.errstate(all="ignore")
def chance_calibration_error(
    sample: BinarySample | SurvivalSample, seed: int, progress: Progress | None = None, prevalence: float | None = None
) -> tuple[float, float]:
    """The median and the 95th percentile of the ICI when outcomes are drawn, independently, from the predictions."""
    sample = sample.at_prevalence(prevalence)
    random, ici = np.random.default_rng(seed), CATALOGUE[sample.kind, "ici"]
    if isinstance(sample, SurvivalSample) and sample.design.counts is not None:
        if sample.design.n > 1e7:
            raise Undefined("The counts add up to more than 10 million individuals, too many to simulate.")
        sample = sample.subset(np.arange(sample.design.rows).repeat(sample.design.counts.astype(np.intp)))
        sample = replace(sample, design=replace(sample.design, counts=None))
    errors, thinned = np.empty(SIMULATIONS), _thinned(sample)
    for number in range(SIMULATIONS):
        if progress:
            progress(number / SIMULATIONS)
        errors[number] = ici.value(_as_predicted(thinned, random), Given())
    if np.isnan(errors).mean() > _MOST_UNDEFINED:
        raise Undefined("The calibration curve could not be fitted in more than a tenth of the simulations.")
    shrinkage = np.sqrt(_independent_size(thinned.design) / _independent_size(sample.design))
    median, upper = np.nanquantile(errors, [0.5, 0.95]) * shrinkage
    return float(median), float(upper)

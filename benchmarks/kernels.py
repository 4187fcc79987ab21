"""How long the statistics take through the Python API of `metrics`, beside the tools that people use for them now."""

import importlib.util
import shutil
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from scipy import special

import metrics
from metrics import Given, applicable
from metrics.arrays import Floats, Ints, rows_of_groups
from metrics.binary import BinarySample
from metrics.continuous import ContinuousSample
from metrics.intervals import bootstrap
from metrics.sample import Sample
from metrics.survival import SurvivalSample

MILLION = 1_000_000
HORIZON = 5.0
GROUPS = 200
RESAMPLED_ROWS = 10_000
RESAMPLING_TARGET = 3.0
_R_PACKAGE_MISSING = 3

Job = Callable[[], object]


@cache
def _binary(rows: int) -> tuple[Floats, Floats]:
    random = np.random.default_rng(1)
    risk = special.expit(random.normal(-1, 1, rows))
    return (random.random(rows) < risk).astype(float), risk


@cache
def _survival(rows: int) -> tuple[Floats, Floats, Floats]:
    random = np.random.default_rng(2)
    hazard = np.exp(random.normal(-2.5, 0.8, rows))
    event_time, censoring_time = random.exponential(1 / hazard), random.exponential(12, rows)
    status = (event_time <= censoring_time).astype(float)
    return np.minimum(event_time, censoring_time), status, -np.expm1(-hazard * HORIZON)


@cache
def _continuous(rows: int) -> tuple[Floats, Floats, Ints]:
    random = np.random.default_rng(3)
    predicted = random.normal(size=rows)
    return predicted + random.normal(size=rows), predicted, random.integers(GROUPS, size=rows)


_REGRESSIONS_AND_PAIRS = ("_c", "calibration_intercept", "calibration_slope", "or_per_sd", "_refit")


def _best_time(job: Job, repeats: int = 3) -> float:
    return min(timeit.repeat(job, number=1, repeat=repeats))


def _everything(sample: Sample, given: Given) -> list[metrics.Estimate]:
    return [metric.estimate(sample, given) for metric in applicable(sample, given)]


def _auc_and_brier() -> list[metrics.Estimate]:
    sample = SurvivalSample.of(*_survival(100_000), horizon=HORIZON)
    return [metric.estimate(sample, Given()) for metric in (metrics.survival.auc, metrics.survival.brier)]


def _resample(samples: list[Sample], chosen: list[metrics.Metric], given: Given) -> Floats:
    return bootstrap.replicate(
        lambda design: [m.value(each, given) for each in [s.resampled(design) for s in samples] for m in chosen],
        samples[0].design,
        bootstrap.RESAMPLES,
        bootstrap.SEED,
    )


def _resample_two_models(sample_type: type[Sample], columns: tuple[Floats, ...], **options: float) -> Floats:
    """Every metric that has an interval and needs no regression, bar the c-indices, which are never resampled."""
    *outcome, predicted = columns
    samples = [sample_type.of(*outcome, each, **options) for each in (predicted, predicted[::-1].copy())]
    given = Given(threshold=0.3, top=0.1)
    chosen = [m for m in applicable(samples[0], given) if not (m.no_interval or m.key.endswith(_REGRESSIONS_AND_PAIRS))]
    return _resample(samples, chosen, given)


def _each_group() -> list[list[metrics.Estimate]]:
    observed, predicted, group = _continuous(MILLION)
    sample = ContinuousSample.of(observed, predicted)
    return [_everything(sample.subset(rows), Given()) for rows in rows_of_groups(group, GROUPS)]


def _in_r(job: str, columns: tuple[Floats, ...]) -> float | None:
    """R's own timing of its computation, which leaves out its start-up and its reading."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "columns"
        np.array(columns).tofile(path)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), job, str(path), str(len(columns[0]))]
        run = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if run.returncode == _R_PACKAGE_MISSING:
        return None
    run.check_returncode()
    return float(run.stdout)


def _scikit_learn_auc() -> float:
    from sklearn.metrics import roc_auc_score

    return _best_time(lambda: roc_auc_score(*_binary(MILLION)))


def _lifelines_c() -> float:
    from lifelines.utils import concordance_index

    time, event, risk = _survival(MILLION)
    return _best_time(lambda: concordance_index(time, -risk, event), repeats=1)


def _rapidstats_bootstrap() -> float | None:
    if not importlib.util.find_spec("rapidstats"):
        return None
    import rapidstats

    observed, risk = _binary(RESAMPLED_ROWS)
    resampler = rapidstats.Bootstrap(iterations=bootstrap.RESAMPLES, method="percentile", seed=bootstrap.SEED)
    return _best_time(lambda: resampler.roc_auc(observed.astype(bool), risk))


def _pandas_groups() -> float:
    import pandas as pd
    from scipy import stats
    from sklearn import metrics as errors

    frame = pd.DataFrame(dict(zip(("observed", "predicted", "group"), _continuous(MILLION), strict=True)))

    def scores(y: pd.Series, p: pd.Series) -> list[object]:
        association = [stats.pearsonr(y, p).confidence_interval(), stats.spearmanr(y, p), stats.linregress(p, y)]
        return [*association, errors.mean_squared_error(y, p), errors.mean_absolute_error(y, p), errors.r2_score(y, p)]

    return _best_time(lambda: [scores(rows["observed"], rows["predicted"]) for _, rows in frame.groupby("group")])


_JOBS: list[tuple[str, Job, str, Callable[[], float | None]]] = [
    (
        "AUC with its interval, 1,000,000 rows",
        lambda: metrics.auc(*_binary(MILLION)),
        "scikit-learn roc_auc_score, no interval",
        _scikit_learn_auc,
    ),
    (
        "Harrell's C with its interval, 1,000,000 rows",
        lambda: metrics.harrell_c(*_survival(MILLION)),
        "lifelines concordance_index, no interval",
        _lifelines_c,
    ),
    (
        "Uno's C with its interval, 1,000,000 rows",
        lambda: metrics.uno_c(*_survival(MILLION), horizon=HORIZON),
        "R survival::concordance",
        lambda: _in_r("uno", _survival(MILLION)),
    ),
    (
        "AUC and Brier score at a horizon with intervals, 100,000 rows",
        _auc_and_brier,
        "R riskRegression::Score",
        lambda: _in_r("horizon", _survival(100_000)),
    ),
    (
        "2,000 resamples of the AUC, 10,000 rows",
        lambda: _resample([BinarySample.of(*_binary(RESAMPLED_ROWS))], [metrics.auc], Given()),
        "rapidstats",
        _rapidstats_bootstrap,
    ),
    (
        "Every binary metric that needs no bootstrap, 1,000,000 rows",
        lambda: _everything(BinarySample.of(*_binary(MILLION)), Given(threshold=0.3)),
        "R pROC::roc, ci.auc and rms::val.prob",
        lambda: _in_r("binary", (np.zeros(MILLION), *_binary(MILLION))),
    ),
    (
        "Every survival metric that needs no bootstrap, 100,000 rows",
        lambda: _everything(SurvivalSample.of(*_survival(100_000), horizon=HORIZON), Given(threshold=0.3)),
        "R concordance (Harrell and Uno), Score and coxph",
        lambda: _in_r("survival", _survival(100_000)),
    ),
    (
        f"Every continuous metric with intervals, 1,000,000 rows in {GROUPS} groups",
        _each_group,
        "pandas groupby over SciPy and scikit-learn",
        _pandas_groups,
    ),
    (
        "2,000 resamples of every binary metric that needs no refit, two models, 10,000 rows",
        lambda: _resample_two_models(BinarySample, _binary(RESAMPLED_ROWS)),
        "the target",
        lambda: RESAMPLING_TARGET,
    ),
    (
        "2,000 resamples of every continuous metric, two models, 10,000 rows",
        lambda: _resample_two_models(ContinuousSample, _continuous(RESAMPLED_ROWS)[:2]),
        "the target",
        lambda: RESAMPLING_TARGET,
    ),
    (
        "2,000 resamples of every survival metric but the slope and c-indices, two models, 10,000 rows",
        lambda: _resample_two_models(SurvivalSample, _survival(RESAMPLED_ROWS), horizon=HORIZON),
        "the target",
        lambda: RESAMPLING_TARGET,
    ),
]


def measure() -> list[tuple[str, float, str, float]]:
    """For each job: its name, our seconds, the peer's name and the peer's seconds."""
    timings = []
    for name, job, peer, time_peer in _JOBS:
        theirs = time_peer()
        if theirs is None:
            print(f"Skipped, since {peer} is not installed: {name}")
        else:
            timings.append((name, _best_time(job), peer, theirs))
    return timings


if __name__ == "__main__":
    for job, ours, peer, theirs in measure():
        print(f"{job}: {ours:.3f} s, {peer} {theirs:.3f} s ({theirs / ours:.1f}x)")

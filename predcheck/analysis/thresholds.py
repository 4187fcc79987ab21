"""Choosing a cut: on which rows, and once."""

from dataclasses import replace
from functools import partial

from metrics import Estimate, Progress, Sample
from metrics.binary import BinarySample, Goal, cuts
from metrics.continuous import ContinuousSample
from metrics.survival import SurvivalSample
from predcheck.analysis.core import Analysis
from predcheck.samples import Focus, Study
from predcheck.samples.strata import is_training


def as_binary(sample: Sample, outcome_cut: float | None) -> BinarySample:
    if isinstance(sample, SurvivalSample):
        return sample.at_horizon
    if isinstance(sample, ContinuousSample) and outcome_cut is not None:
        return sample.cut_at(outcome_cut)
    assert isinstance(sample, BinarySample)
    return sample


def cut_source(study: Study, focus: Focus) -> Focus:
    """The rows on which a cut is chosen: all groups together, of the training part if there is one."""
    parts = filter(is_training, study.parts_of(focus.trait))
    return replace(focus, part=next(parts, focus.part), group=None, repeat=0)


def _choose(sample: Sample, outcome_cut: float | None, goal: Goal, rule: str) -> float:
    return cuts.choose(as_binary(sample, outcome_cut), goal, rule)


def choose_cut(analysis: Analysis, focus: Focus, goal: Goal) -> float:
    settings, sample = analysis.settings, analysis.study.sample(cut_source(analysis.study, focus))
    return analysis.memory.recall(_choose, sample, settings.outcome_cut, goal, settings.rule)


def optimism_of_cut(
    sample: Sample,
    outcome_cut: float | None,
    goal: Goal,
    rule: str,
    resamples: int,
    seed: int,
    progress: Progress | None,
) -> dict[str, Estimate]:
    return cuts.optimism(sample, partial(as_binary, outcome_cut=outcome_cut), goal, rule, resamples, seed, progress)

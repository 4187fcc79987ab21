"""A case-control sample weighted back to the population that it came from."""

from dataclasses import replace

import numpy as np

from metrics.binary.sample import BinarySample


def as_population(sample: BinarySample, prevalence: float) -> BinarySample:
    sample.require_both_classes()
    share, design = sample.event_rate.value, sample.design
    factor = np.where(sample.observed == 1, prevalence / share, (1 - prevalence) / (1 - share))
    return replace(
        sample, design=replace(design, weights=factor if design.weights is None else factor * design.weights)
    )

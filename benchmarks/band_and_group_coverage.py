"""Coverage of the intervals of bands, and the size of the test of whether the AUC differs between groups."""

import argparse
from collections.abc import Iterator

import numpy as np
from scipy import special

from metrics import FEWEST_IN_CLASS, Undefined, equal_aucs, group_aucs, smallest_class
from metrics.binary import BinarySample, bands

CUTS = (-0.5, 0.75, 2.0)
SHIFT, EVENT_RATE, PREVALENCE = 1.2, 0.4, 0.05
DESIGNS = ("plain", "weights", "clusters", "spanning clusters")
_CLUSTER_SIZE = 4


def _groups(random: np.random.Generator, design: str, groups: int, size: int) -> tuple[list[BinarySample], list]:
    """Scores are normal with variance 1 in each class, and half of that variance is shared within a cluster."""
    samples, clusters = [], []
    per_cluster = {"clusters": _CLUSTER_SIZE}.get(design, 1)
    units = size // per_cluster
    for group in range(groups):
        if group == 0 or design != "spanning clusters":
            shared, ill = random.normal(size=units), random.random(units) < EVENT_RATE
            own = np.repeat(np.arange(units), per_cluster) + group * units
        observed = np.repeat(ill, per_cluster)
        score = SHIFT * observed + (np.repeat(shared, per_cluster) + random.normal(size=size)) / np.sqrt(2)
        weights = random.uniform(0.3, 3, size) if design == "weights" else None
        in_clusters = own if "clusters" in design else None
        samples.append(BinarySample.of(observed.astype(float), score, weights, clusters=in_clusters, scale="score"))
        clusters.append(own)
    return samples, clusters


def size_of_test(design: str, groups: int, size: int, replications: int) -> float:
    random, rejected = np.random.default_rng([groups, size, DESIGNS.index(design)]), []
    for _ in range(replications):
        samples, clusters = _groups(random, design, groups, size)
        kept = [
            number
            for number, each in enumerate(samples)
            if smallest_class(each) >= FEWEST_IN_CLASS and each.table.classes_overlap
        ]
        if len(kept) > 1:
            try:
                found = group_aucs([samples[each] for each in kept], [clusters[each] for each in kept])
                rejected.append(equal_aucs([found]).p_value < 0.05)
            except Undefined:
                continue
    return 100 * float(np.mean(rejected))


def band_coverage(design: str, size: int, replications: int) -> dict[str, np.ndarray]:
    """The percentage covered in each band, among the samples that give an interval."""
    random, edges = np.random.default_rng([size, DESIGNS.index(design)]), np.array([-np.inf, *CUTS, np.inf])
    ratios = np.diff(special.ndtr(edges - SHIFT)) / np.diff(special.ndtr(edges))
    hits: dict[str, list[list[float]]] = {"Likelihood ratio": [], "Observed risk": [], "Risk in the population": []}
    for _ in range(replications):
        (sample,), _ = _groups(random, design, 1, size)
        if not 0 < sample.events < size:
            continue
        plain, adjusted = bands(sample, CUTS), bands(sample, CUTS, prevalence=PREVALENCE)
        found = [
            ([band.likelihood_ratio for band in plain], ratios),
            ([band.observed_risk for band in plain], special.expit(np.log(ratios) + special.logit(EVENT_RATE))),
            ([band.observed_risk for band in adjusted], special.expit(np.log(ratios) + special.logit(PREVALENCE))),
        ]
        for rows, (estimates, truths) in zip(hits.values(), found, strict=True):
            pairs = zip(estimates, truths, strict=True)
            rows.append([np.nan if e.low is None else e.low <= truth <= (e.high or np.inf) for e, truth in pairs])
    return {name: 100 * np.nanmean(np.array(rows, dtype=float), axis=0) for name, rows in hits.items()}


def tables(replications: int) -> Iterator[str]:
    yield "| % covered, over four bands | Rows | Likelihood ratio | Observed risk | Risk in the population |"
    yield "|---|---|---|---|---|"
    for design in DESIGNS[:3]:
        for size in (60, 300):
            covered = band_coverage(design, size, replications).values()
            yield (
                f"| {design} | {size} | "
                + " | ".join(f"{each.min():.1f} to {each.max():.1f}" for each in covered)
                + " |"
            )
    shapes = ((2, 40), (2, 200), (5, 40), (5, 80), (5, 200))
    yield (
        "\n| Equal AUCs: % rejected at 5% | "
        + " | ".join(f"{groups} groups of {size}" for groups, size in shapes)
        + " |"
    )
    yield "|---|---|---|---|---|---|"
    for design in DESIGNS:
        yield (
            f"| {design} | "
            + " | ".join(f"{size_of_test(design, *shape, replications):.1f}" for shape in shapes)
            + " |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replications", type=int, default=1000)
    for line in tables(parser.parse_args().replications):
        print(line, flush=True)

"""The liability threshold model: a normal liability, of which the top share K has the trait."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special


def normal_density(value: Any) -> Any:
    return np.exp(-value * value / 2) / np.sqrt(2 * np.pi)


@dataclass(frozen=True)
class ThresholdModel:
    prevalence: float

    @cached_property
    def threshold(self) -> float:
        return float(-special.ndtri(self.prevalence))

    @property
    def case_mean(self) -> float:
        return normal_density(self.threshold) / self.prevalence

    @property
    def control_mean(self) -> float:
        return -normal_density(self.threshold) / (1 - self.prevalence)

    @property
    def _gap(self) -> float:
        return self.case_mean - self.control_mean

    @property
    def _lost_variance(self) -> float:
        """By how much the variances of liability among cases and among controls together fall short of 2."""
        return sum(mean * (mean - self.threshold) for mean in (self.case_mean, self.control_mean))

    def to_liability(self, observed_scale: Any) -> Any:
        """A share of variance on the 0/1 scale in the population, as one of liability (Dempster and Lerner 1950)."""
        return observed_scale * (self.prevalence * (1 - self.prevalence) / normal_density(self.threshold) ** 2)

    def liability_r2(self, squared_correlation: Any, case_share: Any) -> Any:
        """The same from a sample with this share of cases (Lee et al. 2012)."""
        prevalence = self.prevalence
        scaled = (
            self.to_liability(squared_correlation) * (prevalence * (1 - prevalence)) / (case_share * (1 - case_share))
        )
        shift = (case_share - prevalence) * (self.case_mean / (1 - prevalence))
        return scaled / (1 + scaled * shift * (shift - self.threshold))

    def highest_auc(self, explained: Any) -> Any:
        """The AUC of a score that explains this share of liability (Wray et al. 2010)."""
        return special.ndtr(self._gap * np.sqrt(explained / (2 - explained * self._lost_variance)))

    def explained_by(self, probit_of_auc: Any) -> Any:
        """The inverse of `highest_auc`, from Φ⁻¹(AUC)."""
        return 2 * probit_of_auc**2 / (self._gap**2 + probit_of_auc**2 * self._lost_variance)

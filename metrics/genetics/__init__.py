"""The liability scale of binary traits, and the LR method for breeding values."""

from metrics.genetics import liability, lr_method
from metrics.genetics.liability import liability_heritability
from metrics.genetics.threshold_model import ThresholdModel, normal_density

__all__ = ["ThresholdModel", "liability", "liability_heritability", "lr_method", "normal_density"]

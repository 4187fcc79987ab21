"""The liability scale of binary traits, and the LR method for breeding values."""

from metrics.genetics import liability, lr_method

__all__ = ["liability", "lr_method"]

"""How good are these predictions? `evaluate` answers for a table of outcomes and predictions."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `predcheck --help` does not wait for pandas.
_HOMES = {
    "evaluate": "predcheck.api.evaluate",
    "Evaluation": "predcheck.api.evaluation",
    "two_by_two": "predcheck.samples.two_by_two",
    "fit": "predcheck.fitting",
    "InputError": "metrics.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'predcheck' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)

"""From a table and settings to validated samples, with the rows left out and why."""

from predcheck.samples.study import Focus, Study, Target

__all__ = ["Focus", "Study", "Target"]

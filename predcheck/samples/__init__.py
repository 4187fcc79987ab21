"""From a table and settings to validated samples, with the rows left out and why."""

from predcheck.samples.study import AnySample, Focus, Study, Target

__all__ = ["AnySample", "Focus", "Study", "Target"]

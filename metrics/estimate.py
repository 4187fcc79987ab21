"""What every metric returns."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Estimate:
    """A value with its interval. Where either is None, `note` gives the reason. An infinite ratio has only `low`."""

    value: float | None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    note: str | None = None
    p_value: float | None = None
    standard_error: float | None = field(default=None, repr=False)

"""Settings that were loaded in the dashboard, and cannot be applied yet."""

from dataclasses import dataclass, field

from metrics import InputError
from predcheck.options.settings_file import Saved
from predcheck.samples.sources import Source
from predcheck.saved.gaps import Gap


@dataclass(eq=False)
class Waiting:
    name: str
    loaded: Saved
    """As in the file. Other data start from here again."""
    saved: Saved
    """With the answers so far."""
    first: Source | None = None
    """The file that they were given for."""
    told: list[str] = field(default_factory=list)
    """For the confirmation."""
    is_fitted: bool = False
    gaps: list[Gap] = field(default_factory=list)
    answers: dict[Gap, str | None] = field(default_factory=dict)
    refusal: InputError | None = None
    is_fit_refused: bool = False

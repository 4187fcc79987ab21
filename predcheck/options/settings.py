"""Every choice that the user makes. The command line, the Python API, the forms and the settings file all read this.

It imports nothing heavy, since `predcheck --help` needs it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any

KINDS = ("binary", "continuous", "survival", "categorical")
SCALES = ("probability", "percent", "logit", "probit", "survival", "score", "reversed")
_SEPARATORS = ("comma", "semicolon", "tab", "pipe", "spaces")
_DECIMALS = ("point", "comma")


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    group: str
    label: str
    """What the dashboard calls it."""
    help: str
    type: type = str
    choices: tuple[str, ...] | None = None
    is_column: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def repeats(self) -> bool:
        return isinstance(self.default, tuple)


def _option(default: Any, group: str, label: str, help: str, kind: type = str, **more: Any) -> Any:
    return field(default=default, metadata={"group": group, "label": label, "help": help, "type": kind, **more})


def _column(default: Any, group: str, label: str, help: str) -> Any:
    return _option(default, group, label, help, is_column=True)


WHAT, ROWS, FILE, DECISION, GENETICS, INTERVALS, MORE = (
    "outcome and predictions",
    "groups and weights",
    "reading files",
    "thresholds",
    "selection and genetics",
    "intervals",
    "further analyses",
)


@dataclass(frozen=True)
class Settings:
    """A tuple of scales, horizons, thresholds or parameters holds one for all predictions, or one for each."""

    kind: str | None = _option(
        None, WHAT, "Kind of outcome", "Yes or no, a measurement, a time to an event, or a class.", choices=KINDS
    )
    outcome: str | None = _column(None, WHAT, "Outcome", "What was observed; for a time to an event, the status.")
    prediction: tuple[str, ...] = _column(
        (), WHAT, "Predictions", "One column for each model. The first is the reference in comparisons."
    )
    scale: tuple[str | None, ...] = _option((), WHAT, "Scale", "What a prediction means.", choices=SCALES)
    event: str | None = _option(None, WHAT, "Event", "The value of the outcome that is being predicted.")
    censored: str | None = _option(
        None, WHAT, "Censored", "The status of those last seen without any event. Other codes are competing events."
    )
    time: str | None = _column(None, WHAT, "Follow-up time", "The time, or the date, of the event or last contact.")
    entry: str | None = _column(None, WHAT, "Entry date", "The date on which follow-up began, if it ends with a date.")
    time_unit: str = _option(
        "days", WHAT, "Unit of time", "The unit for the time between two dates.", choices=("days", "months", "years")
    )
    horizon: tuple[float | None, ...] = _option(
        (), WHAT, "Horizon", "The time that a predicted risk refers to, in the units of the follow-up time.", float
    )
    classes: str | None = _option(None, WHAT, "Classes", "The class of each probability column, joined by commas.")
    ordered: bool = _option(False, WHAT, "The classes are ordered", "The classes run from least to most.", bool)
    liability_thresholds: str | None = _option(
        None,
        WHAT,
        "Liability thresholds",
        "Where each prediction is a liability (residual SD 1): the thresholds between classes, joined by commas.",
    )
    whole: str | None = _column(
        None, WHAT, "Whole-data breeding values", "For the LR method; the predictions are then those from partial data."
    )

    id: str | None = _column(None, ROWS, "ID", "Names individuals in lists and downloads.")
    by: tuple[str, ...] = _column(
        (), ROWS, "Groups", "Gives results for each centre, environment, fold or family too. Several are crossed."
    )
    trait: str | None = _column(None, ROWS, "Trait", "Traits stacked in one file. They are never pooled.")
    repeat: str | None = _column(None, ROWS, "Repeat", "Repeats of a cross-validation, scored apart and averaged.")
    split: str | None = _column(None, ROWS, "Train/test split", "Each part is scored apart, and none are pooled.")
    cluster: str | None = _column(
        None, ROWS, "Cluster", "Rows that are not independent, such as one patient's or one family's."
    )
    weight: str | None = _column(None, ROWS, "Weight", "Sampling or reliability weights. Only their ratios matter.")
    count: str | None = _column(None, ROWS, "Count", "Each row stands for this many identical rows.")

    on: str | None = _option(None, FILE, "Match rows on", "The ID column of both files, or FIRST=SECOND.")
    where: tuple[str, ...] = _option((), FILE, "Keep only rows where", "COLUMN=VALUE: keep only these rows.")
    missing: tuple[str, ...] = _option((), FILE, "Values that mean missing", "A code, such as -9, for no value.")
    keep: tuple[str, ...] = _option((), FILE, "Values that are real", "A value that only looks like a missing code.")
    date_order: str | None = _option(
        None, FILE, "Order of dates", "Whether the day or the month comes first.", choices=("dmy", "mdy")
    )
    separator: str | None = _option(None, FILE, "Separator", "What stands between columns.", choices=_SEPARATORS)
    decimal: str | None = _option(None, FILE, "Decimal mark", "The mark before decimals.", choices=_DECIMALS)
    header_row: int | None = _option(None, FILE, "Header row", "The row of column names; 0 if there is none.", int)
    sheet: str | None = _option(None, FILE, "Sheet", "The sheet of a workbook.")
    join_separator: str | None = _option(
        None, FILE, "Separator of the second file", "As for the first file.", choices=_SEPARATORS
    )
    join_decimal: str | None = _option(
        None, FILE, "Decimal mark of the second file", "As for the first file.", choices=_DECIMALS
    )
    join_header_row: int | None = _option(None, FILE, "Header row of the second file", "As for the first file.", int)
    join_sheet: str | None = _option(None, FILE, "Sheet of the second file", "As for the first file.")

    threshold: tuple[float | None, ...] = _option(
        (), DECISION, "Threshold", "The cut on the prediction, in the column's own units.", float
    )
    rule: str = _option(
        "ge",
        DECISION,
        "Rule",
        "Whether a prediction at the threshold is flagged (ge) or not (gt).",
        choices=("ge", "gt"),
    )
    cut: str | None = _option(
        None,
        DECISION,
        "Choose a cut",
        "Choose the threshold on these data: youden, event_rate, sensitivity=0.9, specificity=0.9, or cost=4 for a "
        "miss as bad as 4 false alarms.",
    )
    threshold_explored: bool = _option(
        False,
        DECISION,
        "I chose the threshold after seeing these results",
        "Reports then say so, and do not present the threshold as given beforehand.",
        bool,
    )
    outcome_cut: float | None = _option(
        None, DECISION, "Cut on the outcome", "A measured outcome of this or more counts as the event.", float
    )
    min_sensitivity: float | None = _option(
        None,
        DECISION,
        "Sensitivity to rule out",
        "A share, such as 0.95. Gives a rule-out cut and a partial AUC.",
        float,
    )
    min_specificity: float | None = _option(
        None, DECISION, "Specificity to rule in", "A share, such as 0.95. Gives a rule-in cut and a partial AUC.", float
    )
    prevalence: float | None = _option(
        None, DECISION, "Prevalence", "The share of the population that has the event, such as 0.02.", float
    )

    top: float | None = _option(None, GENETICS, "Fraction selected", "The share that is kept, such as 0.1.", float)
    lower_is_better: bool = _option(False, GENETICS, "Lower is better", "Select the lowest predictions.", bool)
    with_candidates: bool = _option(
        False, GENETICS, "Include candidates without a phenotype", "They compete for places in the list.", bool
    )
    heritability: float | None = _option(None, GENETICS, "Heritability", "The trait's h², from 0 to 1.", float)
    heritability_scale: str = _option(
        "liability",
        GENETICS,
        "Scale of the heritability",
        "For a yes-or-no trait: whether h² was estimated for the liability, or for the observed 0s and 1s.",
        choices=("liability", "observed"),
    )
    genetic_variance: float | None = _option(
        None, GENETICS, "Genetic variance", "Among the validation individuals, for the LR accuracy.", float
    )

    level: float = _option(0.95, INTERVALS, "Confidence level", "Of every interval.", float)
    resamples: int = _option(2000, INTERVALS, "Resamples", "Of the bootstrap; 0 leaves out what needs it.", int)
    seed: int = _option(1, INTERVALS, "Seed", "The same seed gives the same resamples.", int)

    parameters: tuple[int | None, ...] = _option(
        (), MORE, "Coefficients fitted", "For the residual SD of the training rows.", int
    )
    recalibrate: str = _option(
        "intercept",
        MORE,
        "What to update",
        "Recalibrate the intercept alone, or the slope too.",
        choices=("intercept", "slope"),
    )
    auc_width: float = _option(0.1, MORE, "Width for the AUC", "The width wanted for its interval.", float)
    oe_width: float = _option(0.2, MORE, "Width for O/E", "The width wanted for its interval.", float)
    slope_width: float = _option(0.3, MORE, "Width for the slope", "The width wanted for its interval.", float)
    group_metric: str | None = _option(None, MORE, "Metric", "The metric that the forest plot of groups shows.")
    individual_data: bool = _option(
        False, MORE, "Include individual data", "Reports then hold IDs and a point for each individual.", bool
    )

    def for_model(self, name: str, model: int) -> Any:
        """One model's entry of a setting that holds one for all or one for each."""
        values = getattr(self, name)
        return values[model if len(values) > 1 else 0] if values else None

    def values_in(self, *groups: str) -> tuple[Any, ...]:
        return tuple(getattr(self, option.name) for option in OPTIONS.values() if option.group in groups)

    def columns(self) -> set[str]:
        """Every column that has a role."""
        named = ((option, value) for option, value in self.changed() if option.is_column)
        return {name for option, value in named for name in (value if option.repeats else [value])}

    def changed(self) -> Iterator[tuple[Option, Any]]:
        """The options that differ from their defaults."""
        for option in OPTIONS.values():
            if (value := getattr(self, option.name)) != option.default:
                yield option, value


def per_model(values: list[Any]) -> tuple[Any, ...]:
    """The shortest way to write a setting that holds one value for all models or one for each."""
    return tuple(values) if len(set(values)) > 1 else tuple(value for value in values[:1] if value is not None)


OPTIONS = {each.name: Option(each.name, each.default, **each.metadata) for each in fields(Settings)}
LABELS = {name: option.label for name, option in OPTIONS.items()} | {
    "join": "Add a second file",
    "predictors": "Predictors",
    "categories": "Treat as categories",
    "ridge": "Penalty",
    "holdout": "Percent set aside",
    "folds": "Folds",
    "train": "Training rows have",
}
"""What the dashboard calls each option that a message can name."""
PER_MODEL = ("scale", "horizon", "threshold", "parameters")
AUTOMATIC = "none"
"""On the command line, the entry of a per-model option for a model that has no value of its own."""

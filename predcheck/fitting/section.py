"""A fit as blocks, for the command line and the dashboard alike."""

from collections.abc import Iterator

from metrics import Progress
from predcheck.fitting.result import Fit
from predcheck.samples.strata import is_training
from predcheck.sections.blocks import Block, Grid, Term, Text
from predcheck.sections.summary import training_and_test
from predcheck.sections.view import View
from predcheck.text import wording

_FREEDOM = Term(
    "Degrees of freedom",
    "How freely the model can follow its training rows: the number of coefficients, with any intercept. Under a ridge "
    "penalty each counts as less than one.",
)
_PENALTY = Term(
    "Ridge penalty", "λ, on predictors scaled to an SD of 1. The larger it is, the smaller the coefficients."
)
_ROUNDED = "The first table rounds the effective degrees of freedom to whole numbers."
_POOLED = (
    "Pooling the folds makes a weak model rank worse than it does, even worse than chance: a fold with high outcomes "
    "is predicted from the lower ones that are left."
)
_UNITS = {"Linear": "Difference in the outcome", "Logistic": "Log odds ratio", "Cox": "Log hazard ratio"}


def _answer(view: View) -> Iterator[Text]:
    parts = [part for _, part, _ in view.study.cells]
    training = next(part for part in parts if is_training(part))
    if view.focus.part == training:
        yield Text("No test row has an outcome, so the predictions cannot be tested.", "lead")
        return
    key = view.first_of("rmse", "harrell_c", "auc") or ""
    tested = "test rows" if len(parts) == 2 else f"the rows of '{view.focus.part}'"
    results = (
        f"'{each.name}' has "
        * (len(view.models) > 1)
        + f"{wording.number(each.estimate(key).value)} on {tested}, against "
        f"{wording.number(each.at(part=training).estimate(key).value)} on training rows"
        for each in view.models
    )
    better = "lower" if key == "rmse" else "higher"
    yield Text(f"{view.metrics[key].label} ({better} is better): {'; '.join(results)}.", "lead")


def _what_was_fitted(fit: Fit) -> str:
    settings, event = fit.settings, fit.analysis.study.event
    target = f"'{settings.outcome}'" + (f" = '{event}'" if event else "")
    if settings.kind == "survival":
        horizon = settings.for_model("horizon", 0)
        meaning = (
            f"risks by time {horizon:g}" if horizon else "log hazard ratios, which only rank; risks need a horizon"
        )
        target = f"the time to {target}. Predictions are {meaning}"
    penalty = "Unpenalised" if fit.recipe.penalty == 0 else "Ridge"
    family = fit.family.name if settings.kind == "survival" else fit.family.name.lower()
    tuning = " The penalty is tuned by cross-validation within the training rows." * (fit.recipe.penalty is None)
    return f"{penalty} {family} regression of {target}. {fit.split.description}{tuning}"


def _models(fit: Fit) -> Grid:
    penalised = fit.recipe.penalty != 0
    rows = [
        [
            each.name,
            wording.number(each.model.freedom, int(penalised)),
            *[wording.number(each.model.penalty)] * penalised,
            wording.listing(
                (p.name + (" (categories)" if p.levels else "") for p in each.predictors),
                most=30,
            ),
        ]
        for each in fit.fitted
    ]
    header = ["Model", _FREEDOM, *[_PENALTY] * penalised, "Predictors"]
    return Grid("fitted_models", "Models", header, rows, lambda: fit.models, remarks=True)


def coefficient_table(fit: Fit) -> Grid:
    rows = [[model, name, wording.number(value)] for model, name, value in fit.coefficients.itertuples(index=False)]
    unit = f"{_UNITS[fit.family.name]} for one unit more, or for that category, with the other predictors unchanged."
    return Grid(
        "coefficients", "Coefficients", ["Model", "Term", Term("Coefficient", unit)], rows, fit.coefficients.copy
    )


def fit_blocks(fit: Fit, progress: Progress | None = None) -> list[Block]:
    view = View(fit.analysis.waiting(progress), fit.analysis.study.first_focus())
    blocks = [*_answer(view), Text(_what_was_fitted(fit)), *(Text(doubt, "doubt") for doubt in fit.doubts)]
    notes = [_ROUNDED] * (fit.recipe.penalty != 0) + [_POOLED] * (fit.split.fold is not None) + fit.notes
    return [*blocks, *training_and_test(view), _models(fit), *(Text(note, "aside") for note in notes)]

"""A fit as blocks, for the command line and the dashboard alike."""

from collections.abc import Iterator

from metrics import Progress
from predcheck.fitting.account import predictor_names
from predcheck.fitting.result import Fit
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
    parts = [part for _, part, group in view.study.cells if group is None]
    training = next(part for part in parts if part in view.study.training)
    if view.focus.part == training:
        yield Text("No test row has an outcome, so the predictions cannot be tested.", "lead")
        return
    key = view.first_of("rmse", "harrell_c", "auc") or ""
    tested = "test rows" if len(parts) == 2 else f"the rows of '{view.focus.part}'"
    results = []
    for each in view.models:
        test, train = (wording.number(at.estimate(key).value) for at in (each, each.at(part=training)))
        result = f"{test} on {tested}, against {train} on training rows"
        results.append(f"'{each.name}' has {result}" if len(view.models) > 1 else result)
    better = "lower" if key == "rmse" else "higher"
    yield Text(f"{view.metrics[key].label} ({better} is better): {'; '.join(results)}.", "lead")


def _what_was_fitted(fit: Fit) -> str:
    if not fit.settings.by:
        return fit.description
    groups = wording.quoted(fit.settings.by)
    shared = f"One model serves all groups of {groups}; evaluating its predictions gives each one's results."
    return f"{fit.description} {shared}"


def _models(fit: Fit) -> Grid:
    penalised = fit.recipe.penalty != 0
    header: list[str | Term] = ["Model", _FREEDOM, _PENALTY, "Predictors"]
    rows = []
    for name, model in fit.fitted.items():
        names = wording.listing(predictor_names(model), most=30)
        rows.append([name, wording.number(model.freedom, int(penalised)), wording.number(model.penalty), names])
    if not penalised:
        for row in (header, *rows):
            del row[2]
    return Grid("fitted_models", "Models", header, rows, lambda: fit.models, remarks=True)


def coefficient_table(fit: Fit) -> Grid:
    rows = [[model, name, wording.number(value)] for model, name, value in fit.coefficients.itertuples(index=False)]
    unit = f"{_UNITS[fit.family.name]} for one unit more, or for that category, with the other predictors unchanged."
    return Grid(
        "coefficients", "Coefficients", ["Model", "Term", Term("Coefficient", unit)], rows, fit.coefficients.copy
    )


def fit_blocks(fit: Fit, progress: Progress | None = None) -> list[Block]:
    view = View(fit.analysis.waiting(progress), fit.analysis.study.first_focus(), min_per_mark=1)
    blocks = [*_answer(view), Text(_what_was_fitted(fit)), *(Text(doubt, "doubt") for doubt in fit.doubts)]
    notes = list(fit.notes)
    if fit.recipe.folds:
        notes.insert(0, _POOLED)
    if fit.recipe.penalty != 0:
        notes.insert(0, _ROUNDED)
    return [*blocks, *training_and_test(view), _models(fit), *(Text(note, "aside") for note in notes)]

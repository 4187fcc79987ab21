"""What was fitted, in sentences that name no row."""

from collections.abc import Iterator, Mapping

from predcheck.fitting.model import TUNING_FOLDS, Model
from predcheck.fitting.splits import Split
from predcheck.options.recipe import Plan
from predcheck.tables import Table
from predcheck.text import wording


def what_was_fitted(plan: Plan, split: Split, table: Table, event: str | None) -> str:
    settings, recipe, family = plan.settings, plan.recipe, split.outcomes.name
    target = f"'{settings.outcome}'" + (f" = '{event}'" if event else "")
    if settings.kind == "survival":
        horizon = settings.for_model("horizon", 0)
        meaning = (
            f"risks by time {horizon:g}" if horizon else "log hazard ratios, which only rank; risks need a horizon"
        )
        target = f"the time to {target}. Predictions are {meaning}"
    else:
        family = family.lower()
    sentences = [f"{'Unpenalised' if recipe.penalty == 0 else 'Ridge'} {family} regression of {target}."]
    for column in filter(None, (settings.trait, settings.repeat)):
        labels = table.labels(column, settings.missing)
        sentences.append(f"It is for '{labels.names[labels.codes.max()]}' in '{column}'.")
    if settings.count:
        sentences.append(f"Each row stands for as many individuals as '{settings.count}' says.")
    if settings.weight:
        sentences.append(f"The fit and its results are weighted by '{settings.weight}'.")
    sentences.append(split.description)
    if recipe.penalty is None:
        sentences.append(
            f"The penalty is tuned by {TUNING_FOLDS}-fold cross-validation within the training rows "
            f"(seed {settings.seed})."
        )
    return " ".join(sentences)


def predictor_names(model: Model) -> list[str]:
    return [f"{each.name} (categories)" if each.levels else each.name for each in model.coding.predictors]


def model_sentences(models: Mapping[str, Model], split: Split) -> Iterator[str]:
    for name, model in models.items():
        names = predictor_names(model)
        sentence = f"'{name}' was fitted on {wording.listing(names, len(names))}."
        if model.penalty:
            which = " in the fit to all rows" if split.has_folds else ""
            sentence += f" Its penalty{which} is λ = {model.penalty:.4g}, on predictors scaled to an SD of 1."
        yield sentence

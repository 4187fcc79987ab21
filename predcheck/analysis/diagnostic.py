"""What follows from a prediction's being a result, a rating, or a value with detection limits."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from metrics import InputError, Metric, Prediction
from metrics.binary import RESULT_CUT, BinarySample
from predcheck.options.settings import Settings
from predcheck.samples import Focus, Study
from predcheck.samples.predictions import MEANINGS
from predcheck.tables.cells import marks_that_fit
from predcheck.text.messages import Message, Named, naming
from predcheck.text.wording import exact, listing, quote, quoted, whole

NOT_FOR_RESULTS = (
    "bands",
    "threshold",
    "rule",
    "cut",
    "threshold_explored",
    "min_sensitivity",
    "min_specificity",
    "auc_width",
)
NOT_FOR_RANKS = ("heritability", "heritability_scale")
_OF_RANKS = ("discrimination", "threshold", "indeterminate")
_OF_THE_OUTCOME = ("event_rate", "observed_risk")
_OF_A_CURVE = {"min_sensitivity", "min_specificity"}


def prediction_of(study: Study, focus: Focus) -> Prediction | None:
    """None where the outcome is not an event, since only then are such predictions read."""
    sample = study.sample(focus) if study.kind in ("binary", "survival") else None
    return getattr(sample, "prediction", None)


def suits(metric: Metric, prediction: Prediction | None) -> bool:
    if prediction is None or not prediction.only_ranks or metric.key in _OF_THE_OUTCOME:
        return True
    if prediction.is_result and (metric.key == "average_precision" or _OF_A_CURVE.intersection(metric.needs)):
        return False
    return metric.topic in _OF_RANKS


def _code_for(study: Study, model: int, threshold: float, is_next_up: bool) -> str:
    """For a threshold between two codes of a column with value labels, the code that flags the same rows."""
    codes = sorted(float(code) for code in study.table.column(study.models[model]).value_labels if marks_that_fit(code))
    if not (codes and codes[0] < threshold < codes[-1]) or threshold in codes:
        return exact(threshold)
    return exact(codes[bisect(codes, threshold) - (0 if is_next_up else 1)])


def threshold_value(study: Study, focus: Focus, stated: float | str | None, rule: str) -> float | None:
    """The number that a stated threshold stands for. Raises `InputError` for a label that the column lacks."""
    prediction, column = prediction_of(study, focus), study.models[focus.model]
    if prediction and prediction.is_result:
        return RESULT_CUT
    if stated is None or not (isinstance(stated, str) or (prediction and prediction.is_rating)):
        return stated
    text = stated if isinstance(stated, str) else exact(stated)
    named = prediction.named_values if prediction else {}
    spellings = [text, text.replace("<=", "≤").replace(">=", "≥").replace(" ", "")]
    if prediction and prediction.is_rating:
        labels = study.labels_of(focus.model)
        if not isinstance(stated, str):
            text = _code_for(study, focus.model, stated, (rule == "ge") == (prediction.direction > 0))
        spellings[1:] = [] if (code := labels.find(text)) is None else [labels.names[code]]
    for spelling in spellings:
        for value, label in named.items():
            if label.casefold() == spelling.casefold():
                return value
    if prediction and prediction.is_rating:
        wanted = f" for '{column}' must be one of its labels, {quoted(prediction.labels, 20)}, not {quote(text)}."
    else:
        wanted = f" must be a number, not {text!r}."
    several = " Give one for each prediction, with none to skip one." if len(study.models) > 1 else ""
    raise InputError(Message(Named("threshold"), wanted, several if named else ""))


def threshold_label(prediction: Prediction | None, threshold: float) -> str | None:
    return prediction.named_values.get(threshold) if prediction else None


def check_thresholds(study: Study, settings: Settings) -> None:
    for trait in study.traits:
        own = settings.for_trait(trait)
        for model, column in enumerate(study.models):
            if (stated := own.for_model("threshold", model)) is None:
                continue
            focus = replace(study.first_focus(trait), model=model)
            prediction, value = prediction_of(study, focus), threshold_value(study, focus, stated, own.rule)
            if prediction and prediction.limits and not prediction.can_cut(np.array([value]), own.rule)[0]:
                assert value is not None
                limit = min(prediction.limits.ends, key=lambda each: abs(each.value - value))
                side = "above" if limit.sign < 0 else "below"
                raise InputError(
                    f"A threshold of {stated if isinstance(stated, str) else exact(stated)} lies inside the range "
                    f"{quote(limit.label)} of '{column}', where the true values are unknown. "
                    + naming("Give a {threshold} ")
                    + f"{side} that range."
                )


def meaning(prediction: Prediction) -> str:
    if prediction.is_result and prediction.labels:
        return f"a test result, with {quote(prediction.labels[1])} as positive"
    if prediction.is_rating:
        order = " < ".join(map(quote, prediction.labels))
        return f"a rating ({order}), {'higher' if prediction.direction > 0 else 'lower'} meaning the event"
    return MEANINGS[prediction.scale]


def _individuals(study: Study, model: int, trait: str | None, value: float | None) -> float:
    """Over all parts of a trait, in the average repeat: those tied at a value, or else the indeterminate."""
    total = 0.0
    for part in study.parts_of(trait):
        sample = study.pooled(Focus(model, trait, part))
        if value is None:
            assert isinstance(sample, BinarySample)
            total += sample.all_tested.n - sample.design.n
        elif prediction := getattr(sample, "prediction", None):
            total += sample.design.count @ (prediction.values == value)
    return total


def limit_sentences(study: Study) -> Iterator[str]:
    for model, name in enumerate(study.titles):
        for trait in study.traits:
            prediction = prediction_of(study, replace(study.first_focus(trait), model=model))
            if prediction and prediction.limits:
                ends = (
                    f"{whole(_individuals(study, model, trait, limit.tie))} tie at the "
                    f"{'bottom' if limit.sign < 0 else 'top'} ({limit.label})"
                    for limit in prediction.limits.ends
                )
                where = f" for '{trait}'" if trait else ""
                yield f"'{name}' has detection limits{where}: {listing(ends)}."


def sample_sentences(study: Study) -> Iterator[str]:
    """Notes on the rows, which name none."""
    if study.kind not in ("binary", "survival"):
        return
    if any(limit_sentences(study)):
        yield "Values beyond a detection limit are known only by their rank, so only metrics of ranks apply."
    counts = [
        f"{whole(sum(_individuals(study, model, trait, None) for trait in study.traits))} of '{name}'"
        for model, name in enumerate(study.titles)
        if study.indeterminate(model) is not None
    ]
    if counts and len(study.models) == 1:
        yield f"Indeterminate results ({counts[0]}) are left out of its rates."
    elif counts:
        yield (
            f"Indeterminate results ({listing(counts, len(counts))}) are left out of that test's rates alone. Two "
            "tests are compared on those for whom both gave a clear result."
        )

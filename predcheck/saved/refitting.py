"""Settings that hold a fit, with the table that it was fitted on or with the table of its predictions."""

from collections.abc import Sequence
from dataclasses import replace

from metrics import InputError
from predcheck.fitting.result import Fit
from predcheck.options.settings import OPTIONS, Settings
from predcheck.options.settings_file import Saved
from predcheck.samples.sources import Data
from predcheck.saved.answering import replacements, with_models_renamed

REFITTED = "The saved model was fitted again."
NOT_REFITTED = "The table already holds the predictions of the saved model, so it was not fitted again."
OTHER_DATA = "These settings were saved with other data."


def columns_held(data: Data, settings: Settings, names: Sequence[str]) -> list[bool]:
    try:
        files = data.tables(settings)
    except InputError:
        files = []
    return [any(file.has(name) for file in files) for name in names]


def needs_fitting(saved: Saved, data: Data) -> bool:
    """A fit names its predictions unlike any column of its table, so a table that has one of them is no original."""
    return saved.fit is not None and not any(columns_held(data, saved.settings, saved.fit.evaluated.prediction))


def is_joined_afterwards(saved: Saved) -> bool:
    """Whether a second file belongs with the predictions, and not with the table that they were fitted on."""
    return saved.fit is not None and saved.files.tables > 1


def files_to_fit(saved: Saved, data: Data) -> Data:
    """Without those that came in only after the fit."""
    assert saved.fit
    others = data.others[: saved.fit.files.tables - 1] if is_joined_afterwards(saved) else data.others
    only = None if saved.files.has_list and not saved.fit.files.has_list else data.only
    return data if (others, only) == (data.others, data.only) else Data(data.first, *others, only=only)


def after_fitting(saved: Saved, data: Data, fit: Fit) -> tuple[Saved, Data]:
    """What is left to apply, and to which data. What the user had not changed follows the new fit."""
    assert saved.fit
    before, now = saved.fit.evaluated, fit.settings
    renames = replacements(before.prediction, now.prediction)
    settings, before = with_models_renamed(saved.settings, renames), with_models_renamed(before, renames)
    models = now.prediction if settings.prediction == before.prediction else settings.prediction
    untouched = before.for_predictions(settings.prediction)
    following = [name for name in OPTIONS if getattr(settings, name) == getattr(untouched, name)]
    now = now.for_predictions(models)
    settings = replace(settings.for_predictions(models), **{name: getattr(now, name) for name in following})
    later = data.others[len(files_to_fit(saved, data).others) :]
    only = data.only if saved.files.has_list else None
    return replace(saved, settings=settings, fit=None, draft=None), Data(fit.source, *later, only=only)

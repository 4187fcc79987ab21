"""An analysis as the text of a settings file."""

from predcheck.options.recipe import Plan
from predcheck.options.settings import Settings
from predcheck.options.settings_file import Files, Saved, SavedFit
from predcheck.samples.sources import Data


def _files(data: Data) -> Files:
    return Files(len(data.sources), data.only is not None)


def save(settings: Settings, data: Data, draft: Plan | None = None) -> str:
    fit = None
    if fitted := data.first.fitted:
        digest = fitted.data.digest(fitted.plan.settings)
        fit = SavedFit(fitted.plan, fitted.evaluated, digest, _files(fitted.data))
    return Saved(settings, data.digest(settings), _files(data), fit, draft).written()

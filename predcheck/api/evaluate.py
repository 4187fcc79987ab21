"""`predcheck.evaluate`."""

from os import PathLike
from pathlib import Path
from typing import Any

from metrics import InputError
from predcheck.analysis.core import Analysis
from predcheck.api.evaluation import Evaluation
from predcheck.api.output_files import OutputFiles
from predcheck.api.unaided import is_explicit, read_unaided
from predcheck.options.conversion import with_options
from predcheck.options.declaration import AUTOMATIC
from predcheck.options.settings import Settings
from predcheck.options.settings_file import Saved
from predcheck.samples.sources import Data
from predcheck.samples.two_by_two import with_reading
from predcheck.saved.answering import without_list
from predcheck.text.messages import naming
from predcheck.text.wording import listing


def _read(path: str | PathLike[str]) -> Saved:
    try:
        return Saved.read(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read the settings file {path}: {error.strerror}.") from None


def evaluate(
    data: Any, *, join: Any = None, only: Any = None, settings: str | PathLike[str] | None = None, **options: Any
) -> Evaluation:
    """Judge the predictions in a file, a data frame, or a `two_by_two` table.

    The options are those of `predcheck evaluate`, with underscores; one that can be repeated takes a list. `join` is
    a second file or data frame, or a list of them. `only` is a file or a list of the IDs to keep. `settings` is a
    saved settings file, which other options override. If it holds a fit, that is repeated unless the data have its
    predictions; `predictors` and `categories` then override the fit's.

    Without `outcome` or `prediction`, the rest is read from the data, and the result's `command` says how. Where that
    is in doubt, an `InputError` asks, and lists the options of each answer.
    """
    drops_list = settings is not None and isinstance(only, str) and only == AUTOMATIC
    sources = Data.of(data, join, None if drops_list else only)
    files = OutputFiles([*sources.paths, settings])
    if settings is not None:
        # Only here, since it brings in all that fitting needs.
        from predcheck.saved.overriding import apply_saved

        saved = _read(settings)
        sources, chosen, messages = apply_saved(without_list(saved) if drops_list else saved, sources, options)
    elif options.keys() & {"predictors", "categories"}:
        raise InputError(naming("{predictors} and {categories} change a saved fit. For a new one, use fit."))
    else:
        chosen, messages = with_options(with_reading(Settings()) if sources.is_two_by_two else Settings(), options), []
    is_proposed = not is_explicit(chosen)
    if is_proposed:
        proposal = read_unaided(sources, chosen)
        chosen = proposal.settings
        if proposal.offers:
            passed_over = listing(offer.label for offer in proposal.offers)
            messages.append(f"Not taken as predictions: {passed_over}. " + naming("Add any with {prediction}."))
    return Evaluation(Analysis(sources, chosen), messages, files, is_proposed)

"""A first reading of a table, from its columns' names and values, for the user to confirm or change."""

from dataclasses import replace

from metrics import InputError
from predcheck.options.settings import Settings
from predcheck.proposal.clues import looked_at
from predcheck.proposal.outcome import about_the_outcome, likely_outcome
from predcheck.proposal.predictions import about_the_predictions, likely_predictions, likely_whole
from predcheck.proposal.roles import likely_roles
from predcheck.tables import Table


def propose(table: Table, settings: Settings, roles: bool = True) -> Settings:
    """Fill in what the settings leave open. With `roles`, also IDs, a split, traits, repeats and groups."""
    columns = looked_at(table, settings.missing)
    try:
        if settings.outcome is None:
            free = [column for name, column in columns.items() if name not in settings.prediction]
            settings = replace(settings, outcome=likely_outcome(free))
        if outcome := columns.pop(settings.outcome or "", None):
            settings = about_the_outcome(table, outcome, list(columns.values()), settings)
        if settings.kind in (None, "continuous") and not settings.whole and (whole := likely_whole(table, columns)):
            settings = replace(settings, kind="continuous", whole=whole)
        if roles:
            settings = replace(settings, **likely_roles(table, list(columns.values())))
        if not settings.prediction and settings.kind != "categorical":
            taken = settings.columns()
            free = [column for name, column in columns.items() if name not in taken]
            settings = replace(settings, prediction=likely_predictions(free, outcome, settings.kind))
        return about_the_predictions(columns, settings)
    except InputError:
        # Reading the data with these settings gives the same refusal, in its proper place.
        return settings

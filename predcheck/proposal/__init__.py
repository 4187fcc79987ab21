"""A first reading of a table, from its columns' names and values, for the user to confirm or change."""

from dataclasses import replace

from metrics.errors import InputError
from predcheck.proposal.clues import looked_at
from predcheck.proposal.outcome import about_the_outcome, outcome_merit
from predcheck.proposal.predictions import about_the_predictions, likely_predictions
from predcheck.proposal.roles import likely_roles
from predcheck.settings import Settings
from predcheck.tables import Table


def propose(table: Table, settings: Settings, roles: bool = True) -> Settings:
    """Fill in what the settings leave open. With `roles`, also IDs, clusters, a split, traits, repeats and groups."""
    columns = looked_at(table, settings.missing)
    try:
        if settings.outcome is None:
            settings = replace(settings, outcome=max(columns.values(), key=outcome_merit).name)
        if settings.outcome not in columns:
            return settings
        outcome = columns.pop(settings.outcome)
        settings = about_the_outcome(table, outcome, list(columns.values()), settings)
        if roles:
            settings = replace(settings, **likely_roles(table, list(columns.values()), settings))
        taken = {
            settings.time,
            settings.entry,
            settings.id,
            settings.split,
            settings.trait,
            settings.repeat,
            *settings.by,
        }
        if not settings.prediction and settings.kind != "categorical":
            free = [column for name, column in columns.items() if name not in taken]
            settings = replace(settings, prediction=likely_predictions(free, settings.kind or "binary"))
        return about_the_predictions(columns, settings)
    except InputError:
        # Reading the data with these settings gives the same refusal, in its proper place.
        return settings

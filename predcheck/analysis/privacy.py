"""What a report holds back unless the user includes individual data."""

from dataclasses import replace

from predcheck.analysis.core import Analysis
from predcheck.options.settings import Settings
from predcheck.samples import Focus, Study
from predcheck.tables.filtering import split_filter
from predcheck.tables.names import name_key

SMALLEST_GROUP = 5


def groups_are_ids(settings: Settings) -> bool:
    """Whether the names of groups must be withheld, however many rows each has."""
    return not settings.individual_data and name_key(settings.id or "") in map(name_key, settings.by)


def is_too_few(study: Study, focus: Focus) -> bool:
    """Whether any result of a trait, part or group would give its individuals' values away."""
    return study.people(focus) < SMALLEST_GROUP


def rows_per_mark(study: Study, focus: Focus, settings: Settings) -> int:
    """So many that they come from five individuals, however many rows each has."""
    return 1 if settings.individual_data else (SMALLEST_GROUP - 1) * study.most_rows_of_one(focus) + 1


def privacy_sentence(settings: Settings, has_curves: bool = True) -> str:
    if settings.individual_data:
        if not has_curves:
            return "It holds no IDs, but a very small group's results can show an individual's values."
        return "It includes individual data: IDs or row numbers, and individuals' predictions and outcomes."
    merged = f", curves and plots are merged into steps or bins of at least {SMALLEST_GROUP}," if has_curves else ""
    return (
        f"It holds no individual data: there are no IDs or row numbers{merged} and groups, parts or traits of "
        f"fewer than {SMALLEST_GROUP} have no results of their own."
    )


def shown_settings(analysis: Analysis, settings: Settings | None = None) -> Settings:
    """The settings, its own or those of its fit, less the IDs that a filter on an ID column would name."""
    settings = settings or analysis.settings
    if analysis.settings.individual_data:
        return settings
    columns = [analysis.study.id_column]
    for each in (settings, analysis.settings):
        columns += [each.id, each.cluster, *(name for entry in each.on for name in entry.split("="))]
    naming = {name_key(column) for column in columns if column}
    filters = (
        f"{column}{operator}{'(withheld)' if name_key(column) in naming else value}"
        for column, operator, value in map(split_filter, settings.where)
    )
    return replace(settings, where=tuple(dict.fromkeys(filters)))

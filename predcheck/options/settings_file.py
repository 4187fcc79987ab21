"""Settings saved as JSON, with a digest of the data that they were made for."""

import json
from dataclasses import dataclass, replace
from typing import Any

from metrics import InputError
from predcheck.options.conversion import with_options
from predcheck.options.declaration import Stage
from predcheck.options.settings import OPTIONS, PER_MODEL, Settings
from predcheck.samples.sources import Data
from predcheck.tables import Table
from predcheck.tables.filtering import split_filter
from predcheck.text.messages import Message, Named

FORMAT, VERSION = "predcheck settings", 2
_OTHER_DATA = "These settings were saved with other data."
_GOES_WITH = {
    "outcome": (
        "kind",
        "event",
        "censored",
        "competing",
        "time",
        "entry",
        "time_unit",
        "horizon",
        "classes",
        "ordered",
        "outcome_cut",
    ),
    "prediction": (*PER_MODEL, "liability_thresholds"),
}


def save(settings: Settings, data: Data) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "data_digest": data.digest(settings),
        "settings": {name: getattr(settings, name) for name in OPTIONS} | settings.as_written(),
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


@dataclass(frozen=True)
class Saved:
    settings: Settings
    digest: str

    @classmethod
    def read(cls, content: bytes) -> "Saved":
        try:
            document = json.loads(content)
        except (ValueError, RecursionError):
            document = None
        if not (isinstance(document, dict) and document.get("format") == FORMAT):
            raise InputError("This is not a settings file of predcheck. Save one from the Report page.")
        if document.get("version") not in (1, VERSION):
            raise InputError("This settings file comes from a newer predcheck. Upgrade to open it.")
        if not isinstance(document.get("settings"), dict):
            raise InputError("This settings file is damaged: it holds no settings. Save it again.")
        return cls(with_options(Settings(), document["settings"]), str(document.get("data_digest")))

    def fitted_to(self, data: Data, current: Settings) -> tuple[Settings, list[str]]:
        """The settings that fit these data, and what the user must be told. Where one does not, `current` stands."""
        settings, dropped = self.settings, []
        try:
            if data.digest(settings) == self.digest:
                return settings, []
        except InputError:
            dropped = [
                option.name for option, _ in settings.changed() if option.stage is Stage.READING and not option.repeats
            ]
            dropped = [name for name in dropped if name != "on"]
            settings = with_options(settings, dict.fromkeys(dropped))
        if data.second is None and settings.on:
            settings, dropped = replace(settings, on=()), [*dropped, "on"]
        files = data.tables(settings)
        where = tuple(text for text in settings.where if any(file.has(split_filter(text)[0]) for file in files))
        settings, dropped = replace(settings, where=where), dropped if where == settings.where else [*dropped, "where"]
        changes = without_absent_columns(settings, data.load(settings).table)
        dropped += [name for name in changes if name not in (*PER_MODEL, "by_trait")]
        unused = Message(*[part for name in dropped for part in (", ", Named(name))][1:])
        lost = [name for name, value in changes.items() if not value and name in OPTIONS and OPTIONS[name].is_column]
        kept = {name for gone in lost for name in (gone, *_GOES_WITH.get(gone, ()))}
        fitted = replace(settings, **changes | {name: getattr(current, name) for name in kept})
        return fitted, [
            _OTHER_DATA
            + (" Not applied, or only in part: " + unused + "." if dropped else " All of them were applied.")
        ]


def without_absent_columns(settings: Settings, table: Table) -> dict[str, Any]:
    def is_there(name: str) -> bool:
        return table.has(name) or all(table.has(part) for part in name.split(","))

    changes: dict[str, Any] = {}
    for option, value in settings.changed():
        if option.is_column and not all(map(is_there, value if option.repeats else [value])):
            changes[option.name] = tuple(filter(is_there, value)) if option.repeats else None
    if "prediction" in changes:
        kept = settings.for_predictions(changes["prediction"])
        changes |= {name: getattr(kept, name) for name in (*PER_MODEL, "by_trait")}
    return changes

"""The settings file: every choice as JSON, with a digest of the data that they were made for."""

import json
from dataclasses import dataclass, field
from typing import Any

from metrics import InputError
from predcheck.options.conversion import with_options
from predcheck.options.recipe import Plan
from predcheck.options.settings import OPTIONS, Settings

FORMAT, VERSION = "predcheck settings", 2


@dataclass(frozen=True)
class Files:
    """Which files the settings were saved with."""

    tables: int = 1
    has_list: bool = False
    """Of the IDs to keep."""


@dataclass(frozen=True)
class SavedFit:
    """The fit that made the predictions."""

    plan: Plan
    evaluated: Settings
    """What it gave for evaluating them, before the user changed anything."""
    digest: str
    files: Files


@dataclass(frozen=True)
class Saved:
    settings: Settings
    digest: str
    files: Files = field(default_factory=Files)
    fit: SavedFit | None = None
    draft: Plan | None = None
    """The form of the Fit tab, which may be incomplete."""

    def written(self) -> str:
        document: dict[str, Any] = {
            "format": FORMAT,
            "version": VERSION,
            "data_digest": self.digest,
            "files": self.files.tables,
            "list_of_ids": self.files.has_list,
            "settings": {name: getattr(self.settings, name) for name in OPTIONS} | self.settings.as_written(),
        }
        if fit := self.fit:
            document["fit"] = {
                "data_digest": fit.digest,
                "files": fit.files.tables,
                "list_of_ids": fit.files.has_list,
                "options": fit.plan.as_written(),
                "evaluated_with": fit.evaluated.as_written(),
            }
        if self.draft:
            document["draft"] = self.draft.as_written()
        return json.dumps(document, indent=2, ensure_ascii=False) + "\n"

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
        settings = with_options(Settings(), _part(document, "settings"))
        return cls(
            settings,
            str(document.get("data_digest")),
            _files(document, settings),
            _read_fit(_part(document, "fit")) if "fit" in document else None,
            Plan.of(_part(document, "draft")) if "draft" in document else None,
        )


def _part(document: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(part := document.get(key), dict):
        raise InputError(f"This settings file is damaged: '{key}' cannot be read. Save it again.")
    return part


def _files(document: dict[str, Any], settings: Settings) -> Files:
    """Version 1 does not count them."""
    tables = document.get("files")
    return Files(
        max(tables if isinstance(tables, int) else 1, 2 if settings.on else 1), bool(document.get("list_of_ids"))
    )


def _read_fit(document: dict[str, Any]) -> SavedFit:
    plan, evaluated = Plan.of(_part(document, "options")), with_options(Settings(), _part(document, "evaluated_with"))
    return SavedFit(plan, evaluated, str(document.get("data_digest")), _files(document, plan.settings))

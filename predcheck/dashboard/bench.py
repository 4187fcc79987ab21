"""What the "Fit a model" tab keeps between visits."""

from dataclasses import dataclass, replace
from typing import Any

from predcheck.dashboard.workspace import Workspace
from predcheck.fitting.draft import Draft
from predcheck.options.recipe import Plan
from predcheck.options.settings import Settings
from predcheck.options.settings_file import Saved
from predcheck.samples.sources import Data, Source
from predcheck.saved.saving import save


@dataclass(eq=False)
class Bench:
    draft: Draft
    sent: Source | None = None
    """Predictions that the other pages were given."""
    original: tuple[Data, Settings, str] | None = None
    """What was loaded before them."""
    saved: Saved | None = None
    """Loaded settings whose fit was refused. They apply once the user has mended it."""

    def change(self, name: str, value: Any) -> None:
        frozen: Any = tuple(value) if isinstance(value, list) else value
        self.draft = replace(self.draft, **{name: frozen})

    def set_model(self, index: int, *names: list[str]) -> None:
        """Without `names`, it is removed."""
        models, titles = list(self.draft.models), list(self.draft.names)
        models[index : index + 1] = map(tuple, names)
        if not names:
            del titles[index : index + 1]
        self.draft = replace(self.draft, models=tuple(models), names=tuple(titles))


def _drafted(workspace: Workspace) -> Plan | None:
    if not (bench := workspace.notes.get("fit")):
        return None
    upload = bench.original[1] if bench.original else workspace.settings
    draft = bench.draft.following(upload)
    return None if draft == Draft.starting_from(upload) else draft.plan()


def saved_choices(workspace: Workspace) -> str:
    """The text of the settings file."""
    assert workspace.data
    return save(workspace.settings, workspace.data, _drafted(workspace))

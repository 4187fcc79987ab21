"""Fitted models with their predictions, as tables and as an analysis."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from metrics import Floats
from predcheck.analysis import results
from predcheck.analysis.core import Analysis
from predcheck.api.evaluation import Evaluation
from predcheck.api.output_files import OutputFiles
from predcheck.fitting import account
from predcheck.fitting.model import Model
from predcheck.fitting.splits import TEST, TRAIN, Split
from predcheck.options.declaration import Stage
from predcheck.options.recipe import Plan, Recipe
from predcheck.options.settings import OPTIONS, Settings
from predcheck.samples.columns import Columns, LeftOut
from predcheck.samples.sources import Data, Fitted, Source
from predcheck.samples.study import names_in
from predcheck.tables import Table
from predcheck.tables.names import name_key
from predcheck.text.wording import count, listing

_ABOUT_CELLS = ("missing", "keep", "date_order")
_MOST_NAMED = 5


def _free_names(wanted: Iterable[str], table: Table) -> Iterator[str]:
    """Names for new columns that replace none of the user's."""
    taken = {name_key(column.name) for column in table.stored}
    for name in wanted:
        free, number = name, 1
        while name_key(free) in taken:
            number += 1
            free = f"{name}_{number}"
        taken.add(name_key(free))
        yield free


@dataclass(eq=False)
class Fit:
    _data: Data
    _columns: Columns
    recipe: Recipe
    split: Split
    _models: list[Model]
    _own: Floats
    """A row of predictions for each model."""
    _tested: Floats
    """The same or, under cross-validation, those from the other folds."""
    _untested: list[LeftOut]
    _general_reasons: dict[str, str]
    doubts: list[str]

    def __post_init__(self) -> None:
        wanted = [*(name for name, _ in self.recipe.models), "fold" if self.recipe.folds else "part", "not_predicted"]
        *names, self._part, self._reason = _free_names(wanted, self._columns.table)
        self.fitted = dict(zip(names, self._models, strict=True))
        self.plan = Plan(self._columns.settings, self.recipe)
        self.family = self.split.outcomes
        self._is_divided = len(self.family.rows) > len(self._columns.table)

    def __repr__(self) -> str:
        return f"<Fit: {self.family.name} regression of '{self.settings.outcome}'. {self.split.description}>"

    @cached_property
    def table(self) -> Table:
        """The user's table with the predictions, each row's part or fold, and the reason where there is none."""
        added = dict(zip(self.fitted, self._tested, strict=True))
        if not self.split.column:
            added[self._part] = self.split.labels()
        table, rows = self._columns.table, self.family.rows
        if self._columns.left_out:
            reasons = np.full(len(table), None)
            for each in self._columns.left_out:
                reasons[each.rows] = each.reason
            added[self._reason] = reasons[rows]
        if self._is_divided and (counts := self._columns.settings.count):
            table, added[table.resolve(counts)] = table.take(rows), self.family.design.count
        return table.with_columns(added)

    @property
    def _freedoms(self) -> tuple[int, ...]:
        return tuple(round(model.freedom) for model in self._models)

    @cached_property
    def settings(self) -> Settings:
        """Those that evaluate `table`, whose files have already been read, joined and filtered."""
        chosen, has_parts = self._columns.settings, not self.split.has_folds
        read = {o.name: o.default for o in OPTIONS.values() if o.stage is Stage.READING and o.name not in _ABOUT_CELLS}
        only_ranks = chosen.kind == "survival" and chosen.for_model("horizon", 0) is None
        return replace(
            chosen,
            **read,
            # The pieces of a divided row share its ID, yet are no cluster.
            id=None if self._is_divided and not has_parts else chosen.id,
            prediction=tuple(self.fitted),
            scale=() if chosen.kind == "continuous" else ("score" if only_ranks else "probability",),
            split=(self.split.column or self._part) if has_parts else None,
            parameters=self._freedoms if has_parts and chosen.kind == "continuous" else (),
        )

    @cached_property
    def description(self) -> str:
        return account.what_was_fitted(self.plan, self.split, self._columns.table, self.analysis.study.event)

    @cached_property
    def source(self) -> Source:
        """The table of predictions, which knows how it was made."""
        told = " ".join([self.description, *account.model_sentences(self.fitted, self.split), *self.doubts])
        reasons = {each.reason: self._general_reasons.get(each.reason, each.reason) for each in self._columns.left_out}
        fitted = Fitted(self._data, self.plan, self.settings, told, self._reason, reasons)
        return Source(f"{PurePath(self._data.first.name).stem}_predictions", self.table, fitted)

    @cached_property
    def evaluation(self) -> Evaluation:
        """Every metric, figure and report, for the test rows unless another part is asked for."""
        files = OutputFiles(self._data.paths)
        return Evaluation(Analysis(Data(self.source), self.settings), files=files)

    @cached_property
    def analysis(self) -> Analysis:
        """Of training and test rows. Under cross-validation each row is there twice, once as either."""
        table, rows = self.table, len(self.table)
        if self.split.has_folds:
            both = dict(zip(self.fitted, np.hstack([self._own, self._tested]), strict=True))
            table = table.take(np.tile(np.arange(rows), 2))
            table = table.with_columns(both | {self._part: np.repeat([TRAIN, TEST], rows)})
        settings = replace(self.settings, split=self.settings.split or self._part, parameters=self._freedoms)
        return Analysis(Data(Source(table.name, table)), settings)

    @cached_property
    def notes(self) -> list[str]:
        """What happened to the rows."""
        table, id_column = self._columns.table, self._columns.settings.id
        notes = list(table.notes)
        if len(self.fitted) > 1:
            notes.append(
                "Models fitted together share their rows: a row that one cannot use is left out for all. A model "
                "fitted alone may so give other results."
            )
        for each in self._columns.left_out:
            names = names_in(table, each.rows[:_MOST_NAMED], id_column)
            if len(each.rows) > _MOST_NAMED:
                names.append("others")
            notes.append(each.sentence() + (f" By '{id_column}': {listing(names)}." if id_column else ""))
        for each in self._untested:
            if len(rows := each.rows[self._columns.usable[each.rows]]):
                which = f"{count(len(rows), 'row')} ({table.name_rows(rows)})"
                notes.append(f"Predicted, but neither fitted on nor tested: {which}, with {each.reason}.")
        if self._is_divided:
            notes.append("In the table of predictions, a row recurs in each part that has some of its count.")
        return notes

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return self.table.to_frame()

    @cached_property
    def results(self) -> pd.DataFrame:
        """Every metric, for each model and part."""
        return results.long_table(results.result_rows(self.analysis), results.RESULT_COLUMNS)

    @cached_property
    def models(self) -> pd.DataFrame:
        rows = [(name, [p.name for p in m.coding.predictors], m.penalty, m.freedom) for name, m in self.fitted.items()]
        return pd.DataFrame(rows, columns=["model", "predictors", "penalty", "degrees_of_freedom"])

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """In the predictors' own units: differences, log odds ratios or log hazard ratios."""
        first = 0 if self.family.has_intercept else 1
        rows = [(name, *pair) for name, model in self.fitted.items() for pair in model.coefficients()[first:]]
        return pd.DataFrame(rows, columns=["model", "term", "coefficient"])

    def as_document(self) -> dict[str, Any]:
        """Everything but the predictions, as strict JSON takes it."""
        return {
            "rows_read": len(self._columns.table),
            "kind": self.settings.kind,
            "split": self.split.description,
            "models": self.models.to_dict("records"),
            "coefficients": self.coefficients.to_dict("records"),
            "results": results.result_rows(self.analysis),
            "notes": [*self.doubts, *self.notes],
        }

"""The list of those selected. It is made from the table, since it also holds rows that no metric could use."""

from dataclasses import dataclass

import numpy as np

from metrics import Floats, Ints, Mask, Undefined
from metrics.continuous import places
from predcheck.samples import Focus, Study
from predcheck.samples.columns import USUAL_MISSING
from predcheck.samples.strata import Factor
from predcheck.samples.study import names_in
from predcheck.tables.numbers import HIGH_MISSING_CODES
from predcheck.text.spreadsheet import Frame, as_frame

NO_GROUP = "(no group)"


@dataclass(frozen=True, eq=False)
class Pool:
    """The rows of `Study.candidates` that have this model's prediction, in all repeats."""

    rows: Ints
    predicted: Floats
    observed: Floats
    groups: Factor

    @property
    def without_phenotype(self) -> int:
        return int(np.isnan(self.observed).sum())


def _numbers(study: Study, column: str, unmatched: Ints) -> Floats:
    """For the table's rows, then some that only one file has. Nothing asks about those, so a usual code is a gap."""
    settings = study.settings
    known = study.table.numbers(column, settings.missing, settings.keep).values
    if not len(unmatched):
        return known
    usual = [*USUAL_MISSING, *map(str, HIGH_MISSING_CODES)]
    further = study.candidates.take(unmatched).numbers(column, settings.missing, usual).values
    codes = [float(code) for code in usual if code not in study.table.codes_for(column, settings.keep)]
    is_far = np.where(further < 0, further < np.nanmin(known), further > 1.5 * np.nanmax(known))
    return np.append(known, np.where(np.isin(further, codes) & is_far, np.nan, further))


def pool(study: Study, focus: Focus) -> Pool:
    table, settings = study.candidates, study.settings
    predicted = _numbers(study, study.model_columns[focus.model], np.arange(len(study.table), len(table)))
    is_predicted = ~np.isnan(predicted)
    unmatched = len(study.table) + np.flatnonzero(is_predicted[len(study.table) :])
    observed = np.full(len(table), np.nan)
    observed[np.append(np.arange(len(study.table)), unmatched)] = _numbers(study, settings.outcome or "", unmatched)

    def belongs(is_member: Mask, is_unlabelled: Mask) -> Mask:
        """A label often comes with the phenotype, so a candidate without one belongs everywhere."""
        return is_member | (is_unlabelled & np.isnan(observed))

    wanted = is_predicted
    for column, label in ((settings.trait, focus.trait), (settings.split, focus.part)):
        if column and label:
            labels = table.labels(column, settings.missing)
            wanted = wanted & belongs(labels.codes == labels.find(label), labels.codes < 0)
    by = [table.labels(name, settings.missing) for name in settings.by]
    if focus.group is not None:
        groups = Factor(by, np.arange(len(table)), "by")
        names = np.array(groups.names, dtype=object)[groups.codes]
        wanted = wanted & belongs(names == focus.group, np.equal(names, None))  # type: ignore[call-overload]
    rows = np.flatnonzero(wanted)
    return Pool(rows, predicted[rows], observed[rows], Factor(by, rows, "by"))


def require_ids(study: Study, focus: Focus) -> None:
    if len(study.cells[focus.cell]) > 1 and study.id_column is None:
        raise Undefined("A list over repeats needs the ID column, which says which rows are the same individual.")


def selected(
    study: Study, focus: Focus, top: float, lower_is_better: bool, with_candidates: bool, within_groups: bool
) -> Frame:
    """Best first. An ID on several rows, or in several repeats, is one individual, ranked by its mean prediction."""
    found = pool(study, focus)
    names = np.array([name or NO_GROUP for name in found.groups.names], dtype=object)
    rows = as_frame(
        {
            "group": names[found.groups.codes] if within_groups else "",
            "id": names_in(study.candidates, found.rows, study.id_column),
            "predicted": found.predicted,
            "observed": found.observed,
        }
    )
    individuals = rows.groupby(["group", "id"], sort=False, as_index=False).agg(
        predicted=("predicted", "mean"), observed=("observed", "mean"), records=("observed", "count")
    )
    if not with_candidates:
        individuals = individuals[individuals["records"] > 0]
    by_group = individuals.groupby("group")["predicted"]
    rank, last_rank = (by_group.rank(method=end, ascending=lower_is_better).astype(int) for end in ("min", "max"))
    size = individuals["group"].map(by_group.size().map(lambda members: places(top, members)))
    listed = individuals.assign(rank=rank, tied_for_last_places=last_rank > size)[rank <= size]
    listed = listed.sort_values(["group", "rank"], kind="stable", ignore_index=True)
    return listed if within_groups else listed.drop(columns="group")

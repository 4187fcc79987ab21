"""Rows that say how many events there were among so many individuals."""

from dataclasses import dataclass, replace

import numpy as np

from metrics import Floats, InputError, Ints
from metrics.binary import BinarySample
from predcheck.samples.columns import Columns
from predcheck.samples.design import MOST_INDIVIDUALS
from predcheck.text.messages import naming


@dataclass(frozen=True, eq=False)
class Trials:
    """An entry for each row of the table. In a sample, a row's events and its other individuals are a row each."""

    events: Floats
    others: Floats

    def sources(self, used: Ints) -> Ints:
        """The table's row for each row of a sample."""
        return np.repeat(used, np.where((self.events[used] > 0) & (self.others[used] > 0), 2, 1))

    def individuals(self, sample: BinarySample, sources: Ints) -> BinarySample:
        """From a sample whose rows are the table's `sources`."""
        is_event = (np.diff(sources, prepend=-1) > 0) & (self.events[sources] > 0)
        counts = sample.design.count * np.where(is_event, self.events[sources], self.others[sources])
        if counts.sum() > MOST_INDIVIDUALS:
            raise InputError(naming("{trials} gives more individuals than can be counted exactly."))
        return replace(sample, design=sample.design.with_counts(counts), observed=is_event.astype(float))


def read_trials(columns: Columns, outcome: str, out_of: str) -> Trials:
    if columns.table.resolve(outcome) == columns.table.resolve(out_of):
        raise InputError(
            f"Column '{out_of}' cannot hold both the events and the individuals. " + naming("Change {trials}.")
        )
    events, trials = (
        columns.non_negative(outcome, "a number of events"),
        columns.non_negative(out_of, "a number of individuals"),
    )
    columns.refuse(trials % 1 > 0, out_of, trials, naming("but {trials} counts individuals, in whole numbers."))
    in_numbers = naming("but with {trials} the outcome is a whole number of events, not a share or a percentage.")
    columns.refuse((events % 1 > 0) | (columns.numbers(outcome).percent & (events > 0)), outcome, events, in_numbers)
    too_many = f"which is more events than there are individuals in '{out_of}'. "
    advice = naming("Correct it, or check that {trials} counts those with the event too.")
    columns.refuse(events > trials, outcome, events, too_many + advice)
    columns.leave_out(trials == 0, f"no individuals in '{out_of}'", out_of)
    if columns.settings.event is not None:
        columns.notes.append(naming("{event} is not used, since with {trials} the outcome counts the events."))
    return Trials(events, trials - events)

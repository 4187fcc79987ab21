"""Results for any model and group, computed on demand and remembered by the settings that they depend on."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from metrics import Estimate, Given, Metric, Progress, Undefined, applicable, bootstrap, over_repeats
from metrics.binary import BinarySample, cuts
from metrics.continuous import ContinuousSample
from metrics.survival import SurvivalSample
from predcheck.analysis.jobs import Jobs
from predcheck.analysis.resampling import Task, replicate
from predcheck.options import conversion
from predcheck.options.settings import FILE, ROWS, WHAT, Settings
from predcheck.samples import Focus, Study
from predcheck.samples.sources import Data
from predcheck.samples.strata import is_training

Result = TypeVar("Result")

BEING_COMPUTED = "The interval is being computed."
_FOR_EACH_CLASS = ("auc", "event_rate", "oe_ratio", "calibration_intercept", "calibration_slope", "ici")
_QUICK_ROWS = 400_000
_MOST_REMEMBERED = 200_000


@dataclass(frozen=True)
class Request:
    """One metric of one sample, or with a `reference` model the difference from it."""

    metric: Metric
    focus: Focus
    reference: int | None = None

    @property
    def sides(self) -> list[Focus]:
        return [self.focus] if self.reference is None else [self.focus, replace(self.focus, model=self.reference)]


class Analysis:
    """With `jobs`, slow work goes to the background and is missing until done; without, it is waited for."""

    def __init__(
        self, data: Data, settings: Settings, jobs: Jobs | None = None, previous: "Analysis | None" = None
    ) -> None:
        loaded = data.load(settings)
        conversion.check(settings)
        self.data, self.settings, self.jobs = data, settings, jobs
        self.progress: Progress | None = None
        self._study_key: Any = loaded, settings.values_in(WHAT, ROWS, FILE)
        reusable = previous and previous._study_key == self._study_key
        self.study: Study = previous.study if previous and reusable else Study(loaded, settings)
        self._givens: dict[Focus, Given] = {}
        if len(self.study.memory) > _MOST_REMEMBERED:
            self.study.memory.clear()

    def changed(self, **changes: Any) -> "Analysis":
        return Analysis(self.data, replace(self.settings, **changes), self.jobs, self)

    def waiting(self, progress: Progress | None = None) -> "Analysis":
        """The same analysis, but one that waits for its slow work."""
        twin = copy(self)
        twin.jobs, twin.progress = None, progress
        return twin

    def scale(self, model: int) -> str:
        return self.study.sample(replace(self.study.first_focus(), model=model)).prediction.scale

    def horizon(self, model: int) -> float | None:
        return self.settings.for_model("horizon", model) if self.study.kind == "survival" else None

    def reference_for(self, model: int) -> int | None:
        """The first model, or the first whose risks are for the same horizon; None for that model itself."""
        return next((other for other in range(model) if self.horizon(other) == self.horizon(model)), None)

    def as_binary(self, sample: Any) -> BinarySample:
        if isinstance(sample, SurvivalSample):
            return sample.at_horizon
        if isinstance(sample, ContinuousSample):
            assert self.settings.outcome_cut is not None
            return sample.cut_at(self.settings.outcome_cut)
        return sample

    def has_threshold_metrics(self, focus: Focus) -> bool:
        """Whether the outcome is, or has been reduced to, yes or no."""
        match self.study.kind:
            case "survival":
                return self.horizon(focus.model) is not None
            case "continuous":
                return None not in (self.settings.outcome_cut, self.settings.outcome)
            case "categorical":
                return focus.target is not None and not self.study.sample(replace(focus, target=None)).proportions
        return True

    def cut_source(self, focus: Focus) -> Focus:
        """The rows on which a cut is chosen: all groups together, of the training part if there is one."""
        parts = [part for trait, part, _ in self.study.cells if trait == focus.trait and is_training(part)]
        return replace(focus, part=parts[0] if parts else focus.part, group=None, repeat=0)

    def choose_cut(self, focus: Focus, goal: cuts.Goal) -> float:
        source, settings = self.cut_source(focus), self.settings
        return self.remember(
            ("cut", source, goal, settings.rule, settings.outcome_cut),
            lambda: cuts.choose(self.as_binary(self.study.sample(source)), goal, settings.rule),
        )

    def given(self, focus: Focus) -> Given:
        if focus not in self._givens:
            given = conversion.given_for(self.settings, focus.model)
            if not is_training(focus.part) or focus.group is not None:
                given = replace(given, parameters=None)
            if not self.has_threshold_metrics(focus):
                given = replace(given, threshold=None)
            elif self.settings.cut:
                given = replace(given, threshold=self._cut_if_any(focus, cuts.Goal.parse(self.settings.cut)))
            self._givens[focus] = given
        return self._givens[focus]

    def _cut_if_any(self, focus: Focus, goal: cuts.Goal) -> float | None:
        try:
            return self.choose_cut(focus, goal)
        except Undefined:
            return None

    def metrics(self, focus: Focus) -> list[Metric]:
        found = applicable(self.study.sample(focus), self.given(focus))
        if focus.target is None:
            return found
        if not self.has_threshold_metrics(focus):
            return [metric for metric in found if metric.key in _FOR_EACH_CLASS[1:]]
        at_cut = {"threshold", "min_sensitivity", "min_specificity"}
        return [metric for metric in found if metric.key in _FOR_EACH_CLASS or at_cut.intersection(metric.needs)]

    def comparisons(self, focus: Focus) -> list[Request]:
        reference = self.reference_for(focus.model)
        if reference is None:
            return []
        shared = self.metrics(replace(focus, model=reference))
        return [Request(m, focus, reference) for m in self.metrics(focus) if m.compared and m in shared]

    def remember(self, key: Hashable, make: Callable[[], Result]) -> Result:
        if key not in self.study.memory:
            self.study.memory[key] = make()
        return self.study.memory[key]

    def in_background(self, key: Hashable, label: str, work: Callable[[Progress | None], Result]) -> Result | None:
        """The result of slow work, or None while it runs in the background. Raises `Undefined` if the work did."""

        def attempt(progress: Progress | None) -> Any:
            try:
                return work(progress)
            except Undefined as reason:
                return Undefined(str(reason))

        result = self.study.memory.get(key)
        if result is None:
            result = self.jobs.result((self.study, key), label, attempt) if self.jobs else attempt(self.progress)
            self.study.memory[key] = result
        if isinstance(result, Undefined):
            raise Undefined(str(result))
        return result

    def estimate(self, metric: Metric, focus: Focus) -> Estimate:
        return self.estimates([Request(metric, focus)])[0]

    def estimates(self, requests: Sequence[Request]) -> list[Estimate]:
        """Each averaged over repeats. Those that need the bootstrap share one set of draws."""
        repeats = {focus: self.study.repeats(focus) for focus in {request.focus for request in requests}}
        singles = [[Request(r.metric, focus, r.reference) for focus in repeats[r.focus]] for r in requests]
        found = {single: self._without_bootstrap(single) for group in singles for single in group}
        if self.settings.resamples:
            # Intervals that need no refitting are quick, and should not wait for those that do.
            for refits in (False, True):
                waiting = [r for r, each in found.items() if each.awaits_bootstrap and r.metric.refits == refits]
                found |= self._with_bootstrap({request: found[request] for request in waiting}, refits)
        return [over_repeats([found[single] for single in group]) for group in singles]

    def is_ready(self, requests: Sequence[Request]) -> bool:
        """Whether these can be had without a wait. On large data, starts them in the background if they cannot."""
        if not self.jobs or len(self.study.used) * len(self.study.models) < _QUICK_ROWS:
            return True
        singles = [replace(request, focus=focus) for request in requests for focus in self.study.repeats(request.focus)]
        keys = frozenset(map(self._result_key, singles))

        def compute(progress: Progress | None) -> bool:
            for done, single in enumerate(singles):
                if progress:
                    progress(done / len(singles))
                self._without_bootstrap(single)
            return True

        return keys <= self.study.memory.keys() or bool(
            self.in_background(keys, "Computing the other results", compute)
        )

    def _result_key(self, request: Request) -> Hashable:
        return self.settings.level, *(self._key(request.metric, side) for side in request.sides)

    def _key(self, metric: Metric, focus: Focus) -> Hashable:
        return metric, focus, metric.narrowed(self.given(focus))

    def _without_bootstrap(self, request: Request) -> Estimate:
        metric, sides, level = request.metric, request.sides, self.settings.level

        def compute() -> Estimate:
            samples, givens = [self.study.sample(side) for side in sides], [self.given(side) for side in sides]
            if request.reference is None:
                return metric.estimate(samples[0], givens[0], level)
            return metric.compare(samples[0], samples[1], (givens[0], givens[1]), level)

        return self.remember(self._result_key(request), compute)

    def _replicate_key(self, metric: Metric, focus: Focus) -> Hashable:
        return "replicates", self.settings.resamples, self.settings.seed, self._key(metric, focus)

    def _with_bootstrap(self, estimates: dict[Request, Estimate], refits: bool) -> dict[Request, Estimate]:
        wanted = {
            self._replicate_key(request.metric, side): Task(request.metric, side, self.given(side))
            for request in estimates
            for side in request.sides
        }
        memory = self.study.memory
        if not wanted.keys() <= memory.keys():
            work = partial(replicate, self.study, wanted, self.settings.resamples, self.settings.seed)
            self.in_background(frozenset(wanted), "Refitting in each resample" if refits else "Resampling", work)

        def finished(request: Request, estimate: Estimate) -> Estimate:
            draws: list[Any] = [memory.get(self._replicate_key(request.metric, side)) for side in request.sides]
            if any(each is None for each in draws):
                return replace(estimate, note=BEING_COMPUTED)
            design, paired = self.study.sample(request.focus).design, len(draws) == 2
            replicates = draws[0] - draws[1] if paired else draws[0]
            return bootstrap.percentile_interval(estimate, replicates, design, self.settings.level, paired)

        return {request: finished(request, estimate) for request, estimate in estimates.items()}

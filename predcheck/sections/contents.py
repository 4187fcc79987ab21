"""Every section: where it goes, when it applies, the settings that steer it, and the figures and tables in it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from metrics import InputError, Undefined
from predcheck.sections import (
    calibration,
    classes,
    compare,
    concordance,
    decisions,
    genetics,
    groups,
    residuals,
    sample_size,
    selection,
    summary,
    threshold,
)
from predcheck.sections.blocks import Block, Download, Figure, Grid, Text, flattened
from predcheck.sections.view import View


@dataclass(frozen=True)
class Section:
    name: str
    page: str
    title: str
    build: Callable[[View], Iterable[Block]]
    condition: Callable[[View], object]
    items: str
    """The names of its figures and tables, separated by spaces."""
    controls: tuple[str, ...] = ()
    """Settings that a page folds away beneath it."""
    asks: tuple[str, ...] = ()
    """Settings that it is about, which a page shows above it."""
    per_class: bool = False
    """Whether it shows one class of a categorical outcome at a time."""
    per_model: bool = True

    def seen(self, view: View) -> View:
        targets = view.study.targets
        return view.at(target=(view.focus.target or targets[0]) if self.per_class and targets else None)

    def applies(self, view: View) -> bool:
        return bool(self.condition(self.seen(view)))

    def blocks(self, view: View) -> list[Block]:
        """Where something is undefined, what came before it and then the reason."""
        blocks: list[Block] = []
        try:
            with np.errstate(all="ignore"):
                blocks.extend(self.build(self.seen(view)))
        except Undefined as reason:
            blocks.append(Text(f"{'The rest' if blocks else 'This'} cannot be shown. {reason}", "doubt"))
        return blocks


def _is(*kinds: str) -> Callable[[View], bool]:
    return lambda view: view.study.kind in kinds


def _has(*keys: str) -> Callable[[View], object]:
    return lambda view: view.first_of(*keys)


def _is_yes_or_no(view: View) -> bool:
    return view.analysis.has_threshold_metrics(view.focus)


SUMMARY, THRESHOLD, SELECTION, CALIBRATION, RESIDUALS, C_INDEX, COMPARE = (
    "Summary",
    "ROC and threshold",
    "Selection",
    "Calibration",
    "Residuals",
    "c-index",
    "Compare",
)

# fmt: off
SECTIONS = {section.name: section for section in (
    Section("summary", SUMMARY, "Results", summary.summary, lambda _: True, "metrics parts traits",
            ("horizon", "heritability", "parameters")),
    Section("classes", SUMMARY, "Classes", classes.classes, _is("categorical"),
            "class_table each_class divergence most_divergent divergences"),
    Section("lr_method", SUMMARY, "LR method", genetics.lr_method, _has("lr_bias"), "lr", ("genetic_variance",)),
    Section("sample_size", SUMMARY, "Can this sample tell?", sample_size.sample_size,
            lambda view: _is("binary", "survival")(view) and _is_yes_or_no(view), "rows_needed",
            ("auc_width", "oe_width", "slope_width")),
    Section("liability", SUMMARY, "Liability scale", genetics.liability, _is("binary"), "risk_by_quantile auc_ceiling",
            asks=("prevalence", "heritability", "heritability_scale")),
    Section("explore", THRESHOLD, "Explore", threshold.explore, lambda view: _is_yes_or_no(view) or view.has("pearson"),
            "roc distributions confusion rates optimism thresholds", ("rule",), ("outcome_cut",), per_class=True),
    Section("decision", THRESHOLD, "Decision curve", decisions.decision, decisions.has_risks,
            "decision_curve interventions_avoided", per_class=True),
    Section("precision", THRESHOLD, "Precision-recall", threshold.precision_recall,
            lambda view: _is_yes_or_no(view) and view.has("average_precision"), "precision_recall", per_class=True),
    Section("rule_in_out", THRESHOLD, "Rule out, rule in", decisions.two_cuts, _is_yes_or_no, "two_cuts",
            asks=("min_sensitivity", "min_specificity"), per_class=True),
    Section("select", SELECTION, "Selection", selection.selection, _has("pearson"),
            "selection selected selection_curve", ("lower_is_better", "with_candidates")),
    Section("curve", CALIBRATION, "Curve", calibration.calibration, _is("binary", "survival", "categorical"),
            "calibration", ("horizon",), per_class=True),
    Section("recalibrate", CALIBRATION, "Recalibrate", calibration.recalibrate,
            lambda view: view.study.kind == "binary" and view.has("brier"),
            "recalibration recalibration_curve recalibration_formula recalibrated", asks=("recalibrate",)),
    Section("errors", RESIDUALS, "Residuals", residuals.residuals, _has("bias"),
            "observed_predicted residuals residual_distribution qq mse_parts worst_rows binned_residuals"),
    Section("c_index", C_INDEX, "Pairs and risk groups", concordance.c_index, _is("binary", "survival"),
            "pairs risk_groups at_risk cumulative_incidence status_codes"),
    Section("over_time", C_INDEX, "Over time", concordance.over_time, _is("survival"),
            "auc_over_time c_over_time still_followed"),
    Section("compare", COMPARE, "Models", compare.models, lambda view: len(view.study.models) > 1,
            "models differences roc_models calibration_models decision_models", per_model=False),
    Section("rankings", COMPARE, "Rankings", compare.rankings,
            lambda view: len(view.study.models) > 1 and view.study.kind == "continuous",
            "agreement model_scatter movers", ("top", "lower_is_better"), per_model=False),
    Section("by_group", COMPARE, "Groups", groups.groups, lambda view: view.settings.by,
            "forest random_effects groups roc_groups calibration_groups", asks=("group_metric",)),
)}
# fmt: on


def section_with(name: str, view: View) -> Section:
    """The section of this name, or the one that holds a figure or table of this name."""
    offered = [section for section in SECTIONS.values() if section.applies(view)]
    for section in offered:
        if name in (section.name, *section.items.split()):
            return section
    listed = "; ".join(f"{section.name} ({section.items.replace(' ', ', ')})" for section in offered)
    raise InputError(f"There is no '{name}' for these data. The sections, with what they may hold, are: {listed}.")


def item(name: str, view: View) -> Grid | Figure | Download:
    blocks = list(flattened(section_with(name, view).blocks(view)))
    named = {block.name: block for block in blocks if isinstance(block, Grid | Figure | Download)}
    if name not in named:
        said = [block.text for block in blocks if isinstance(block, Text) and (block.role == "doubt" or not named)]
        there = [f"Its section has: {', '.join(named)}."] * bool(named)
        raise InputError(
            " ".join([f"There is no figure or table '{name}' for these data and settings.", *said, *there])
        )
    return named[name]

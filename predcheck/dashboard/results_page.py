"""A page of results: one tab for each section that applies."""

from functools import partial
from typing import Any

import streamlit as st

from metrics import InputError
from predcheck.dashboard import browsers, controls, drawing, opening
from predcheck.dashboard.navigation import path_of, sections_of
from predcheck.dashboard.workspace import Workspace
from predcheck.options.conversion import with_options
from predcheck.options.settings import OPTIONS, PER_MODEL, Settings, per_model
from predcheck.sections.blocks import Text
from predcheck.sections.declaration import Section
from predcheck.sections.groups import forest_metrics
from predcheck.sections.view import View


def view_or_guidance(workspace: Workspace) -> View | None:
    """Without usable data, says what to do instead."""
    if workspace.data is None:
        drawing.say("There are no data yet. Try an example, or bring your own.", "lead")
        st.page_link(path_of("Data"), label="Upload or paste your data", icon=":material/upload:")
        opening.examples(workspace, go_to=None)
        return None
    try:
        return workspace.view()
    except InputError as refusal:
        drawing.refusal(refusal)
        st.page_link(path_of("Data"), label="Settle this on the Data page", icon=":material/arrow_back:")
        return None


def _for_this_model(view: View, name: str, value: Any, shared: bool) -> tuple[Any, ...]:
    return per_model([value]) if shared else getattr(view.settings.with_value(name, value, view.focus.model), name)


def _models_share_units(view: View) -> bool:
    if view.study.kind in ("continuous", "categorical"):
        return True
    units = {(each.prediction.scale, each.horizon) for each in view.models}
    return len(units) == 1 and view.prediction.is_probability


def _chosen(workspace: Workspace, choice: dict[str, Any]) -> None:
    """Apply what the user chose in an explorer."""
    if workspace.data is None:
        return
    view = workspace.view()
    checked = with_options(
        Settings(), {name: choice[name] for name in choice.keys() & {"threshold", "cut", "prevalence", "top"}}
    )
    if "threshold" in choice:
        thresholds = _for_this_model(view, "threshold", checked.for_model("threshold", 0), _models_share_units(view))
        workspace.set_options(threshold=thresholds, cut=None, threshold_explored=True)
    elif "cut" in choice:
        workspace.set_options(threshold=(), cut=checked.cut, threshold_explored=False)
    else:
        workspace.set_options(**{name: getattr(checked, name) for name in choice.keys() & {"prevalence", "top"}})


def _control(workspace: Workspace, name: str, view: View) -> None:
    if name == "group_metric":
        labels = {key: metric.label for key, metric in forest_metrics(view).items()}
        shown = view.settings.group_metric if view.settings.group_metric in labels else next(iter(labels))
        controls.choose(
            "Metric", name, shown, labels, lambda key: workspace.set_options(group_metric=key), help=OPTIONS[name].help
        )
    elif name in PER_MODEL:
        option, shared = OPTIONS[name], name == "horizon" and len(view.settings.horizon) <= 1

        def changed(value: Any) -> None:
            workspace.set_options(**{name: _for_this_model(view, name, value, shared)})

        value = view.settings.for_model(name, view.focus.model)
        controls.number(option.label, f"setting-{name}", value, changed, option.type, help=option.help)
    else:
        controls.setting(name, view.settings, workspace.set_options)


def _controls(workspace: Workspace, names: list[str], view: View) -> None:
    controls.in_rows(partial(_control, workspace, name, view) for name in names)


def _section(workspace: Workspace, section: Section, view: View) -> None:
    names = [option.name for option in section.controls(view)]
    folded = [name for name in names if name not in section.is_about]
    _controls(workspace, [name for name in section.is_about if name in names], view)
    with st.spinner("Computing…"):
        blocks = workspace.blocks(section, view)
    if view.focus.group is not None and section.name != "by_group":
        drawing.draw([Text(f"Only the group '{view.focus.group}' is shown. Change that in the sidebar.", "aside")], "")
    drawing.draw(blocks, section.name, partial(_chosen, workspace))
    if folded:
        with st.expander("Options"):
            _controls(workspace, folded, view)


def show(title: str) -> None:
    workspace = browsers.current()
    view = view_or_guidance(workspace)
    if view is None:
        return
    sections = {section.tab.title: section for section in sections_of(title) if section.applies(view)}
    if not sections:
        drawing.say("This page does not apply to these data.", "lead")
        st.page_link(path_of("Summary"), label="Go to the Summary", icon=":material/arrow_forward:")
    elif len(sections) == 1:
        _section(workspace, next(iter(sections.values())), view)
    else:
        tabs = st.tabs(list(sections), key=f"tabs-{title}", on_change="rerun")
        for tab, section in zip(tabs, sections.values(), strict=True):
            if tab.open:
                with tab:
                    _section(workspace, section, view)

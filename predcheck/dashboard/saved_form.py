"""On the Data page: loaded settings that wait for a file, or for answers."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from predcheck.dashboard import controls, drawing, file_form, loading, opening
from predcheck.dashboard.workspace import Workspace
from predcheck.saved.gaps import Gap, Lack
from predcheck.saved.waiting import Waiting

_LABELS = {
    Lack.LAYOUT: "Read it with",
    Lack.COLUMN: "The column that takes its place",
    Lack.SECOND_KEY: "The column that takes its place",
    Lack.VALUE: "The value that takes its place",
    Lack.TRAIT: "The trait that takes its place",
}
_NO_ANSWER = {Lack.LAYOUT: "What is detected", Lack.SECOND_KEY: "None: match row by row"}


def _later(workspace: Workspace, step: Callable[[Workspace], None]) -> Callable[[], None]:
    """It may fit a model, which should happen under the page's spinner."""
    return lambda: workspace.arrivals.append(partial(step, workspace))


def _discard_button(workspace: Workspace) -> None:
    st.button("Discard these settings", on_click=loading.discard, args=(workspace,), type="tertiary")


def awaiting_data(workspace: Workspace) -> None:
    if not (waiting := workspace.waiting):
        with st.expander("Load saved settings", type="compact"):
            opening.saved_settings(workspace)
        return
    files = (waiting.loaded.fit or waiting.loaded).files
    which = "the first of their files" if files.tables > 1 else "the data"
    with st.container(horizontal=True, vertical_alignment="center"):
        drawing.say(f"The settings in {waiting.name} are loaded. Now bring {which}.", "done")
        _discard_button(workspace)


def _question(waiting: Waiting, number: int, gap: Gap) -> None:
    def changed(place: int | None) -> None:
        if place is None:
            waiting.answers.pop(gap, None)
        else:
            waiting.answers[gap] = choices[place]

    choices = [*gap.choices, None]
    none = _NO_ANSWER.get(gap.lack, "None: match row by row" if gap.options == ("on",) else "None: do without")
    names = {place: none if choice is None else choice for place, choice in enumerate(choices)}
    chosen = choices.index(waiting.answers[gap]) if gap in waiting.answers else None
    with st.container(gap="xsmall"):
        drawing.say(gap.sentence, "doubt")
        controls.choose(_LABELS[gap.lack], f"gap-{number}", chosen, names, changed, empty="Choose", width=380)


def _second_file(workspace: Workspace) -> None:
    label = "A further file" if workspace.data and workspace.data.others else "The second file"
    opening.uploader(workspace, label, "second", partial(file_form.add_file, workspace))


def _awaiting_file(workspace: Workspace, waiting: Waiting) -> None:
    def do_without() -> None:
        waiting.answers = dict.fromkeys(waiting.gaps)
        _later(workspace, loading.take_answers)()

    is_list = waiting.gaps[0].lack is Lack.LIST
    awaited = "the list of IDs to keep" if is_list else "the second file"
    drawing.say(f"The settings in {waiting.name} are loaded, and wait for {awaited}.", "done")
    if is_list:
        opening.uploader(workspace, "The list of IDs", "only", partial(file_form.use_list, workspace))
    else:
        _second_file(workspace)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Go on without it", on_click=do_without)
        _discard_button(workspace)


def _remove_second(workspace: Workspace) -> None:
    file_form.remove_last_file(workspace)
    loading.resume(workspace)


def _mend(workspace: Workspace) -> None:
    loading.mend_in_fit_tab(workspace)
    st.session_state["tabs-Data"] = "Fit a model"


def show(workspace: Workspace, waiting: Waiting) -> None:
    assert workspace.data
    if any(gap.lack in (Lack.SECOND_FILE, Lack.LIST) for gap in waiting.gaps):
        _awaiting_file(workspace, waiting)
        return
    drawing.say(f"The settings in {waiting.name} are loaded, but do not fit these data yet.", "lead")
    lacks_file = len(workspace.data.sources) < (waiting.saved.fit or waiting.saved).files.tables
    if lacks_file and not (waiting.is_fitted or waiting.told):
        drawing.say("They were saved with a further file. Add it below, or answer these questions.")
    if waiting.refusal:
        drawing.refusal(waiting.refusal)
    for number, gap in enumerate(waiting.gaps):
        _question(waiting, number, gap)
    with st.container(horizontal=True, vertical_alignment="center"):
        if waiting.gaps:
            is_open = len(waiting.answers) < len(waiting.gaps)
            take = _later(workspace, loading.take_answers)
            st.button("Apply the settings", on_click=take, type="primary", disabled=is_open)
        if waiting.is_fit_refused:
            st.button("Settle this in “Fit a model”", on_click=_mend, args=(workspace,), type="primary")
        if waiting.told and not waiting.is_fitted:
            st.button("Change my answers", on_click=_later(workspace, loading.start_again))
        if workspace.data.second:
            st.button("Remove the last file", on_click=_later(workspace, _remove_second))
        _discard_button(workspace)
    if lacks_file or any(gap.lack is Lack.COLUMN for gap in waiting.gaps):
        with st.expander("Add a second file", expanded=lacks_file):
            _second_file(workspace)

"""Widgets that show a setting and change it. The workspace holds the value, so it outlives the widget."""

import math
import re
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Literal

import streamlit as st

from predcheck.dashboard.workspace import Workspace
from predcheck.options.settings import OPTIONS, Settings
from predcheck.text.wording import exact

Apply = Callable[..., None]

REQUIRED = "Choose"
"""The placeholder of a list that has no entry for "none"."""
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western (Windows)",
    "mac_roman": "Western (older Macs)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
CHOICE_NAMES = {
    "binary": "Yes or no",
    "continuous": "A measurement",
    "survival": "Time to an event",
    "categorical": "Several classes",
    "ge": "A prediction equal to the threshold is flagged",
    "gt": "A prediction equal to the threshold is not flagged",
    "dmy": "Day first (31/01/2024)",
    "mdy": "Month first (01/31/2024)",
    "intercept": "The intercept alone",
    "slope": "Intercept and slope",
}


def in_rows(fields: Iterable[Callable[[], None]], across: int = 3, align: Literal["top", "bottom"] = "bottom") -> None:
    listed = list(fields)
    for start in range(0, len(listed), across):
        for column, field in zip(st.columns(across, vertical_alignment=align), listed[start:], strict=False):
            with column:
                field()


def controlled(
    widget: Callable[..., Any], key: str, value: Any, changed: Callable[[Any], None], /, *args: Any, **options: Any
) -> None:
    """A value that was changed from elsewhere gets a new widget.

    The browser reports the old widget's value until it hears of the change, which would undo that change.
    """
    state, name = st.session_state, key
    key, was_edited = state.get(f"{name}-key", name), state.pop(f"{name}-edited", False)
    if not was_edited and state.get(key, value) != value:
        key = state[f"{name}-key"] = f"{name}-{secrets.token_hex(4)}"

    def report() -> None:
        state[f"{name}-edited"] = True
        if state[key] != value:
            changed(state[key])

    state[key] = value
    if widget is st.multiselect:
        options.setdefault("wrap", True)
    widget(*args, key=key, on_change=report, **options)


def choose(
    label: str,
    key: str,
    value: Any,
    names: Mapping[Any, str],
    changed: Callable[[Any], None],
    empty: str | None = None,
    **options: Any,
) -> None:
    """A list of options, shown as plain text. `empty` names an entry for no value.

    Streamlit's own clearable list is not used, since Escape empties it.
    """
    listed = ({"": empty} if empty else {}) | dict(names)
    shown = value if value in names else "" if empty else None
    controlled(
        st.selectbox,
        # A list that began empty would stay clearable under the same key.
        f"{key}-empty" if shown is None else key,
        shown,
        lambda new: changed(None if new == "" else new),
        label,
        list(listed),
        index=None if shown is None else 0,
        format_func=lambda each: listed.get(each, ""),
        **options,
    )


def setting(
    name: str, settings: Settings, apply: Apply, among: Sequence[str] | Mapping[str, str] | None = None, **options: Any
) -> None:
    """The control that suits the option. `among` holds the columns or labels that it can take."""
    option, value, key = OPTIONS[name], getattr(settings, name), f"{options.pop('scope', 'setting')}-{name}"
    label, options = options.pop("label", option.label), {"help": option.help} | options

    def changed(new: Any) -> None:
        apply(**{name: tuple(new) if option.repeats else option.default if new in (None, "") else new})

    if option.choices:
        among = among or {each: CHOICE_NAMES.get(each, each.capitalize()) for each in option.choices}
    if option.repeats:
        offered = list(dict.fromkeys([*(among or ()), *value]))
        controlled(st.multiselect, key, list(value), changed, label, offered, **{"placeholder": "None"} | options)
    elif among is not None:
        names = dict(among) if isinstance(among, Mapping) else {each: each for each in among}
        if option.default is None and options.get("placeholder") != REQUIRED:
            options["empty"] = options.pop("placeholder", "None")
        choose(
            label, key, value, names | ({} if value is None or value in names else {value: value}), changed, **options
        )
    elif option.type is bool:
        controlled(st.checkbox, key, value, changed, label, **options)
    elif option.type is str:
        controlled(st.text_input, key, value or "", changed, label, **options)
    else:
        number(label, key, value, changed, option.type, option.in_percent, **options)


def field(workspace: Workspace, name: str, among: Any = None, **options: Any) -> Callable[[], None]:
    """A control of the Data page, to be drawn when called."""
    return partial(setting, name, workspace.settings, workspace.change_reading, among, **options)


def number(
    label: str,
    key: str,
    current: Any,
    changed: Callable[[Any], None],
    kind: type,
    in_percent: bool = False,
    **options: Any,
) -> None:
    """A text field that can be left empty, and takes 0,02 and 2% as well as 0.02. Escape would empty a number field."""

    def typed(text: str) -> None:
        digits = text.strip().replace(",", ".").replace("−", "-")
        try:
            value = float(digits.removesuffix("%")) if digits else None
        except ValueError:
            value = math.nan
        if value and (in_percent or digits.endswith("%")):
            value = round(value / 100, 15)
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text.strip()):
            st.toast("That comma could mark thousands or decimals. Leave it out, or use a point.")
        elif value is None or (math.isfinite(value) and kind(value) == value):
            changed(value if value is None else kind(value))
        else:
            st.toast(f"“{label}” must be a {'whole number' if kind is int else 'number'}.")

    shown = "" if current is None else exact(round(100 * current, 12) if in_percent else current)
    controlled(st.text_input, key, shown, typed, f"{label} (%)" if in_percent else label, **options)

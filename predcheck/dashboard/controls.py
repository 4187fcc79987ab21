"""Widgets that show a setting and change it. The workspace holds the value, so it outlives the widget."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

import streamlit as st

from predcheck.settings import OPTIONS, Settings

Apply = Callable[..., None]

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
    st.session_state[key] = value
    widget(*args, key=key, on_change=lambda: changed(st.session_state[key]), **options)


def choose(
    label: str, key: str, value: Any, names: Mapping[Any, str], changed: Callable[[Any], None], **options: Any
) -> None:
    """A list of options, whose names are shown as plain text."""
    shown = value if value in names else None
    options.setdefault("index", None if shown is None else 0)
    controlled(
        st.selectbox, key, shown, changed, label, list(names), format_func=lambda each: names.get(each, ""), **options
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
        clearable = {"index": None, "placeholder": "None"} if option.default is None else {}
        choose(
            label,
            key,
            value,
            names | ({} if value is None or value in names else {value: value}),
            changed,
            **clearable | options,
        )
    elif option.type is bool:
        controlled(st.checkbox, key, value, changed, label, **options)
    elif option.type is str:
        controlled(st.text_input, key, value or "", changed, label, **options)
    else:
        number(label, key, value, changed, option.type, **options)


def number(label: str, key: str, current: Any, changed: Callable[[Any], None], kind: type, **options: Any) -> None:
    """It can be left empty."""
    style = {"step": 1} if kind is int else {"step": 0.05, "format": "%g"}
    controlled(
        st.number_input,
        key,
        current if current is None else kind(current),
        changed,
        label,
        value=None,
        **style | options,
    )

"""The Learn page. The address holds a lesson's whole state, so a link shows others the same picture."""

from collections.abc import Mapping
from functools import partial
from itertools import groupby

import streamlit as st

from predcheck.dashboard import controls, drawing
from predcheck.lessons import LESSONS, Control, Lesson, differences, glossary
from predcheck.lessons.lesson import SEED
from predcheck.markup import block_html
from predcheck.sections.blocks import Text


def _go_to(key: str, values: Mapping[str, float]) -> None:
    st.query_params.from_dict({"lesson": key} | {name: f"{value:g}" for name, value in values.items()})


def _slider(lesson: Lesson, control: Control, state: Mapping[str, float]) -> None:
    controls.controlled(
        st.slider,
        f"lesson-{lesson.key}-{control.name}",
        state[control.name],
        lambda value: _go_to(lesson.key, {**state, control.name: value}),
        control.label,
        min_value=control.low,
        max_value=control.high,
        step=control.step,
        format="%g" + control.unit.replace("%", "%%"),
        help=control.help,
    )


def _lessons() -> None:
    link = st.query_params.to_dict()
    lesson = LESSONS.get(link.get("lesson", "")) or next(iter(LESSONS.values()))
    seed = SEED.read(link.get(SEED.name))
    state = lesson.values(link) | {SEED.name: seed}
    panel, picture = st.columns([1, 3.1], gap="medium")
    with panel:
        titles = {key: f"{number}. {each.title}" for number, (key, each) in enumerate(LESSONS.items(), 1)}
        controls.choose("Lesson", "lesson", lesson.key, titles, partial(_go_to, values={}))
        for control in lesson.controls:
            _slider(lesson, control, state)
        following = state | {SEED.name: seed % SEED.high + 1}
        st.button("Draw a new sample", on_click=_go_to, args=(lesson.key, following), width="stretch")
        drawing.say(f"Simulated sample {seed}. This page's address is a link to exactly this picture.", "aside")
    with picture.container(gap="xsmall"):
        drawing.say(lesson.question)
        drawing.draw(lesson.blocks(state, seed), "lesson")
        with st.expander("The formula"):
            drawing.draw([Text(line, "formula") for line in lesson.formula], "formula")


def _passages(passages: list[list[Text]]) -> None:
    """In one element: one for each paragraph would make the whole glossary slow to draw."""
    style = "display: grid; gap: 0.35rem; max-width: 52rem; margin-bottom: 1.4rem"
    parts = (f'<section style="{style}">{"".join(map(block_html, passage))}</section>' for passage in passages)
    st.html(f'<div class="pc">{"".join(parts)}</div>')


def _glossary() -> None:
    query = st.text_input("Search", placeholder="A name, such as recall, c-index or pROC", width=420, key="glossary")
    entries, found = glossary.search(query), differences.search(query)
    if found:
        question = "Why does my number differ from pROC, scikit-learn, lifelines or rms?"
        with st.expander(question, expanded=not entries):
            by_tool = [
                [Text(tool, "heading"), *(Text(f"{each.topic}: {each.explanation}") for each in own)]
                for tool, own in groupby(found, lambda each: each.tool)
            ]
            _passages([*by_tool, [Text(differences.VERSIONS, "aside")]])
    if entries:
        _passages([[Text(glossary.NOTATION, "aside")], *(entry.blocks() for entry in entries)])
    elif not found:
        drawing.say("Nothing matches. Try one word, or its first letters.")


def show() -> None:
    lessons, terms = st.tabs(["Lessons", "Glossary"], key="tabs-Learn", on_change="rerun")
    with lessons if lessons.open else terms:
        _lessons() if lessons.open else _glossary()

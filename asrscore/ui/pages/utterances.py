"""The diffs: a filtered, sorted, paged list, or one utterance opened."""

import math

import streamlit as st
from markupsafe import Markup

from asrscore.analysis.fields import fields
from asrscore.analysis.select import FOCUS_KEYS, ORDERS, SHOW, Query, Selection, select
from asrscore.errors import counted
from asrscore.present import export, markup, sections, sentences
from asrscore.present.cards import card
from asrscore.ui import pickers, state, view
from asrscore.ui.pickers import IN_URL

_LINES_PER_PAGE = 80

scores = state.scores()


def drop(*parameters: str) -> None:
    for name in parameters:
        st.query_params.pop(name, None)


def start_over() -> None:
    st.session_state.p = 1
    drop("utt", "at")


def filters() -> Query:
    first, second, third, fourth, fifth = st.container(key="filters").columns([2.2, 3, 1.9, 1.9, 1.8])
    search = first.text_input(
        "Search", placeholder="A word or an id", key="search", type="search", on_change=start_over, **IN_URL
    )
    with second:
        arms = pickers.arms(scores, "arms", start_over)
    show = third.selectbox("Show", SHOW, key="show", on_change=start_over, **IN_URL)
    order = fourth.selectbox("Sort by", ORDERS, key="order", on_change=start_over, **IN_URL)
    field = fifth.selectbox(
        "Filter by", list(fields(scores)), None, key="field", placeholder="Any field", on_change=start_over, **IN_URL
    )
    values = (
        st.multiselect(
            "Values",
            fields(scores)[field].values,
            key="values",
            placeholder="Choose values",
            on_change=start_over,
            label_visibility="collapsed",
            **IN_URL,
        )
        if field
        else []
    )
    focus = tuple((key, st.query_params[key]) for key in FOCUS_KEYS if key in st.query_params)
    return Query(arms, search, show, order, field, tuple(values), focus)


def downloads(query: Query, selection: Selection) -> None:
    def rows() -> list[export.Row]:
        return list(export.transcript_rows(scores, query.arms, selection.utterances.tolist()))

    makers = {
        "CSV": ("csv", lambda: export.for_spreadsheet(rows())),
        "JSON lines": ("jsonl", lambda: export.to_json_lines(rows())),
    }
    for label, (suffix, make) in makers.items():
        st.download_button(
            label,
            make,
            f"utterances.{suffix}",
            icon=":material/download:",
            type="tertiary",
            on_click="ignore",
            help="Download the whole selection.",
        )


def one_utterance(query: Query, selection: Selection, at: int) -> None:
    st.button("Back to the list", icon=":material/arrow_back:", type="tertiary", on_click=drop, args=("utt", "at"))
    place = st.query_params.get("at", "")[:9]
    opened = card(
        scores,
        query.arms,
        at,
        marks=selection.marks([at]),
        playable=view.playable(at),
        place=int(place) if place.isdecimal() else 0,
    )
    view.show(sections.summary_line(""), opened, key="diffs")


def page_of_utterances(query: Query, selection: Selection) -> None:
    found, size = len(selection.utterances), max(3, min(20, _LINES_PER_PAGE // (len(query.arms) + 1)))
    with st.container(horizontal=True, vertical_alignment="center"):
        count = Markup("<strong>{}</strong> {}").format(
            counted(found, "utterance"), markup.text(sentences.focus(dict(query.focus)))
        )
        with st.container(width="stretch"):
            view.show(sections.summary_line(count))
        if query.focus:
            st.button("Clear", icon=":material/close:", type="tertiary", on_click=drop, args=FOCUS_KEYS)
        if found:
            downloads(query, selection)
    if not found:
        view.show(markup.callout("Nothing matches. Clear the search or loosen a filter."))
        return
    listing = st.container()
    with st.container(horizontal_alignment="center"):
        page = st.pagination(math.ceil(found / size), key="p", **IN_URL) if found > size else 1
    shown = selection.utterances[(page - 1) * size : page * size].tolist()
    marks = selection.marks(shown)
    with listing:
        view.show(*(card(scores, query.arms, at, marks=marks, playable=view.playable(at)) for at in shown), key="diffs")


query = filters()
opened = scores.positions.get(st.query_params.get("utt", ""))
if opened is None:
    page_of_utterances(query, select(scores, query))
else:
    one_utterance(query, select(scores, query), opened)

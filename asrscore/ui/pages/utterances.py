"""The diffs: a filtered, sorted, paged list, or one utterance opened."""

import math
from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from asrscore.analysis.fields import fields
from asrscore.analysis.select import Focus, Query, in_own_metric, select
from asrscore.errors import counted, quoted
from asrscore.present import markup, sections, sentences
from asrscore.present.cards import card
from asrscore.present.view import View
from asrscore.scoring import Scores
from asrscore.server.visit import Visit
from asrscore.ui import display, steps

_LINES_PER_PAGE = 80
# A filter that changes leads to the top of the list.
_TOP = {"p": 1, "utt": "", "at": 0}
_SHOW = {
    "all": "All utterances",
    "errors": "With errors",
    "substitutions": "Substitutions",
    "deletions": "Deletions",
    "insertions": "Insertions",
    "disagree": "Arms disagree",
    "worse": "First arm worse",
    "better": "First arm better",
    "correct": "No errors",
    "forgiven": "Something forgiven",
}
_ORDERS = {
    "errors": "Most errors",
    "rate": "Highest error rate",
    "difference": "Largest difference",
    "worst": "First arm worst",
    "best": "First arm best",
    "file": "File order",
}


def _filters(view: View, scores: Scores) -> None:
    first, second, third, fourth, fifth = st.container(key="filters").columns([2.2, 3, 1.9, 1.9, 1.8])
    steps.entry(
        first.text_input,
        "Search",
        view.search,
        steps.to("search", **_TOP),
        placeholder="A word or an id",
        type="search",
    )
    with second:
        steps.arms(view, scores, **_TOP)
    with third:
        steps.selectbox("Show", _SHOW, view.show, steps.to("show", **_TOP), format_func=_SHOW.__getitem__)
    with fourth:
        steps.selectbox("Sort by", _ORDERS, view.order, steps.to("order", **_TOP), format_func=_ORDERS.__getitem__)
    field = fields(scores).get(view.field)
    with fifth:
        steps.selectbox(
            "Filter by",
            dict.fromkeys(["", *fields(scores)]),
            view.field if field else "",
            steps.to("field", values=(), **_TOP),
            format_func=lambda name: name or "No field",
        )
    if field:
        steps.multiselect(
            "Values",
            field.values,
            (value for value in view.values if value in field.values),
            lambda values: steps.step(values=tuple(values), **_TOP),
            placeholder="Choose values",
            label_visibility="collapsed",
        )


def _one_utterance(visit: Visit, scores: Scores, query: Query, at: int) -> None:
    back = display.link("Back to the list", replace(visit.view, utt="", at=0).address(), "arrow_back")
    marks = select(scores, query).marks([at])
    opened = card(scores, query.arms, at, marks=marks, playable=display.playable(visit)(at), place=visit.view.at)
    display.show(sections.summary_line(back), opened, key="diffs")


def _summary(view: View, scores: Scores, query: Query, found: int) -> None:
    count = Markup("<strong>{}</strong> {}").format(
        counted(found, "utterance"), markup.text(sentences.focus(query.focus))
    )
    if query.focus.cause and scores.metric.split:
        count += Markup(" <small>That cause is not known of single errors, so all are outlined.</small>")
    actions = []
    if query.focus:
        actions.append(display.link("Clear", replace(view, focus=Focus(), p=1).address(), "close"))
    if found:
        for label, name in (("CSV", "utterances.csv"), ("JSON lines", "utterances.jsonl")):
            actions.append(display.download(label, name, "Download the whole selection."))
    line = Markup('<div class="toolbar">{}{}</div>').format(sections.summary_line(count), display.actions(*actions))
    display.show(line, key="summary")


def _page_of_utterances(visit: Visit, scores: Scores, query: Query) -> None:
    selection = select(scores, query)
    found, size = len(selection.utterances), max(3, min(20, _LINES_PER_PAGE // (len(query.arms) + 1)))
    _summary(visit.view, scores, query, found)
    if not found:
        display.show(markup.callout("Nothing matches. Clear the search or loosen a filter."))
        return
    pages = math.ceil(found / size)
    view = replace(visit.view, p=min(visit.view.p, pages))
    shown = selection.utterances[(view.p - 1) * size : view.p * size].tolist()
    marks, playable = selection.marks(shown), display.playable(visit)
    display.show(*(card(scores, query.arms, at, marks=marks, playable=playable(at)) for at in shown), key="diffs")
    if pages > 1:
        with st.container(horizontal_alignment="center"):
            steps.pagination(view, pages)


def draw(visit: Visit, scores: Scores) -> None:
    view = visit.view
    scores = in_own_metric(scores, view.query(scores))
    _filters(view, scores)
    if view.utt in scores.positions:
        _one_utterance(visit, scores, view.query(scores), scores.positions[view.utt])
        return
    if view.utt:
        display.show(markup.callout(f"This project has no utterance {quoted([view.utt])}.", "warning"))
    _page_of_utterances(visit, scores, view.query(scores))

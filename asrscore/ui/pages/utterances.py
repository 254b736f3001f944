"""The diffs: a filtered, sorted, paged list, or one utterance opened."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from markupsafe import Markup

from asrscore.analysis.fields import fields
from asrscore.analysis.select import Focus, Marks, Query, Selection, in_own_metric, select
from asrscore.errors import quoted
from asrscore.present import controls, error_tables, markup, sections, sentences
from asrscore.present.cards import card, opened_card
from asrscore.present.direction import prose
from asrscore.present.utterance import Showing
from asrscore.present.view import View
from asrscore.scoring import Scores
from asrscore.scoring.standings import LONG_WORDS
from asrscore.server.visit import Visit
from asrscore.ui import display, steps

_LINES_PER_PAGE = 80
# A filter that changes leads to the top of the list.
_TOP = {"p": 1, "utt": "", "at": None}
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
    "corrected": "Corrected",
    "noted": "With a note or tag",
    "excluded": "Excluded",
}
_ORDERS = {
    "errors": "Most errors",
    "rate": "Highest error rate",
    "difference": "Largest difference",
    "worst": "First arm worst",
    "best": "First arm best",
    "file": "File order",
}


def _narrow(view: View, scores: Scores, field: str, value: Any) -> None:
    """A recording that is open stays so, if the list would hold it: the change then narrows its places."""
    at, changed = scores.positions.get(view.utt), replace(view, **{field: value})
    is_long = at is not None and scores.refs.lengths[at] > LONG_WORDS
    stays_open = is_long and at in select(scores, changed.query(scores)).utterances
    steps.step(**{field: value}, **_TOP | {"utt": view.utt if stays_open else ""})


def _filters(view: View, scores: Scores) -> None:
    first, second, third, fourth, fifth = st.container(key="filters").columns([2.2, 3, 1.9, 1.9, 1.8])
    steps.entry(
        first.text_input,
        "Search",
        view.search,
        partial(_narrow, view, scores, "search"),
        placeholder="Words or an id",
        type="search",
    )
    with second:
        steps.arms(view, scores, **_TOP)
    with third:
        steps.selectbox("Show", _SHOW, view.show, partial(_narrow, view, scores, "show"), format_func=_SHOW.__getitem__)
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


def _showing(visit: Visit, query: Query, marks: Marks | None) -> Showing:
    return Showing(query, marks, visit.view.text == "scored", visit.audio.clips, is_editable=True)


def _text_switch(view: View) -> Markup:
    if view.text == "scored":
        return display.link("Words as written", replace(view, text="").address(), "match_case", "w")
    return display.link("Scored tokens", replace(view, text="scored").address(), "match_word", "w")


def _toolbar(content: Markup, *actions: Markup) -> Markup:
    return Markup('<div class="toolbar">{}{}</div>').format(
        sections.summary_line(content), display.actions(*actions, controls.key_list())
    )


def _one_utterance(visit: Visit, scores: Scores, query: Query, at: int) -> None:
    view, selection = replace(visit.view, at=None), select(scores, query)
    links = [display.link("Back to the list", replace(view, utt="").address(), "arrow_back", "o")]
    for rank in np.flatnonzero(selection.utterances == at).tolist():
        for label, other, symbol, key in (
            ("Previous", rank - 1, "expand_less", "k"),
            ("Next", rank + 1, "expand_more", "j"),
        ):
            if 0 <= other < len(selection.utterances):
                utterance, page = scores.corpus.ids[selection.utterances[other]], other // _page_size(query) + 1
                links.append(display.link(label, replace(view, utt=utterance, p=page).address(), symbol, key))
    opened = opened_card(scores, at, _showing(visit, query, selection.marks([at])), visit.view.at)
    display.show(_toolbar(display.actions(*links), _text_switch(visit.view)), opened, key="diffs")


def _summary(view: View, scores: Scores, query: Query, selection: Selection) -> None:
    found, focus, search = len(selection.utterances), query.focus, query.searched(scores)
    headline, detail = sentences.selection(found, selection.times, focus)
    count = Markup("<strong>{}</strong> {}").format(headline, prose(detail))
    if focus.cause and scores.metric.split:
        count += Markup(" <small>(All are outlined, since that cause is not known of single errors.)</small>")
    if search and search.is_by_id and found:
        count += Markup(" <small>No transcript has that, but these ids do.</small>")
    actions = [error_tables.confusion_buttons(scores, focus.said or "", focus.heard or "", with_labels=True)]
    if focus:
        actions.append(display.link("Clear", replace(view, focus=Focus(), p=1).address(), "close"))
    if found:
        actions.append(_text_switch(view))
        for label, name in (("CSV", "utterances.csv"), ("JSON lines", "utterances.jsonl")):
            actions.append(display.download(label, name, "Download the whole selection."))
    display.show(_toolbar(count, *actions), key="summary")


def _page_size(query: Query) -> int:
    return max(5, min(20, _LINES_PER_PAGE // (len(query.arms) + 1)))


def _page_of_utterances(visit: Visit, scores: Scores, query: Query) -> None:
    selection, size = select(scores, query), _page_size(query)
    _summary(visit.view, scores, query, selection)
    if not len(selection.utterances):
        display.show(markup.callout("Nothing matches. Clear the search or loosen a filter."))
        return
    page = steps.page_of(visit.view, len(selection.utterances), size)
    shown = selection.utterances[page.rows].tolist()
    showing = _showing(visit, query, selection.marks(shown))
    display.show(*(card(scores, at, showing) for at in shown), key="diffs")
    steps.pagination(page)


def draw(visit: Visit, scores: Scores) -> None:
    view = visit.view
    scores = in_own_metric(scores, view.query(scores))
    _filters(view, scores)
    if view.utt in scores.positions:
        _one_utterance(visit, scores, view.query(scores), scores.positions[view.utt])
        return
    if view.utt:
        holders = [corpus.name for corpus in visit.sets if view.utt in corpus.ids]
        elsewhere = f" It is in {quoted(holders)}; choose that set above." if holders else ""
        display.show(markup.callout(f"This set has no utterance {quoted([view.utt])}.{elsewhere}", "warning"))
    _page_of_utterances(visit, scores, view.query(scores))

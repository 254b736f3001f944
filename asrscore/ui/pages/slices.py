"""Error rates by speaker, accent, length or any other field."""

from dataclasses import replace

import streamlit as st

from asrscore import analysis
from asrscore.analysis.fields import fields
from asrscore.analysis.slices import worst_first, worst_recordings
from asrscore.present import charts, error_tables, markup, sections, sentences
from asrscore.present.view import View, number
from asrscore.scoring import Scores
from asrscore.server.visit import Visit
from asrscore.ui import display, steps

_SLICES_PER_PAGE = 25


def _slices(view: View, scores: Scores, arms: tuple[str, ...]) -> None:
    table, field = analysis.slices(scores, view.field), fields(scores)[view.field]
    table = table[table["arm"].isin(arms)]
    values, size = field.values if field.binned else worst_first(table, arms), max(_SLICES_PER_PAGE, len(arms))
    page = steps.page_of(view, len(values), size)
    shown = tuple(values[page.rows])
    headline, detail = sentences.slices(view.field, arms[0], table, view.target)
    if not field.binned:
        detail += " Each arm's worst come first."
    if page.of > 1:
        detail += f" The {len(values):,} slices are on {page.of:,} pages."
    display.show(markup.finding(headline, detail), sections.uneven(scores), markup.arm_key(scores, arms))
    display.chart(
        "Error rates with intervals in each slice", charts.slices, scores, view.field, arms, view.target, shown
    )
    display.show(error_tables.slices(scores, arms, view.field, table, shown), key="slice_table")
    steps.pagination(page)


def draw(visit: Visit, scores: Scores) -> None:
    view, names = visit.view, list(fields(scores))
    if names and view.field not in names:
        view = replace(view, field=names[0])
    first, second, third = st.columns([2, 4, 1.5])
    with first:
        if names:
            steps.selectbox("Slice by", names, view.field, steps.to("field", p=1))
    with second:
        arms = steps.arms(view, scores)
    steps.entry(
        third.text_input,
        "Target rate %",
        "" if view.target is None else f"{view.target:g}",
        lambda text: steps.step(target=number(text.strip(" %").replace(",", "."))),
        placeholder="None",
    )
    if names:
        _slices(view, scores, arms)
    else:
        advice = "Add fields such as speaker or accent to the references, or upload a table of them."
        display.show(markup.finding("There is nothing to slice by.", advice))
    display.show(
        sections.not_sliced(scores),
        markup.heading("Worst recordings", "Those with the most errors beyond what their length would give."),
        error_tables.recordings(scores, arms, worst_recordings(scores, arms)),
        key="recordings",
    )

"""Error rates by speaker, accent, length or any other field."""

import streamlit as st

from asrscore import analysis
from asrscore.analysis.fields import fields
from asrscore.analysis.slices import worst_first, worst_recordings
from asrscore.present import charts, error_tables, markup, sentences
from asrscore.ui import pickers, state, view
from asrscore.ui.pickers import IN_URL

_MAX_SLICES = 25

scores = state.scores()

first, second, third = st.columns([2, 4, 1.5])
field = first.selectbox("Slice by", list(fields(scores)), key="by", **IN_URL)
with second:
    arms = pickers.arms(scores, "shown")
target = third.number_input(
    f"Target {scores.metric} %", 0.0, value=None, step=1.0, placeholder="None", key="target", **IN_URL
)

if field:
    table = worst_first(analysis.slices(scores, field), arms)
    values = fields(scores)[field].values if fields(scores)[field].binned else list(dict.fromkeys(table["value"]))
    headline, detail = sentences.slices(field, arms[0], table, target)
    detail += f" The worst {_MAX_SLICES} of {len(values):,} are shown." * (len(values) > _MAX_SLICES)
    values = values[:_MAX_SLICES]
    view.show(markup.finding(headline, detail), markup.arm_key(scores, arms))
    view.chart("Error rates with intervals in each slice", charts.slices, field, arms, target, tuple(values))
    view.show(error_tables.slices(scores, arms, field, table, values), key="slice_table")
else:
    view.show(
        markup.finding(
            "There is nothing to slice by.",
            "Add fields such as speaker or accent to the references, or upload a table of them.",
        )
    )
worst = error_tables.recordings(scores, arms, worst_recordings(scores, arms))
view.show(
    markup.heading("Worst recordings", "Those with the most errors beyond what their length would give."),
    worst,
    key="recordings",
)

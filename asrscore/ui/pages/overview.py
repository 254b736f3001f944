"""Who leads, and whether that is established."""

import streamlit as st

from asrscore.analysis.ranking import ranking_by_normalizer
from asrscore.errors import InputError
from asrscore.present import arm_tables, charts, export, markup, sections, sentences
from asrscore.present.diff import Line, diff
from asrscore.present.palette import NEUTRAL
from asrscore.scoring import diff as align_pair
from asrscore.ui import pickers, state, view

scores = state.scores()


def pairs() -> None:
    view.show(
        markup.note(f"{arm_tables.MATRIX_KEY} A cell opens the comparison."), arm_tables.matrix(scores), key="matrix"
    )


def normalizers() -> None:
    with st.spinner("Scoring under each normalizer…"):
        ranking = ranking_by_normalizer(scores)
    moves = ranking.groupby("arm")["rank"].nunique().gt(1).any()
    view.show(
        markup.heading(f"The ranking {'depends' if moves else 'does not depend'} on the normalizer."),
        arm_tables.by_normalizer(scores, ranking),
    )


def try_a_pair() -> None:
    left, right = st.columns(2)
    ref = left.text_area(
        "Reference",
        "Dr. Rao's fee is twenty-five dollars (uh) per visit.",
        max_chars=2_000,
        key="try_ref",
        persist_state="session",
    )
    hyp = right.text_area(
        "Output", "Doctor Rao's fees $25 per a visit", max_chars=2_000, key="try_hyp", persist_state="session"
    )
    language = scores.language_counts.most_common(1)[0][0]
    try:
        alignment = align_pair(ref, hyp, scores.settings, language=language)
    except InputError as error:
        view.show(markup.callout(error.problem, "error"))
        return
    counts = "{} substituted, {} deleted and {} inserted, under the current settings.".format(*alignment.counts)
    view.show(sections.summary_line(markup.note(counts)), diff([Line("output", NEUTRAL, alignment)]))


def copy() -> None:
    left, right = st.columns(2)
    left.caption("Markdown")
    left.code(export.ranked_markdown(scores), language=None)
    right.caption("LaTeX")
    right.code(export.ranked_latex(scores), language=None)


view.show(
    markup.finding(*sentences.leader(scores)),
    arm_tables.cautions(scores),
    arm_tables.ranked(scores),
    key="ranking",
)
left, right = st.columns(2, gap="medium")
with left:
    view.show(markup.heading("Error rates", "Lines are 95% intervals."))
    view.chart("Each arm's error rate with its interval", charts.intervals)
with right:
    view.show(markup.heading("Kinds of error", markup.edit_key()))
    view.chart("Each arm's substitutions, deletions and insertions", charts.edits)
tabs = {"Pairwise differences": pairs} if len(scores.arms) > 1 else {}
pickers.open_tab(tabs | {"Other normalizers": normalizers, "Try a pair": try_a_pair, "Copy the table": copy}, "more")

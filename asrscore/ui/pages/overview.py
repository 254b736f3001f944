"""Who leads, and whether that is established."""

from functools import partial

import streamlit as st

from asrscore.analysis.ranking import ranking_by_normalizer
from asrscore.errors import InputError
from asrscore.present import arm_tables, charts, export, markup, sections, verdicts
from asrscore.present.diff import Line, diff
from asrscore.present.palette import NEUTRAL
from asrscore.present.view import View
from asrscore.scoring import Scores
from asrscore.scoring import diff as align_pair
from asrscore.server.visit import Visit
from asrscore.ui import display, steps

_SAMPLE_REF = "Dr. Rao's fee is twenty-five dollars (uh) per visit."
_SAMPLE_HYP = "Doctor Rao's fees $25 per a visit"
_MAX_LETTERS = 2_000


def _pairs(scores: Scores) -> None:
    key = markup.note(f"{arm_tables.MATRIX_KEY} A cell opens the comparison.")
    display.show(key, arm_tables.matrix(scores), key="matrix")


def _normalizers(scores: Scores) -> None:
    with st.spinner("Scoring under each normalizer…"):
        ranking = ranking_by_normalizer(scores)
    display.show(markup.heading(verdicts.normalizers(scores, ranking)), arm_tables.by_normalizer(scores, ranking))


def _try_a_pair(view: View, scores: Scores) -> None:
    ref = _SAMPLE_REF if view.ref is None else view.ref[:_MAX_LETTERS]
    hyp = _SAMPLE_HYP if view.hyp is None else view.hyp[:_MAX_LETTERS]
    left, right = st.columns(2)
    with left:
        steps.text_area("Reference", ref, steps.to("ref"), max_chars=_MAX_LETTERS)
    with right:
        steps.text_area("Output", hyp, steps.to("hyp"), max_chars=_MAX_LETTERS)
    language = scores.language_counts.most_common(1)[0][0]
    try:
        alignment = align_pair(ref, hyp, scores.settings, language=language)
    except InputError as error:
        display.show(markup.callout(error.problem, "error"))
        return
    counts = "{} substituted, {} deleted and {} inserted, under the current settings.".format(*alignment.counts)
    display.show(sections.summary_line(markup.note(counts)), diff([Line("output", NEUTRAL, alignment)]))


def _copy(scores: Scores) -> None:
    left, right = st.columns(2)
    left.caption("Markdown")
    left.code(export.ranked_markdown(scores), language=None)
    right.caption("LaTeX")
    right.code(export.ranked_latex(scores), language=None)


def draw(visit: Visit, scores: Scores) -> None:
    with display.progress_bar("Scoring the raw text") as progress:
        scores.rescored(progress=progress, normalizer="raw")
    leader = markup.finding(*verdicts.leader(scores))
    display.show(leader, arm_tables.cautions(scores), arm_tables.ranked(scores), key="ranking")
    left, right = st.columns(2, gap="medium")
    with left:
        display.show(markup.heading("Error rates", "Lines are 95% intervals."))
        display.chart("Each arm's error rate with its interval", charts.intervals, scores)
    with right:
        display.show(markup.heading("Kinds of error", markup.edit_key()))
        display.chart("Each arm's substitutions, deletions and insertions", charts.edits, scores)
    tabs = {
        "pairs": ("Pairwise differences", partial(_pairs, scores)),
        "normalizers": ("Other normalizers", partial(_normalizers, scores)),
        "try": ("Try a pair", partial(_try_a_pair, visit.view, scores)),
        "copy": ("Copy the table", partial(_copy, scores)),
    }
    if len(scores.arms) < 2:
        del tabs["pairs"]
    steps.tabs(visit.view, tabs)

"""Who leads, and whether that is established."""

from functools import partial
from threading import Event

import streamlit as st

from asrscore.align.written import WrittenAlignment
from asrscore.analysis.ranking import ranking_by_normalizer
from asrscore.errors import InputError
from asrscore.present import arm_tables, charts, export, leaderboard, markup, metric_tables, sections, verdicts
from asrscore.present.cells import Line
from asrscore.present.diff import diff
from asrscore.present.palette import NEUTRAL
from asrscore.present.short_names import in_short
from asrscore.present.view import View
from asrscore.scoring import Benchmark, Scores, Standings, cached
from asrscore.scoring import diff as align_pair
from asrscore.server.visit import Visit
from asrscore.ui import cost_panel, display, steps

_SAMPLE_REF = "Dr. Rao's fee is twenty-five dollars (uh) per visit."
_SAMPLE_HYP = "Doctor Rao's fees $25 per a visit"
_SAMPLE_LETTERS, _MAX_LETTERS = 300, 2_000
_MANY_TOKENS = 1_500_000


def _pairs(scores: Standings) -> None:
    key = markup.note(f"{arm_tables.MATRIX_KEY} A cell opens the comparison.")
    display.show(key, arm_tables.matrix(scores), key="matrix")


def _normalizers(scores: Standings) -> None:
    with st.spinner("Scoring under each normalizer…"):
        ranking = ranking_by_normalizer(scores)
    display.show(markup.heading(verdicts.normalizers(scores, ranking)), arm_tables.by_normalizer(scores, ranking))


def _sample(scores: Standings, language: str) -> tuple[str, str]:
    """For another language than English, the start of the set's first utterance in it."""
    if language == "en" or not isinstance(scores, Scores):
        return _SAMPLE_REF, _SAMPLE_HYP
    at = scores.languages.index(language)
    output = scores.corpus.run(scores.ranked[0]).transcripts.texts[at] or ""
    return scores.corpus.refs[at][:_SAMPLE_LETTERS], output[:_SAMPLE_LETTERS]


def _try_a_pair(view: View, scores: Standings) -> None:
    language = scores.language_counts.most_common(1)[0][0]
    sample_ref, sample_hyp = _sample(scores, language)
    ref = sample_ref if view.ref is None else view.ref[:_MAX_LETTERS]
    hyp = sample_hyp if view.hyp is None else view.hyp[:_MAX_LETTERS]
    left, right = st.columns(2)
    with left:
        steps.text_area("Reference", ref, steps.to("ref"), max_chars=_MAX_LETTERS)
    with right:
        steps.text_area("Output", hyp, steps.to("hyp"), max_chars=_MAX_LETTERS)
    try:
        alignment = align_pair(ref, hyp, scores.settings, language=language)
    except InputError as error:
        display.show(markup.callout(error.problem, "error"))
        return
    counts = "{} substituted, {} deleted and {} inserted, under the current settings.".format(*alignment.counts)
    scored = Line("output", NEUTRAL, WrittenAlignment.of_tokens(alignment))
    display.show(sections.summary_line(markup.note(counts)), diff([scored]))


def _copy(scores: Standings) -> None:
    left, right = st.columns(2)
    left.caption("Markdown")
    left.code(export.ranked_markdown(scores), language=None)
    right.caption("LaTeX")
    right.code(export.ranked_latex(scores), language=None)


def _metrics(scores: Standings) -> None:
    with st.spinner("Counting by each metric…"):
        table = leaderboard.by_metric(scores)
    key = markup.note("Rates in percent, with each metric's lowest in bold. A heading makes its metric the one in use.")
    display.show(key, table, key="metrics")


def _intervals(scores: Standings) -> None:
    display.chart("Each arm's error rate with its interval", charts.intervals, scores)


@cached()
def _raw_is_scored(scores: Standings) -> Event:
    return Event()


def _raw_comes_later(scores: Standings) -> bool:
    """Scoring the raw text of a large set takes seconds, and fills just one column."""
    if not (isinstance(scores, Scores) and scores.metric.is_wer):
        return False
    return len(scores.refs.ids) * len(scores.arms) > _MANY_TOKENS and not _raw_is_scored(scores).is_set()


def _score_raw(scores: Standings) -> None:
    with display.progress_bar("Scoring the raw text") as progress:
        scores.rescored(progress=progress, normalizer="raw")
    _raw_is_scored(scores).set()
    st.rerun()


def _one_set(scores: Scores, *, with_raw: bool) -> None:
    leader = markup.finding(*in_short(scores, *verdicts.leader(scores)))
    ranking = arm_tables.ranked(scores, with_raw=with_raw) + metric_tables.behind_the_rate(scores)
    display.show(leader, arm_tables.cautions(scores), ranking, key="ranking")
    left, right = st.columns(2, gap="medium")
    with left:
        display.show(markup.heading("Error rates", "Lines are 95% intervals."))
        _intervals(scores)
    with right:
        display.show(markup.edits_heading(scores))
        display.chart("Each arm's substitutions, deletions and insertions", charts.edits, scores)


def _all_sets(view: View, benchmark: Benchmark) -> None:
    display.show(
        markup.finding(*in_short(benchmark, *verdicts.leader(benchmark))),
        arm_tables.cautions(benchmark),
        markup.NOTHING if benchmark.contenders else leaderboard.each_leader(benchmark) + markup.heading("Each arm"),
        leaderboard.by_set(benchmark, view.sort),
        markup.note(leaderboard.KEY),
        key="ranking",
    )


def draw(visit: Visit, scores: Standings) -> None:
    tabs = {
        "pairs": ("Pairwise differences", partial(_pairs, scores)),
        "cost": ("Cost and time", partial(cost_panel.draw, visit, scores)),
        "metrics": ("Other metrics", partial(_metrics, scores)),
        "normalizers": ("Other normalizers", partial(_normalizers, scores)),
        "try": ("Try a pair", partial(_try_a_pair, visit.view, scores)),
        "copy": ("Copy the table", partial(_copy, scores)),
    }
    if len(scores.contenders) < 2:
        del tabs["pairs"]
    raw_comes_later = _raw_comes_later(scores)
    if isinstance(scores, Scores):
        _one_set(scores, with_raw=not raw_comes_later)
    elif isinstance(scores, Benchmark):
        _all_sets(visit.view, scores)
        del tabs["try"]
        if not scores.contenders:
            # Every tab shows the average.
            return
        tabs = {"intervals": ("Intervals", partial(_intervals, scores))} | tabs
    steps.tabs(visit.view, tabs)
    if raw_comes_later:
        _score_raw(scores)

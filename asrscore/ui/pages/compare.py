"""One arm against another."""

from functools import partial

import streamlit as st

from asrscore import analysis
from asrscore.present import (
    arm_tables,
    benchmark_charts,
    charts,
    error_tables,
    leaderboard,
    markup,
    sections,
    sentences,
    verdicts,
)
from asrscore.present.figures import resampled_blocks
from asrscore.present.short_names import arms_with_room, in_short
from asrscore.present.view import arm_ids
from asrscore.scoring import Benchmark, Scores, Standings
from asrscore.server.visit import Visit
from asrscore.ui import display, steps


def _pickers(scores: Standings, x: str, y: str) -> None:
    def compare(new_x: str, new_y: str) -> None:
        """Choosing the other side's arm swaps the two."""
        x_id, y_id = arm_ids(scores, (y, x) if new_x == new_y else (new_x, new_y))
        steps.step(x=x_id, y=y_id)

    details = {"width": 320, "format_func": arms_with_room(scores).get}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        steps.selectbox("X, the arm in question", scores.ranked, x, lambda arm: compare(arm, y), **details)
        steps.selectbox("Y, the baseline", scores.ranked, y, lambda arm: compare(x, arm), **details)
        steps.button("Swap", partial(compare, y, x), icon="swap_horiz")


def _evidence(visit: Visit, scores: Scores, x: str, y: str) -> None:
    pair = scores.compare(x, y)
    left, right = st.columns(2, gap="medium")
    with left:
        if pair.ci95:
            drawn = (
                f"{scores.settings.resamples:,} resamples of {resampled_blocks(pair.n_blocks, pair.block)}. "
                "The band is the 95% interval."
            )
            display.show(markup.heading("Resampled differences", drawn))
            display.chart("The distribution of resampled differences", charts.bootstrap, scores, x, y)
        else:
            display.show(markup.heading("Resampled differences", "There are too few utterances to resample."))
    with right:
        display.show(
            markup.heading("Errors per utterance", "Below the line, X is better. A larger point is more utterances.")
        )
        display.chart("X's errors against Y's on each utterance", charts.scatter, scores, x, y)
    display.show(sections.largest_changes(scores, x, y, 3, visit.audio.clips), key="changes")


def _why(scores: Scores, x: str, y: str) -> None:
    with st.spinner("Finding causes…"):
        explanation = sentences.explanation(scores.compare(x, y), analysis.explain(scores, x, y))
    display.show(markup.heading(in_short(scores, explanation)[0], "A row opens the errors behind it."))
    display.chart("From Y's error rate to X's, cause by cause", charts.waterfall, scores, x, y)
    display.show(error_tables.fixed_and_broken(scores, x, y), key="fixed")


def _where(scores: Scores, x: str, y: str) -> None:
    display.show(sections.slice_search(scores, x, y), key="slice_search")


def _by_set(benchmark: Benchmark, x: str, y: str) -> None:
    headline, detail = in_short(benchmark, *verdicts.sets_disagree(benchmark, x, y))
    key = "Verdicts are corrected for the number of sets; intervals are not. A set opens its own comparison."
    display.show(markup.heading(headline, f"{detail} {key}"))
    left, right = st.columns(2, gap="medium")
    with left:
        display.chart("The difference on each set, with its interval", benchmark_charts.differences, benchmark, x, y)
    with right:
        display.show(leaderboard.differences(benchmark, x, y), key="by_set")


def _does_it_hold(scores: Standings, x: str, y: str) -> None:
    with st.spinner("Scoring the variations…"):
        panel = sections.robustness(scores, x, y)
    display.show(panel, key="robustness")


def draw(visit: Visit, scores: Standings) -> None:
    if not (arms := visit.view.pair(scores)):
        advice = "Add another run, or show a hidden arm, on the Data page."
        display.show(markup.finding("A comparison needs two arms.", advice))
        return
    _pickers(scores, *arms)
    pair = scores.compare(*arms)
    display.show(
        markup.finding(*in_short(scores, *verdicts.comparison(scores, pair))),
        markup.callout(scores.caveat) if scores.caveat and pair.ci95 else markup.NOTHING,
        arm_tables.runaway_outputs(scores, arms),
        arm_tables.evidence(scores, pair),
        key="verdict",
    )
    holding = {"robustness": ("Does it hold?", partial(_does_it_hold, scores, *arms))}
    if isinstance(scores, Scores):
        tabs = {
            "evidence": ("Evidence", partial(_evidence, visit, scores, *arms)),
            "why": ("Why", partial(_why, scores, *arms)),
            "where": ("Where", partial(_where, scores, *arms)),
        }
        steps.tabs(visit.view, tabs | holding)
    elif isinstance(scores, Benchmark) and pair.n_sets:
        steps.tabs(visit.view, {"sets": ("By set", partial(_by_set, scores, *arms))} | holding)

"""One arm against another."""

import streamlit as st

from asrscore import analysis
from asrscore.present import arm_tables, charts, error_tables, markup, sections, sentences
from asrscore.ui import pickers, state, view

scores = state.scores()


def swap() -> None:
    st.session_state.x, st.session_state.y = st.session_state.y, st.session_state.x


def evidence() -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        if pair.ci95:
            drawn = (
                f"{scores.settings.resamples:,} resamples of {pair.n_blocks:,} groups by {pair.block}. "
                "The band is the 95% interval."
            )
            view.show(markup.heading("Resampled differences", drawn))
            view.chart("The distribution of resampled differences", charts.bootstrap, x, y)
        else:
            view.show(markup.heading("Resampled differences", "There are too few utterances to resample."))
    with right:
        view.show(
            markup.heading("Errors per utterance", "Below the line, X is better. A larger point is more utterances.")
        )
        view.chart("X's errors against Y's on each utterance", charts.scatter, x, y)
    view.show(sections.largest_changes(scores, x, y, 3, view.playable), key="changes")


def why() -> None:
    view.show(
        markup.heading(sentences.explanation(pair, analysis.explain(scores, x, y)), "A row opens the errors behind it.")
    )
    view.chart("From Y's error rate to X's, cause by cause", charts.waterfall, x, y)
    view.show(error_tables.fixed_and_broken(scores, x, y), key="fixed")


def where() -> None:
    view.show(sections.slice_search(scores, x, y), key="slice_search")


def does_it_hold() -> None:
    with st.spinner("Scoring the variations…"):
        panel = sections.robustness(scores, x, y)
    view.show(panel, key="robustness")


if len(scores.arms) < 2:
    view.show(
        markup.finding("A comparison needs two arms.", "Add another run, or show a hidden arm, on the Data page.")
    )
else:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        x = pickers.one_of("X, the arm in question", scores.ranked, "x")
        y = pickers.one_of("Y, the baseline", scores.ranked, "y", index=1)
        st.button("Swap", icon=":material/swap_horiz:", type="tertiary", on_click=swap)
    pair = scores.compare(x, y)
    view.show(
        markup.finding(*sentences.comparison(scores, pair)),
        markup.callout(scores.caveat) * bool(scores.caveat and pair.ci95),
        arm_tables.evidence(pair),
        key="verdict",
    )
    pickers.open_tab({"Evidence": evidence, "Why": why, "Where": where, "Does it hold?": does_it_hold}, "question")

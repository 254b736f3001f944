"""What goes wrong: causes, words, key terms, confidence, and the references themselves."""

import pandas as pd
import streamlit as st

from asrscore import analysis
from asrscore.errors import counted
from asrscore.present import charts, error_tables, export, markup, sentences
from asrscore.ui import pickers, state, view

_ROWS = 40

scores = state.scores()


def download(table: pd.DataFrame, name: str) -> None:
    st.download_button(
        "Download all as CSV",
        lambda: export.for_spreadsheet(export.records(table)),
        name,
        icon=":material/download:",
        on_click="ignore",
    )


def causes() -> None:
    view.show(
        markup.finding(*sentences.causes(scores, analysis.causes(scores))), error_tables.causes(scores), key="causes"
    )


def words() -> None:
    arm = pickers.one_of("Arm", scores.ranked, "arm")
    view.show(
        markup.finding(*sentences.confusion(arm, analysis.confusions(scores, arm))),
        error_tables.confusions(scores, arm),
        key="confusions",
    )
    if scores.wer(arm):
        view.show(
            markup.heading(
                "Accuracy against frequency", "Each point is a word that was missed. Low and to the right costs most."
            )
        )
        view.chart("Each missed word's accuracy against its frequency", charts.word_accuracy, arm)


def key_terms() -> None:
    table = analysis.key_terms(scores) if scores.terms else None
    if table is None or table.empty:
        advice = "Paste names, products or drugs under Settings, or give the references a terms field."
        view.show(
            markup.finding("None of the key terms occurs." if scores.terms else "There are no key terms yet.", advice)
        )
        return
    view.show(
        markup.finding(*sentences.key_terms(scores)),
        error_tables.term_totals(scores),
        markup.heading("The terms missed most", "Recall, with precision in parentheses where the arm wrote the term."),
        error_tables.key_terms(scores, _ROWS),
        key="key_terms",
    )
    download(table, "key-terms.csv")


def confidence() -> None:
    rated = [arm for arm in scores.ranked if arm in scores.corpus.words]
    arm = pickers.one_of("Arm", rated, "rated") if rated else None
    bands = analysis.confidence(scores, arm) if arm else None
    if arm is None or bands is None or bands.empty:
        view.show(
            markup.finding(
                "These results carry no word confidences.",
                "Give each row a words list, with a word and a prob from 0 to 1.",
            )
        )
        return
    view.show(
        markup.finding(*sentences.confidence(bands)), error_tables.confidence(scores, arm, bands), key="confidence"
    )


def suspects() -> None:
    if len(scores.arms) < 2:
        view.show(markup.finding("Finding suspect references needs two arms or more."))
        return
    table = analysis.suspect_references(scores)
    headline = f"In {counted(len(table), 'place')} the arms agree with each other against the reference."
    detail = "Arms also share mistakes, so listen before you correct." + f" The first {_ROWS} are listed." * (
        len(table) > _ROWS
    )
    rows = error_tables.suspects(table.head(_ROWS), lambda utterance: view.playable(scores.positions[utterance]))
    view.show(markup.finding(headline, detail), rows, key="suspects")
    if len(table):
        download(table, "suspect-references.csv")


pickers.open_tab(
    {
        "Causes": causes,
        "Words": words,
        "Key terms": key_terms,
        "Confidence": confidence,
        "Suspect references": suspects,
    },
    "about",
)

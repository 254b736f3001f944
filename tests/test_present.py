import html
import re
from dataclasses import replace

import pytest
from samples import HOSTILE, hostile_rows, scored, sentences

import asrscore
from asrscore.present import arm_tables, charts, export, figures, verdicts
from asrscore.present.first_page import recommendation
from asrscore.present.report import report
from asrscore.present.short_names import short_names


def test_every_chart_is_valid_vega_lite():
    scores = scored(["red fox", "dog"] * 5, a=["red box", "dog"] * 5, b=["fox", ""] * 5)
    drawn = [
        *(draw(scores) for draw in (charts.intervals, charts.edits)),
        *(draw(scores, "a", "b") for draw in (charts.bootstrap, charts.scatter, charts.waterfall)),
        charts.slices(scores, "reference length", target=5),
        charts.word_accuracy(scores, "a"),
    ]
    assert all(chart.to_dict(validate=True)["datasets"] for chart in drawn)


@pytest.mark.parametrize(
    ("wrong", "headline"),
    [
        (20, "a leads with 0.00% WER, and the lead is established."),
        (2, "a leads with 0.00% WER, but its lead over b is not established."),
        (0, "a and b tie at 0.00% WER."),
    ],
)
def test_the_headline_says_whether_the_lead_is_established(wrong, headline):
    refs = ["red fox"] * 30
    assert verdicts.leader(scored(refs, a=refs, b=["red box"] * wrong + refs[wrong:]))[0] == headline


def test_a_pair_says_when_the_ranking_does_not_establish_its_verdict():
    refs = ["red fox"] * 40
    scores = scored(refs, **{f"arm{wrong}": ["red box"] * wrong + refs[wrong:] for wrong in (0, 6, 7, 8)})
    assert "not once all 6 pairs" in verdicts.comparison(scores, scores.compare("arm6", "arm0"))[1]


def test_a_rate_is_rounded_once():
    scores = scored(["fox"] * 104, a=["box"] * 94 + ["fox"] * 10, b=["fox"] * 104)
    assert "90.38%" in verdicts.comparison(scores, scores.compare("a", "b"))[1]
    assert scores.compare("a", "b").row()["x_wer"] == 90.385


def test_a_tiny_difference_keeps_its_sign():
    assert list(map(figures.points, (-0.002, -0.0, 0.5))) == ["−0.002", "0.00", "+0.50"]


def test_the_report_escapes_text_and_names_its_inputs(write):
    scores = asrscore.score(asrscore.load(write("t.jsonl", hostile_rows())), normalizer="verbatim")
    page = report(scores)
    assert not re.search(r"<(script|img|unk|link)|<svg onload", page)
    assert all(
        text in html.unescape(page) for text in (*HOSTILE[:4], scores.signature, scores.corpus.inputs["t.jsonl"])
    )


@pytest.mark.parametrize(
    "arms", [{"a": ["fox", ""]}, {"a": [None, None], "b": ["", ""]}, {"a": ["fox", "la " * 900], "b": ["fox", ""]}]
)
@pytest.mark.parametrize("refs", [["fox", ""], ["", ""]])
@pytest.mark.parametrize("missing", ["empty", "skip"])
def test_degenerate_runs_still_give_a_report(refs, arms, missing):
    page = report(scored(refs * 3, options={"missing": missing}, **{arm: texts * 3 for arm, texts in arms.items()}))
    assert not re.search(r"\b(nan|None%|inf)\b", re.sub(r"<[^>]*>", " ", page))


def test_the_ranked_table_escapes_markdown_and_latex():
    scores = scored(["fox"], **{"a|b_50%": ["box"]})
    assert r"| a\|b\_50% | 100.00 |" in export.ranked_markdown(scores)
    assert r"a\textbar{}b\_50\% & 100.00" in export.ranked_latex(scores)


def test_an_exported_selection_loads_again_with_the_same_scores(write):
    scores = scored(["Red, fox", "dog"], {"room": ["x", "y"]}, a=["red box", None], b=["", "dog"])
    rows = export.transcript_rows(scores, scores.arms, [0, 1])
    again = asrscore.load(write("out.jsonl", export.to_json_lines(rows)))
    assert (again.refs, again.outputs, again.meta["room"]) == (scores.corpus.refs, scores.corpus.outputs, ["x", "y"])
    assert "D" not in again.meta


@pytest.mark.parametrize(
    "names",
    [
        [
            f"conformer-large-rnnt-bpe1024-{rate}-step{step}-specaugment-ema"
            for rate in ("lr1", "lr3")
            for step in (5, 50)
        ],
        [f"{'x' * 40}{letter}{'y' * 40}" for letter in "abc"],
        ["alpha-beta-gamma-delta-epsilon-zeta-eta", "beta-alpha-gamma-delta-epsilon-zeta-eta", "short"],
        ["-" * 50, "-" * 51],
    ],
)
def test_long_names_are_shortened_and_stay_distinct(names):
    short = short_names(names).values()
    assert (len(set(short)), max(map(len, short)) <= 34) == (len(names), True)


def priced(prices, **errors):
    """Each arm has one error in every so many of 600 sentences, and each in sentences of its own."""
    refs = sentences(600)
    arms = {
        arm: [ref + " so" * (at % every == place) for at, ref in enumerate(refs)]
        for place, (arm, every) in enumerate(errors.items())
    }
    corpus = scored(refs, **arms).corpus
    return asrscore.score(replace(corpus, facts={arm: {"price": price} for arm, price in prices.items()}))


def test_the_recommendation_takes_a_cheaper_arm_only_if_it_is_shown_to_be_close():
    assert recommendation(priced({"a": "5", "b": "1"}, a=9, b=3))[0] == "Choose a."
    assert recommendation(priced({"a": "5", "b": "1"}, a=2, b=2))[0] == "Choose b."
    assert recommendation(priced({"a": "5", "b": "4.9"}, a=2, b=2))[0] == "Choose a, though b may be as good."
    headline, detail = recommendation(priced({"a": "5", "b": "1"}, a=100, b=60))
    assert headline == "Choose a, though b may be as good."
    assert detail.startswith("b costs less (price: 1 against 5), but may be up to")
    assert recommendation(priced({"a": "5", "b": "1"}, a=100, b=100))[0] == "Choose b."
    assert recommendation(priced({"b": "1"}, a=9, b=3))[1].startswith("The price of a is not known.")


def test_the_report_names_the_data_and_the_demo_and_folds_its_detail():
    scores = scored(
        ["take aspirin now"] * 6, options={"terms": ["Aspirin"]}, a=["take a spring now"] * 6, b=["take"] * 6
    )
    html = report(asrscore.score(replace(scores.corpus, project_name="Trial", is_demo=True), terms=["Aspirin"]))
    first_page, _, detail = html.partition("<details")
    assert all(said in first_page for said in ("Trial: sample", "synthetic", ">Aspirin<", "Does it hold?"))
    assert "<details open" not in detail


def test_sentences_wrong_is_left_out_for_long_recordings():
    tables = (arm_tables.ranked(scored(["fox " * words], a=["fox"])) for words in (20, 200))
    assert ["Sentences wrong" in table for table in tables] == [True, False]

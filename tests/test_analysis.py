import random

import pytest
from samples import scored

import asrscore
from asrscore import analysis
from asrscore.analysis.confidence import rated_words
from asrscore.analysis.fields import fields
from asrscore.analysis.ranking import runaways
from asrscore.analysis.select import Focus, Query, select
from asrscore.read.transcript import Transcript
from asrscore.server.site import DEMO_SENTENCES

REF = "the nurse walked to ward 12 with a notebook and gave catherine metformin before lunch"


@pytest.fixture(scope="module")
def demo():
    return asrscore.score(asrscore.load(*DEMO_SENTENCES))


def test_causes_sum_to_the_rate_and_their_differences_to_the_difference(demo):
    totals = analysis.causes(demo).groupby("arm")["points"].sum()
    assert totals.to_dict() == pytest.approx({arm: demo.wer(arm) for arm in demo.arms})
    x, y = demo.arms[:2]
    assert analysis.explain(demo, x, y)["delta_pp"].sum() == pytest.approx(demo.compare(x, y).estimate.value)


def test_a_row_opens_exactly_the_errors_that_it_counts(demo):
    arm = demo.arms[0]

    def found(**focus):
        return select(demo, Query((arm,), focus=Focus(**focus))).focused[arm]

    for row in analysis.causes(demo).query("arm == @arm").itertuples():
        assert len(found(cause=row.cause)) == row.errors
    for row in analysis.confusions(demo, arm).head(10).to_dict("records"):
        assert found(said=row["said"], heard=row["heard"])["first"].sum() == row["count"]
    for row in analysis.word_accuracy(demo, arm).head(5).itertuples():
        assert len(found(word=row.word)) == row.missed
    for row in analysis.confidence(demo, arm).itertuples():
        assert len(found(band=str(row.band))) == row.wrong


def test_search_filters_and_orders():
    scores = scored(
        ["pay five dollars", "big dog", "red fox"],
        {"room": ["a", "b", "b"]},
        x=["pay $5", "dog", "bed box"],
        y=["pay $5", "dog", "red fox"],
    )

    def found(**query):
        return select(scores, Query(("x", "y"), **query)).utterances.tolist()

    assert found(search="Five dollars") == found(search="U0") == found(show="correct") == [0]
    assert found(search="box") == found(show="disagree") == found(show="worse") == [2]
    assert found(show="deletions") == [1]
    assert found(field="room", values=("b",), order="difference") == [2, 1]
    assert found(search="og") == []


def test_a_word_heard_as_a_phrase_is_one_confusion():
    table = analysis.confusions(scored(["take metformin daily"] * 2, a=["take met from in daily"] * 2), "a")
    assert table.to_numpy().tolist() == [["S", "metformin", "met from in", 2]]


def test_fixed_and_broken_words():
    table = analysis.fixed_and_broken(scored(["red fox ran"], x=["red box rang"], y=["bed fox rang"]), "x", "y")
    assert table.to_numpy().tolist() == [["red", 1, 0, 1], ["fox", 0, 1, -1]]


def test_key_terms_count_phrases_and_false_alarms():
    refs, hyps = (
        ["fly to New York", "new york again", "take aspirin"],
        ["fly to new york", "new fork again", "take aspirin aspirin"],
    )
    scores = scored(refs, options={"terms": ["New York", "aspirin"]}, a=hyps)
    table = analysis.key_terms(scores).set_index("term")
    assert table[["recall", "precision"]].T.to_dict("list") == {"New York": [50, 100], "aspirin": [100, 50]}
    assert scores.summary_row("a")["term_wer"] == 40


def test_confidence_bands():
    words = [{"word": "Red", "confidence": 0.99}, {"word": "box.", "prob": 0.2}]
    bands = analysis.confidence(scored(["red fox"], a=[Transcript("Red box.", words)]), "a")
    assert bands[["error_rate", "flagged", "caught"]].to_numpy().tolist() == [[100, 50, 100], [0, 100, 100]]


def test_a_token_made_of_several_words_has_their_lowest_confidence():
    words = [{"word": word, "prob": prob} for word, prob in (("twenty", 0.4), ("five", 0.99), ("foxes", 0.92))]
    rated = rated_words(scored(["26 foxes"], a=[Transcript("twenty five foxes", words)]), "a")
    assert rated[["wrong", "prob"]].to_numpy().tolist() == [[True, 0.4], [False, 0.92]]


def test_a_reference_is_suspect_where_the_arms_agree_against_it():
    scores = scored(["a red fax ran"], a=["a red fox ran"], b=["a red fox ran"], c=["the red fox ran"])
    assert analysis.suspect_references(scores)[["reference", "suggested", "agree"]].to_numpy().tolist() == [
        ["fax", "fox", 3]
    ]


def test_a_runaway_output_is_named_with_the_rank_without_it():
    refs = ["red fox"] * 12
    (found,) = runaways(scored(refs, a=[*refs[1:], "la " * 500], b=["red box"] * 12))
    assert (found.arm, found.utterance, found.cause, found.wer_without, found.rank_without) == (
        "a",
        "u11",
        "loop",
        0,
        1,
    )


def test_robustness_shows_a_verdict_that_rests_on_the_normalizer():
    refs = ["pay five now", "call me now"] * 600
    table = analysis.robustness(scored(refs, x=["pay 5 now", "call me now"] * 600, y=refs), "x", "y")
    verdicts = table.set_index("variation")["verdict"]
    assert (verdicts["As scored"], verdicts["Normalizer raw"]) == ("equivalent", "worse")


def test_four_times_the_data_detects_half_the_difference():
    def detectable(copies):
        scores = scored(["fox"] * 100 * copies, x=["fox", "box"] * 50 * copies, y=["box", "fox"] * 50 * copies)
        return analysis.sensitivity(scores, "x", "y").detectable_pp

    assert detectable(4) == pytest.approx(detectable(1) / 2, rel=0.03)


def test_numbers_are_binned_and_numeric_labels_are_not():
    numbers = [str(at) for at in range(40)]
    found = fields(scored(["fox"] * 40, {"duration": numbers, "speaker": numbers}, a=["fox"] * 40))
    assert found["duration"].values == ["0–7", "8–15", "16–23", "24–31", "32–39"]
    assert len(found["speaker"].values) == 40


def test_a_small_slice_says_so_and_one_without_errors_has_an_upper_bound():
    scores = scored([REF] * 22, {"room": ["big"] * 20 + ["tiny"] * 2}, a=[REF] * 22)
    table = analysis.slices(scores, "room").set_index("value")
    assert table["small"].to_dict() == {"big": False, "tiny": True}
    assert table.loc["big", "high"] == pytest.approx(1)


def simulated_search(seed, planted):
    rng, size = random.Random(seed), 600
    meta = {f"field {levels}": [f"v{rng.randrange(levels)}" for _ in range(size)] for levels in (2, 6, 20)}
    meta["speaker"] = [f"s{at % 30}" for at in range(size)]
    words = "a b c d e f g h i j k l m n o p".split()

    def arm(extra):
        rates = (0.04 + extra * (value == "v0") for value in meta["field 6"])
        return [" ".join("x" if rng.random() < rate else word for word in words) for rate in rates]

    options = {"normalizer": "verbatim", "resamples": 100}
    return analysis.compare_slices(scored([" ".join(words)] * size, meta, options, x=arm(planted), y=arm(0)), "x", "y")


def test_noise_fields_seldom_raise_an_alarm():
    assert sum(simulated_search(seed, 0)["verdict"].isin(["better", "worse"]).any() for seed in range(100)) <= 5


def test_a_planted_regression_comes_first_four_times_in_five():
    firsts = [tuple(simulated_search(seed, 0.05).loc[0, ["field", "value", "verdict"]]) for seed in range(20)]
    assert firsts.count(("field 6", "v0", "worse")) >= 16

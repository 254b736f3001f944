import gc
import weakref
from dataclasses import fields, replace

import pytest
from samples import scored

import asrscore
from asrscore import InputError, Settings, analysis
from asrscore.corpus import Run
from asrscore.scoring import Scorer


def test_wer_pools_errors_over_the_corpus():
    row = (
        scored(["cat", "dog sat by our big red gate now too"], a=["bat", "dog sat by our big red gate now too"])
        .summary()
        .iloc[0]
    )
    assert (row["wer"], row["ser"], row["S"], row["ref_words"]) == (10, 50, 1, 10)


def test_words_on_an_empty_reference_are_insertions():
    row = scored(["[noise]", "good day"], a=["thank you", "good day"]).summary_row("a")
    assert (row["I"], row["wer"]) == (2, 100)


def test_with_no_reference_words_there_is_no_rate():
    scores = scored([""] * 6, a=["hello"] * 6, b=[""] * 6)
    assert scores.summary_row("a")["wer"] is None
    assert (scores.compare("a", "b").delta_pp, scores.compare("a", "b").verdict) == (None, "inconclusive")


@pytest.mark.parametrize(
    ("policy", "rates", "utterances"),
    [("empty", (50, 25), (2, 2)), ("shared", (0, 0), (1, 1)), ("skip", (0, 25), (1, 2))],
)
def test_missing_policies(policy, rates, utterances):
    scores = scored(["red fox", "big dog"], options={"missing": policy}, a=["red fox", None], b=["red fox", "big log"])
    assert tuple(map(scores.wer, "ab")) == rates
    assert tuple(scores.summary_row(arm)["utts"] for arm in "ab") == utterances
    assert scores.summary_row("a")["missing"] == 1
    assert scores.compare("a", "b").n_utts == min(utterances)


def test_an_answer_with_no_tokens_is_empty_and_not_missing():
    row = scored(["red fox"] * 3, a=["<unk>", "", None]).summary_row("a")
    assert (row["empty_outputs"], row["missing"]) == (2, 1)


def test_few_speakers_fall_back_to_utterances_and_few_utterances_to_nothing():
    six = scored(["red fox"] * 6, {"speaker": list("aaabbb")}, a=["red box", "red fox"] * 3)
    assert six.estimate("a").interval
    assert "these speakers only" in six.caveat
    assert "block:utterance" in six.signature
    assert scored(["red fox"] * 4, a=["red box"] * 4).summary_row("a")["ci95"] is None


def test_an_interval_does_not_depend_on_the_other_arms():
    refs, own = ["red fox"] * 20, ["red box", "red fox", "", "fox"] * 5
    assert scored(refs, a=own).summary_row("a") == scored(refs, b=refs, a=own).summary_row("a")


def test_all_pairs_are_corrected_for_their_number():
    refs = ["red fox"] * 40
    scores = scored(refs, **{f"arm{wrong}": ["red box"] * wrong + refs[wrong:] for wrong in (0, 6, 7, 8)})
    assert scores.compare("arm0", "arm6").verdict == "better"
    assert scores.all_pairs()[0].verdict == "inconclusive"


def test_the_signature_names_what_the_score_depends_on():
    signature = scored(["fox"] * 5, options={"normalizer": "whisper", "seed": 0}, a=["fox"] * 5).signature
    assert signature == (
        f"asrscore:{asrscore.__version__}|normalizer:whisper@0.1.15|language:en|unit:auto|annotations:keep"
        "|missing:empty|block:utterance|resamples:4000|seed:0|margin:0.1"
    )


OTHER_VALUES = {
    "normalizer": "raw",
    "language": "de",
    "unit": "char",
    "annotations": "short",
    "missing": "skip",
    "block": "utterance",
    "resamples": 200,
    "seed": 1,
    "margin": 0,
    "merge_compounds": False,
    "terms": ["fox"],
    "equivalents": [["fox", "box"]],
    "metric": "numbers",
    "set_by": "speaker",
}


def test_every_setting_changes_the_signature():
    scores = scored(["the fox"] * 10, {"speaker": list("abcdeabcde")}, a=["the box"] * 10)
    signatures = {scores.rescored(**{each.name: OTHER_VALUES[each.name]}).signature for each in fields(Settings)}
    assert len(signatures | {scores.signature, scores.rescored(terms=["box"]).signature}) == len(OTHER_VALUES) + 2


@pytest.mark.parametrize("name", [name for name in OTHER_VALUES if name != "set_by"])
def test_the_cache_never_answers_for_other_settings(name):
    refs, hyps = ["Five (of us) note book fox"] * 6, ["5 notebook box", None] * 3
    first = scored(refs, {"speaker": list("abcdea")}, a=hyps)
    first.summary_row("a"), analysis.causes(first)
    cached, fresh = (
        first.rescored(**{name: OTHER_VALUES[name]}),
        asrscore.score(first.corpus, **{name: OTHER_VALUES[name]}),
    )
    assert cached.summary_row("a") == fresh.summary_row("a")
    assert analysis.causes(cached).equals(analysis.causes(fresh))


def test_adding_or_renaming_an_arm_aligns_only_new_texts():
    scorer, corpus, seen = Scorer(), scored(["red fox"], a=["red box"]).corpus, []
    first = scorer.score(corpus, Settings())
    runs = (replace(corpus.run("a"), name="renamed"), Run.of("b", ["big fox"]))
    second = scorer.score(replace(corpus, runs=runs), Settings(seed=1), progress=lambda done, arm: seen.append(arm))
    assert (seen, second["renamed"], second.wer("b")) == (["b"], first["a"], 50)


def test_a_pair_takes_its_variant_from_that_of_all_arms():
    scores = scored(["Five"], a=["5"], b=["five"], c=["four"])
    assert scores.rescored(("a", "b"), normalizer="raw")["a"] is scores.rescored(normalizer="raw")["a"]
    assert scores.rescored(normalizer="english")["a"] is scores["a"]


def test_nothing_that_scores_hand_out_can_change_them():
    scores = scored(["red fox"] * 6, a=["red box"] * 3 + ["red fox"] * 3, b=["fox"] * 6)
    before = scores.summary(), analysis.causes(scores).copy()
    for array in (
        scores.errors("a"),
        scores.totals("a"),
        scores["a"].edits,
        scores.refs.ids,
        scores.estimate("a").draws,
    ):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 9
    scores.figures("a")["wer"] = 0
    scores.ranked.reverse()
    for table in (analysis.causes(scores), analysis.error_table(scores, "a")):
        table.loc[0, "cause"] = "changed"
    assert scores.summary().equals(before[0])
    assert analysis.causes(scores).equals(before[1])
    assert "changed" not in set(analysis.error_table(scores, "a")["cause"])


def test_scores_are_freed_without_waiting_for_the_garbage_collector():
    gc.disable()
    try:
        scores = scored(["red fox"] * 6, a=["red box"] * 6)
        scores.rescored(normalizer="raw").summary_row("a"), analysis.error_table(scores, "a")
        corpus = weakref.ref(scores.corpus)
        del scores
        assert corpus() is None
    finally:
        gc.enable()


def test_another_metric_drives_the_ranking_and_the_verdict():
    refs = ["take aspirin with water daily"] * 20
    arms = {"fluent": ["take aspen with water daily"] * 20, "exact": ["aspirin"] * 20}
    by_words = scored(refs, options={"terms": ["aspirin"]}, **arms)
    by_terms = by_words.by("terms")
    assert (by_words.ranked, by_terms.ranked) == (["fluent", "exact"], ["exact", "fluent"])
    pair = by_terms.compare("exact", "fluent")
    assert (pair.metric, pair.delta_pp, pair.verdict, pair.x_wer) == ("Term WER", -100, "better", 80)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Pay twenty five dollars, please.", {}, ["Pay", "twenty five", "dollars,", "please."]),
        ("[noise] We don't  mind", {}, ["We", "don't", "don't", "mind"]),
        ("打开 Spotify 吧。", {}, ["打", "开", "Spotify", "吧"]),
        ("A fox", {"unit": "char"}, ["A", "fox", "fox", "fox"]),
    ],
)
def test_a_token_knows_where_it_was_written(text, options, expected):
    in_ref, in_output = scored([text], options=options, a=[None]).source_spans("a", "u0")
    assert ([text[span] for span in in_ref], in_output) == (expected, [])


@pytest.mark.parametrize(
    ("options", "message"),
    [({"normalizer": "best"}, "normalizer must be one of"), ({"resamples": 1}, "between"), ({"terms": "cat"}, "list")],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Settings(**options)


def test_unknown_arms_and_fields_list_the_known():
    with pytest.raises(InputError, match="the arms are 'a'"):
        scored(["fox"], a=["fox"]).compare("a", "b")
    with pytest.raises(InputError, match="'utterance', 'room'"):
        scored(["fox"], {"room": ["1"]}, {"block": "site"}, a=["fox"])


def test_an_overlong_reference_is_refused():
    with pytest.raises(InputError, match=r"the references, utterance 'u0'.*100,000 tokens"):
        scored(["fox " * 100_001], a=["fox"])


@pytest.mark.parametrize(("unit", "errors"), [("auto", 100_499), ("char", 301_497)])
def test_a_runaway_output_counts_in_full_and_stops_no_other_arm(unit, errors):
    scores = scored(["fox"], options={"unit": unit}, a=["fox " * 100_500], b=["fox"])
    assert (scores.errors("a").tolist(), scores.wer("b")) == ([errors], 0)
    assert analysis.causes(scores).query("cause == 'loop'")["errors"].sum() == errors

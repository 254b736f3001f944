from dataclasses import replace

import pytest
from samples import scored

import asrscore
from asrscore import InputError, Settings
from asrscore.scoring import rescored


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


def test_blocks_come_from_id_prefixes_when_no_field_names_them():
    ids = tuple(f"{speaker}-1-{take}" for speaker in range(6) for take in range(3))
    scores = asrscore.score(asrscore.Corpus("c", ids, ("fox",) * 18, {"a": ("fox",) * 18, "b": ("box",) * 18}))
    assert (scores.compare("a", "b").block, scores.compare("a", "b").n_blocks) == ("id prefix", 6)


def test_an_interval_does_not_depend_on_the_other_arms():
    refs, own = ["red fox"] * 20, ["red box", "red fox", "", "fox"] * 5
    assert scored(refs, a=own).summary_row("a") == scored(refs, b=refs, a=own).summary_row("a")


def test_all_pairs_are_corrected_for_their_number():
    refs = ["red fox"] * 40
    scores = scored(refs, **{f"arm{wrong}": ["red box"] * wrong + refs[wrong:] for wrong in (0, 6, 7, 8)})
    assert scores.compare("arm0", "arm6").verdict == "better"
    assert scores.all_pairs()[0].verdict == "inconclusive"


def test_the_signature_names_what_the_score_depends_on():
    signature = scored(["fox"] * 5, options={"normalizer": "whisper", "seed": 3}, a=["fox"] * 5).signature
    assert signature == (
        "normalizer:whisper@0.1.15|annotations:keep|language:en|unit:auto|missing:empty|block:utterance|resamples:4000|seed:3"
    )


def test_adding_an_arm_scores_that_arm_only():
    first, seen = scored(["red fox"], a=["red box"]), []
    corpus = replace(first.corpus, outputs={**first.corpus.outputs, "b": ("fox",)})
    second = asrscore.score(corpus, reuse=first, progress=lambda done, arm: seen.append(arm))
    assert (seen, second["a"]) == (["b"], first["a"])


def test_a_pair_takes_its_variant_from_that_of_all_arms():
    scores = scored(["Five"], a=["5"], b=["five"], c=["four"])
    whole = rescored(scores, normalizer="raw")
    assert rescored(scores, ("a", "b"), normalizer="raw") is whole


def test_other_settings_are_never_answered_from_reuse():
    first = scored(["Five"], a=["5"])
    assert (first.wer("a"), asrscore.score(first.corpus, reuse=first, normalizer="raw").wer("a")) == (0, 100)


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


def test_an_overlong_transcript_is_refused():
    with pytest.raises(InputError, match=r"arm 'a', utterance 'u0'.*100,000 tokens"):
        scored(["fox"], a=["fox " * 100_001])

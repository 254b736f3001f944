"""Exact values of the analyses, on data small enough that the answer can be worked out without them."""

import math
import random
from statistics import fmean, pvariance, variance

import pytest
from samples import scored
from scipy import stats

import asrscore
from asrscore import analysis
from asrscore.analysis.ranking import ranking_by_normalizer
from asrscore.analysis.slices import worst_recordings
from asrscore.analysis.suspects.queue import open_suspects, suggested

WORDS = "red green blue black white brown pink gray gold tan".split()


def said(errors=0, words=10):
    """So many words, of which the first `errors` are wrong."""
    return " ".join("wrong" if at < errors else WORDS[at % 10] for at in range(words))


def slices_of(errors_by_line):
    """X has these errors on utterances of ten words, and Y has two on each."""
    lines = [line for line, errors in errors_by_line.items() for _ in errors]
    x = [said(count) for errors in errors_by_line.values() for count in errors]
    scores = scored([said()] * len(x), {"line": lines}, {"resamples": 200}, x=x, y=[said(2)] * len(x))
    return analysis.compare_slices(scores, "x", "y").set_index("value").sort_index()


def test_a_slice_stands_out_by_being_unlike_the_whole_whatever_its_verdict():
    table = slices_of({"a": [2, 4] * 20, "b": [3, 5] * 20, "c": [1, 3] * 20})
    assert table["delta_pp"].to_dict() == {"a": 10, "b": 20, "c": 0}
    assert table["verdict"].to_dict() == {"a": "worse", "b": "worse", "c": "inconclusive"}
    # The whole set's difference is 10.
    assert table["stands_out"].to_dict() == {"a": False, "b": True, "c": True}


@pytest.mark.parametrize(("share", "stands_out"), [(79, True), (80, False)])
def test_four_fifths_of_the_set_never_stand_out(share, stands_out):
    table = slices_of({"most": [2] * share, "rest": [7] * (100 - share)})
    assert table["stands_out"].to_dict() == {"most": stands_out, "rest": True}


def standing_out(errors_by_line):
    """With equal utterances as the blocks, the standard errors are those of plain means."""
    gaps = {line: [10 * (count - 2) for count in errors] for line, errors in errors_by_line.items()}
    whole = [gap for own in gaps.values() for gap in own]
    p = {}
    for line, own in gaps.items():
        share, of_slice = len(own) / len(whole), max(variance(own), pvariance(whole)) / len(own)
        of_rest = max(variance(whole) / len(whole) - share**2 * of_slice, 0)
        t = (fmean(own) - fmean(whole)) / math.sqrt((1 - share) ** 2 * of_slice + of_rest)
        p[line] = max(2 * stats.t.sf(abs(t), len(own) - 1), 2 ** (1 - len(own)))
    found = []
    for line in sorted(p, key=p.get):
        if p[line] >= 0.05 / (len(p) - len(found)):
            break
        found.append(line)
    return sorted(found)


def test_stands_out_is_a_t_test_against_the_whole_with_holms_correction():
    rng, counts = random.Random(1), set()
    for _ in range(60):
        errors = {
            "large": [rng.randint(0, 4) for _ in range(40)],
            "noisy": [rng.randint(0, 7) for _ in range(20)],
            "quiet": [rng.randint(3, 4) for _ in range(12)],
        }
        table, expected = slices_of(errors), standing_out(errors)
        assert list(table.index[table["stands_out"]]) == expected, errors
        counts.add(len(expected))
    assert counts >= {0, 1, 2}, "the cases must fall on both sides of the threshold"


def rows(table):
    return list(table.itertuples(index=False, name=None))


def test_the_worst_recording_has_most_errors_beyond_its_length():
    # 20 errors in 100 words. Beyond that rate, "mid" has 4, "short" 3 and "long", with the most errors, -4.
    calls = ["long", "long", "mid", "mid", "short", "clean"]
    words, errors = [30, 35, 10, 5, 5, 15], [5, 4, 3, 4, 4, 0]
    refs = [said(0, count) for count in words]
    scores = scored(refs, {"recording": calls}, a=list(map(said, errors, words, strict=True)))
    table = worst_recordings(scores, ["a"])
    assert list(table.columns) == [0, "field", "recording", "total"]
    assert rows(table) == [
        (pytest.approx(100 * 7 / 15), "recording", "mid", 15),
        (80, "recording", "short", 5),
        (pytest.approx(100 * 9 / 65), "recording", "long", 65),
    ]
    assert list(worst_recordings(scores, ["a"], limit=1)["recording"]) == ["mid"]


def test_worst_recordings_sum_the_arms_and_expect_the_median_arms_rate():
    # The arms' rates are 5%, 10% and 60%. At the median, u0 has 17 - 9 errors too many and u1 13 - 3.
    refs = [said(0, 30), said(0, 10)]
    arms = {"a": [said(0, 30), said(2)], "b": [said(3, 30), said(1)], "c": [said(14, 30), said(10)]}
    assert rows(worst_recordings(scored(refs, **arms), ["c", "a", "b"])) == [
        (100, 20, 10, "", "u1", 10),
        (pytest.approx(100 * 14 / 30), 0, 10, "", "u0", 30),
    ]
    # With 5%, 10% and 60% again, it is 20 - 9 against 10 - 3. The mean of 25% would put u1 first.
    arms["c"] = [said(17, 30), said(7)]
    assert list(worst_recordings(scored(refs, **arms), ["c", "a", "b"])["recording"]) == ["u0", "u1"]


@pytest.mark.parametrize(("missing", "expected"), [("empty", [("u0", 100), ("u1", 10)]), ("skip", [("u1", 10)])])
def test_worst_recordings_follow_the_missing_policy(missing, expected):
    scores = scored([said()] * 2, options={"missing": missing}, a=[None, said(1)])
    assert rows(worst_recordings(scores, ["a"])[["recording", 0]]) == expected


def test_each_normalizer_ranks_the_arms_by_its_own_rates():
    # Only english forgives "notebooks", which is else two errors. Only raw counts "5" as one.
    scores = scored(
        ["buy five note books today"],
        wrong=["sell five note books today"],
        joined=["buy five notebooks today"],
        digits=["sell 5 note books today"],
    )
    assert rows(ranking_by_normalizer(scores)) == [
        ("english", "joined", 0, 1),
        ("english", "wrong", 20, 2),
        ("english", "digits", 20, 3),
        ("whisper", "wrong", 20, 1),
        ("whisper", "digits", 20, 2),
        ("whisper", "joined", 40, 3),
        ("raw", "wrong", 20, 1),
        ("raw", "joined", 40, 2),
        ("raw", "digits", 40, 3),
    ]


def test_arms_that_tie_under_another_normalizer_keep_their_order():
    scores = scored(["buy five books today"], wrong=["sell five books today"], digits=["buy 5 books today"])
    table = ranking_by_normalizer(scores)
    assert rows(table[table["normalizer"] == "raw"]) == [("raw", "digits", 25, 1), ("raw", "wrong", 25, 2)]


def test_the_ranking_by_normalizer_averages_sets_and_suits_their_language():
    short = asrscore.Corpus.of("short", ["u1"], ["zwei Bücher"], {"a": ["2 Bücher"], "b": ["zwei Bücher"]})
    ref = "das ist gut so"
    long = asrscore.Corpus.of("long", ["u1"], [ref], {"a": [ref], "b": ["das ist gut"]})
    assert rows(ranking_by_normalizer(asrscore.score_sets([short, long], language="de"))) == [
        ("multilingual", "a", 0, 1),
        ("multilingual", "b", 12.5, 2),
        ("raw", "b", 12.5, 1),
        ("raw", "a", 25, 2),
        ("whisper-basic", "b", 12.5, 1),
        ("whisper-basic", "a", 25, 2),
    ]


@pytest.mark.parametrize("title", ["Dr.", "Mt.", "Mme."])
def test_the_dot_of_a_title_ends_no_sentence(title):
    # The capital of a word that starts a sentence passes to the next one, when the word is removed.
    heard = [f"We saw {title} today."]
    scores = scored([f"We saw {title} Blanc today."], a=heard, b=heard)
    (row,) = open_suspects(scores).to_dict("records")
    assert suggested(scores, row).corrected == heard[0]

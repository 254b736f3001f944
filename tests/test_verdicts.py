"""A verdict means what it says: what it covers, what it resamples, and how sure it is."""

import random
import re

import pytest
from samples import scored

import asrscore
from asrscore import analysis
from asrscore.analysis.fields import fields, passed_over
from asrscore.analysis.ranking import ranking_by_normalizer
from asrscore.analysis.select import Query, select
from asrscore.analysis.slices import worst_first
from asrscore.present import coverage, figures, sentences, verdicts
from asrscore.present.view import in_comparison

RIGHT, WRONG = "the red fox runs", "the red box runs"


def rows(arm, texts):
    """None leaves a row out, and "fail" is a failed request."""
    return [
        {"arm": arm, "id": f"u{at}", "text": None if text == "fail" else text} for at, text in enumerate(texts) if text
    ]


@pytest.fixture
def runs(loaded):
    def load(**arms):
        manifest = [{"id": f"u{at}", "ref": RIGHT} for at in range(len(next(iter(arms.values()))))]
        results = [row for arm, texts in arms.items() for row in rows(arm, texts)]
        return loaded({"manifest.jsonl": manifest, "results.jsonl": results})

    return load


def test_what_most_arms_were_never_given_is_left_out_for_all(runs):
    corpus = runs(a=[RIGHT, None, "fail", None], b=[RIGHT, None, "fail", RIGHT], c=[RIGHT, WRONG, RIGHT, RIGHT])
    scores = asrscore.score(corpus)
    assert [(row["utts"], row["missing"], row["D"]) for row in map(scores.summary_row, "abc")] == [
        (3, 2, 8),
        (3, 1, 4),
        (3, 0, 0),
    ]
    assert (coverage.scored_utterances(scores), "missing:auto" in scores.signature) == ("3 of 4 utterances", True)
    assert asrscore.score(corpus, arms=["c"]).summary_row("c")["utts"] == 3
    assert asrscore.score(corpus, missing="empty").summary_row("c")["utts"] == 4


@pytest.mark.parametrize(
    "arms",
    [{"a": [RIGHT, None], "b": [RIGHT, RIGHT]}, {name: [RIGHT * (name == each) for each in "abc"] for name in "abc"}],
    ids=["one of two arms", "each on its own part"],
)
def test_nothing_else_is_left_out(runs, arms):
    assert asrscore.score(runs(**arms)).scored().all()


def test_under_skip_arms_rank_by_what_both_answered():
    hard = "no word fits here"
    scores = scored([RIGHT] * 40, options={"missing": "skip"}, flaky=[WRONG, None] * 20, steady=[RIGHT, hard] * 20)
    assert scores.rate("flaky") < scores.rate("steady")
    assert verdicts.leader(scores) == (
        "steady leads pair by pair, and the lead is established.",
        "It is 25.00 points ahead of flaky on the 20 utterances that both answered, "
        "and better than every other arm beyond chance.",
    )
    assert "the 20 of 40 utterances that both answered" in verdicts.comparison(scores, scores.compare(*scores.arms))[1]
    assert select(scores, Query(scores.arms, focus=in_comparison(scores))).utterances.tolist() == list(range(0, 40, 2))


def blocks(ids, meta=None, **options):
    corpus = asrscore.Corpus.of("c", ids, [RIGHT] * len(ids), {"x": [RIGHT] * len(ids), "y": [WRONG] * len(ids)}, meta)
    pair = asrscore.score(corpus, **options).compare("x", "y")
    return pair.block, pair.n_blocks


@pytest.mark.parametrize(
    ("groups", "options", "expected"),
    [(5, {}, ("utterance", 60)), (12, {}, ("id prefix", 12)), (5, {"block": "id prefix"}, ("id prefix", 5))],
)
def test_a_guess_from_ids_needs_many_groups(groups, options, expected):
    assert blocks([f"day{at % groups}_{at}" for at in range(60)], **options) == expected


@pytest.mark.parametrize(
    ("speaker", "expected"),
    [
        (lambda at: str(at % 2), ("call", 10)),
        (lambda at: f"SPEAKER_0{at % 6}", ("call", 10)),
        (lambda at: ["Nurse", "Caller"][at % 2], ("call", 10)),
        (lambda at: f"p{at // 3}", ("speaker", 20)),
        (lambda at: str(at // 12), ("speaker", 5)),
    ],
)
def test_speakers_that_are_numbered_within_calls_are_no_people(speaker, expected):
    meta = {"speaker": list(map(speaker, range(60))), "call": [f"c{at // 6}" for at in range(60)]}
    assert blocks([f"u{at}" for at in range(60)], meta) == expected


def test_calls_may_be_known_only_by_the_ids():
    assert blocks([f"c{at // 6}-{at}" for at in range(48)], {"speaker": list("01") * 24}) == ("id prefix", 8)


def test_few_speakers_are_named_as_the_reason_for_doubt():
    meta = {"speaker": [f"s{at // 30}" for at in range(150)]}
    scores = scored([RIGHT] * 150, meta, x=[WRONG] * 30 + [RIGHT] * 120, y=[RIGHT] * 150)
    headline, detail = verdicts.comparison(scores, scores.compare("x", "y"))
    assert ("too few groups" in headline, "For these groups, x is worse than y" in detail) == (True, True)
    found = analysis.robustness(scores, "x", "y").set_index("id")["verdict"]
    assert (found["as-scored"], found["block=utterance"]) == ("inconclusive", "worse")


@pytest.mark.parametrize(("utterances", "verdict"), [(5, "inconclusive"), (749, "inconclusive"), (750, "equivalent")])
def test_equivalence_needs_enough_words_to_exclude_the_margin(utterances, verdict):
    same = [RIGHT] * utterances
    assert scored(same, x=same, y=same).compare("x", "y").verdict == verdict


@pytest.mark.parametrize(("common", "expected"), [("0", ["0", "1–10"]), ("11", ["1–10", "11"])])
def test_a_number_that_is_mostly_one_value_is_sliced(common, expected):
    levels = [common] * 90 + list(map(str, range(1, 11)))
    meta = {"noise_level": levels, "note": [f"n{at}" for at in range(100)], "mic": ["a"] * 100}
    scores = scored([RIGHT] * 100, meta, a=[RIGHT] * 100)
    assert fields(scores)["noise_level"].values == expected
    assert passed_over(scores) == {
        "mic": "it has one value",
        "note": "it has 100 values",
        "reference length": "it has one value",
    }


def test_every_arms_worst_slice_comes_first():
    meta = {"room": [f"r{at}" for at in range(30)]}
    scores = scored([RIGHT] * 30, meta, a=[WRONG] * 29 + [RIGHT], b=[RIGHT] * 29 + [WRONG])
    assert worst_first(analysis.slices(scores, "room"), ["a", "b"])[:2] == ["r0", "r29"]


def generated(seed):
    rng = random.Random(seed)
    count, said = rng.choice([3, 8, 40, 200]), "pay five dollars for the red fox"
    refs = [rng.choices([said, ""], [9, 1])[0] for _ in range(count)]
    kinds = [said, "pay $5 for the red fox", "pay five dollars for a red box", "fox", None]
    arms = {}
    for arm in "abcd"[: rng.randint(1, 4)]:
        weights = [rng.choice([0, 0, 1, 9]) + 0.01 for _ in kinds]
        arms[arm] = [rng.choices(kinds, weights)[0] if ref else "" for ref in refs]
    meta = {
        "speaker": [f"s{rng.randrange(rng.choice([2, 6, 30]))}" for _ in refs],
        "kind": [str(bool(ref)) for ref in refs],
    }
    options = {"missing": rng.choice(["auto", "skip"]), "margin": rng.choice([0.1, 20]), "resamples": 200}
    return scored(refs, meta, options | {"language": "en"}, **arms)


@pytest.mark.parametrize("seed", range(60))
def test_headlines_agree_with_their_figures(seed):
    scores = generated(seed)
    best, (headline, detail) = scores.ranked[0], verdicts.leader(scores)
    pairs = [pair for pair in scores.all_pairs() if pair.x == best]
    assert "−" not in detail.partition(" points")[0]
    assert ("the lead is established" in headline) == (bool(pairs) and all(each.verdict == "better" for each in pairs))
    if "leads with" in headline:
        assert all(scores.rate(best) < scores.rate(pair.y) and pair.n_utts == len(scores.refs) for pair in pairs)
    if "within the margin" in detail:
        assert float(re.search(r"[\d.]+", detail)[0]) <= scores.settings.margin

    for pair in (scores.compare(each.x, each.y) for each in scores.all_pairs()):
        headline, _ = verdicts.comparison(scores, pair)
        assert [word for word in ("better", "worse", "equivalent") if word in headline] in ([pair.verdict], [])
        assert ("tell" in headline) == (pair.verdict == "inconclusive" and pair.delta_pp is not None)
        if pair.ci95 and pair.verdict != "equivalent":
            assert (0.025 <= pair.p_improvement <= 0.975) == (pair.verdict == "inconclusive")
        table = analysis.explain(scores, pair.x, pair.y)
        if pair.delta_pp:
            largest = table.loc[(table["delta_pp"] * pair.delta_pp).idxmax()]
            assert (
                f"({figures.points(largest['delta_pp'])})" in sentences.explanation(pair, table).partition(", then")[0]
            )
        found = analysis.compare_slices(scores, pair.x, pair.y)
        if len(found):
            assert (
                f"worse in {(found['verdict'] == 'worse').sum() or 'none'} " in sentences.slice_search(pair.x, found)[0]
            )

    ranking = ranking_by_normalizer(scores)
    orders = [list(own["arm"]) for _, own in ranking.groupby("normalizer")]
    assert ("does not depend" in verdicts.normalizers(scores, ranking)) == all(each == scores.ranked for each in orders)

    for field in fields(scores):
        table = analysis.slices(scores, field)
        rates = table[table["arm"] == best].set_index("value")["wer"].reindex(table["value"].unique())
        headline, _ = sentences.slices(field, best, table, None)
        assert ("the same throughout" in headline) == (len(rates) > 1 and rates.notna().all() and rates.nunique() == 1)
        if "ranges" in headline and "aside" not in headline:
            assert all(figures.percent(end) in headline for end in (rates.min(), rates.max()))

    causes = analysis.causes(scores)
    own = causes[(causes["arm"] == best) & (causes["cause"] != "other")].set_index("cause")["errors"]
    named = re.search("“(.*)”", sentences.causes(scores, causes)[0])
    assert (own[named[1]] if named else 0) == own.max()

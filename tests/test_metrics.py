"""Each metric's counts, on texts whose answers can be read off, and cpWER against meeteval."""

import random

import meeteval
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import scored

import asrscore
from asrscore import InputError, analysis
from asrscore.analysis.select import Focus, Query, select
from asrscore.metrics import METRICS
from asrscore.present import coverage
from asrscore.read.lists import parse_terms, terms_as_text
from asrscore.read.transcript import Transcript, Turn


def counts(metric, ref, hyp, **options):
    row = scored([ref], options={"metric": metric, "language": "en"} | options, a=[hyp]).summary_row("a")
    return row["errors"], row["total"]


@pytest.mark.parametrize(
    ("ref", "hyp", "options", "expected"),
    [
        ("I don't have chest pain", "I have chest pain", {}, (1, 1)),
        ("I don't smoke", "I do not smoke", {}, (0, 1)),
        ("no fever, I can walk", "no fervor, I can't walk", {}, (1, 1)),
        ("no, I know it", "no, I no it", {}, (1, 1)),
        ("I don’t smoke", "I do smoke", {"normalizer": "raw"}, (1, 1)),
        ("No, never.", "No, ever.", {"normalizer": "verbatim"}, (1, 2)),
        ("ich habe keine Schmerzen", "ich habe eine Schmerzen", {"language": "de"}, (1, 1)),
        ("我不知道", "我知道", {"language": "zh"}, (1, 1)),
    ],
)
def test_negations(ref, hyp, options, expected):
    assert counts("negation", ref, hyp, **options) == expected


@pytest.mark.parametrize(
    ("ref", "hyp", "options", "expected"),
    [
        ("take 2 tablets at 5", "take 3 tablets at five", {}, (1, 2)),
        ("twenty five boxes", "25 foxes", {}, (0, 1)),
        ("oh take one", "so take two", {}, (1, 1)),
        ("it is -5 degrees", "it is 5 degrees", {}, (1, 1)),
        ("pay $5 or 5%", "pay €5 or", {}, (2, 2)),
        ("go to gate 4", "go two gate 4", {}, (1, 1)),
        ("Take two.", "Take to.", {"normalizer": "verbatim"}, (1, 1)),
        ("un chat et deux chiens", "le chat et deux chiens", {"language": "fr"}, (0, 1)),
    ],
)
def test_numbers(ref, hyp, options, expected):
    assert counts("numbers", ref, hyp, **options) == expected


@pytest.mark.parametrize(
    ("ref", "hyp", "language", "expected"),
    [
        ("Hello, world. How are you?", "Hello world. How are you.", "en", (2, 3)),
        ("Hello, world.", "Yellow, word.", "en", (0, 2)),
        ("Hello, big cat.", "Yellow, cat.", "en", (0, 2)),
        ("a b, c d.", "a, b c d.", "en", (2, 2)),
        ("It is twenty five, I think.", "It is 25, I think.", "en", (0, 2)),
        ("Well, um, I went.", "Well, I went.", "en", (0, 2)),
        ("I, um, think so.", "I think so.", "en", (0, 1)),
        ("Yes. Um, I think so.", "Yes I think so.", "en", (1, 2)),
        ("At 5 p.m. Then eat.", "At 5 PM. Then eat.", "en", (0, 2)),
        ("Doctor Lee paid 1,000.50 at example.com today.", "Dr. Lee paid 1000.50 at example.com today.", "en", (0, 1)),
        ("He left the US.", "He left the U.S.", "en", (0, 1)),
        ('"Really?!" she said... Yes; no.', "Really? she said. Yes no.", "en", (0, 3)),
        ("One. Two. Three.", "", "en", (3, 3)),
        ("你好，世界。", "你好,世界！", "zh", (1, 2)),
        ("¿Cómo estás? Bien.", "Cómo estás? Bien", "es", (1, 2)),
        ("مرحبا، كيف حالك؟", "مرحبا, كيف حالك?", "ar", (0, 2)),
        ("Am 3. Mai kam er.", "Am dritten Mai kam er.", "de", (0, 1)),
    ],
)
def test_punctuation(ref, hyp, language, expected):
    assert counts("punctuation", ref, hyp, language=language) == expected


def test_precision_recall_and_f1_of_each_mark():
    scores = scored(["a, b, c. d?"], options={"metric": "punctuation"}, x=["a, b c. d."], y=["a b c d"])
    table = analysis.detail(scores).query("arm == 'x'").set_index("mark")[["precision", "recall", "f1"]]
    assert table.loc["comma"].tolist() == pytest.approx([100, 50, 200 / 3])
    assert table.loc["period"].tolist() == pytest.approx([50, 100, 200 / 3])
    assert table.loc["question-mark", "recall"] == 0
    assert coverage.coverage(scores) == ["y writes no punctuation."]


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("Ann met Bob in Paris", "Ann met bob in paris", (2, 5)),
        ("Ann met Bob in Paris", "Ann met rob in Paris.", (0, 4)),
        ("The U.S. navy", "The US Navy", (1, 3)),
        ("It’s Ann's", "It's Ann’s", (0, 2)),
        ("Um, we left. Uh, at noon, um, Paris time", "We left. At noon, paris time", (1, 6)),
        ("İyi günler", "iyi günler", (1, 2)),
    ],
)
def test_case(ref, hyp, expected):
    assert counts("case", ref, hyp) == expected


def test_the_causes_of_case_errors():
    scores = scored(["Yes. We met Bob at noon"], options={"metric": "case"}, a=["Yes, we met bob at Noon"])
    table = analysis.error_table(scores, "a")
    assert list(zip(table["hyp"], table["cause"], strict=True)) == [
        ("we", "sentence-start"),
        ("bob", "lost-capital"),
        ("Noon", "extra-capital"),
    ]


TERMS = ["Acme", ("Aspirin", "drugs"), ("insulin pen", "drugs"), ("knee", "body"), ("Zebra", "body")]


def test_each_group_of_terms_has_its_own_rate():
    scores = scored(["acme aspirin insulin pen knee"], options={"terms": TERMS}, a=["acme aspirin insulin pan me"])
    rates = [scores.by(metric).rate("a") for metric in ("terms", "terms:listed", "terms:drugs", "terms:body")]
    assert rates == pytest.approx([40, 0, 100 / 3, 100])
    assert analysis.key_terms(scores)[["group", "term", "recall"]].to_numpy().tolist() == [
        ["listed", "Acme", 100],
        ["drugs", "Aspirin", 100],
        ["drugs", "insulin pen", 0],
        ["body", "knee", 0],
    ]
    assert analysis.terms_never_said(scores) == ["Zebra"]


def test_pasted_terms_are_not_pooled_with_those_of_rows(loaded):
    corpus = loaded({"t.jsonl": [{"id": 1, "ref": "acme sells zinc", "hyp": "acme sells sink", "terms": ["zinc"]}]})
    scores = asrscore.score(corpus, terms=["acme"])
    assert scores.term_groups == ["listed", "rows"]
    assert [scores.by(name).rate("t") for name in ("terms:listed", "terms:rows")] == [0, 100]


@pytest.mark.parametrize(
    "text",
    [
        "阿司匹林，胰岛素、Acme\n[drugs]\na, b",
        "term,group\n阿司匹林,\n胰岛素\nAcme,\na,drugs\nb, drugs",
        '"Group";"Term"\n;阿司匹林、胰岛素\n;Acme\ndrugs;a\ndrugs;b\n',
    ],
)
def test_lists_and_tables_of_terms(text):
    entries = parse_terms(text)
    assert entries == ("阿司匹林", "胰岛素", "Acme", ("a", "drugs"), ("b", "drugs"))
    assert parse_terms(terms_as_text(entries)) == entries


def test_a_row_of_terms_with_a_stray_comma_is_refused():
    with pytest.raises(InputError, match=r"t\.csv, line 3: the row has more cells"):
        parse_terms("term,group\na,x\nb,c,x\n", "t.csv")


@pytest.mark.parametrize(
    ("metric", "options", "why"),
    [
        ("terms", {}, "there are no key terms"),
        ("terms:pets", {"terms": TERMS}, "there is no group 'pets'"),
        ("terms:drugs", {"terms": TERMS}, "no term of 'drugs' occurs"),
        ("negation", {}, "the references have no negations"),
        ("negation", {"language": "ja"}, "not known"),
        ("numbers", {"unit": "char"}, "the unit is characters"),
        ("punctuation", {}, "the references have no punctuation"),
        ("case", {}, "all in one case"),
        ("cpwer", {}, "not whole recordings with speakers"),
        ("speed", {}, "there is no metric 'speed'"),
    ],
)
def test_a_metric_that_is_not_on_offer_says_why(metric, options, why):
    with pytest.raises(InputError, match=why):
        counts(metric, "the red fox", "The red fox.", **options)


def conversation(*turns):
    return Transcript.of_segments(Turn(speaker, text, at, at + 1) for at, (speaker, text) in enumerate(turns))


def random_turns(rng, speakers):
    words = "a b c d e f".split()
    count = rng.randint(1, 2 * speakers)
    return [(f"s{rng.randrange(speakers)}", " ".join(rng.choices(words, k=rng.randint(1, 6)))) for _ in range(count)]


def by_speaker(turns):
    return {name: " ".join(text for speaker, text in turns if speaker == name) for name, _ in turns}


def test_cpwer_equals_meetevals():
    rng = random.Random(0)
    sides = [[random_turns(rng, rng.choice([1, 2, 3, 6, 20])) for _ in range(150)] for _ in range(2)]
    refs, hyps = ([conversation(*turns) for turns in side] for side in sides)
    scores = scored(refs, options={"metric": "cpwer", "normalizer": "verbatim"}, a=hyps)
    expected = [meeteval.wer.cp_word_error_rate(*map(by_speaker, pair)) for pair in zip(*sides, strict=True)]
    assert scores.errors("a").tolist() == [each.errors for each in expected]
    assert scores.totals("a").tolist() == [each.length for each in expected]
    speakers = analysis.detail(scores)
    assert speakers["matched_to"].isna().sum() == sum(each.missed_speaker for each in expected)
    assert speakers["speaker"].isna().sum() == sum(each.falarm_speaker for each in expected)


def test_cpwer_parts_the_words_from_who_spoke():
    ref = conversation(("ann", "good morning to you"), ("bob", "my knee hurts"), ("ann", "since when"), ("bob", "may"))
    arms = {
        "renamed": conversation(
            ("1", "good morning to you"), ("0", "my nose hurts"), ("1", "since when"), ("0", "may")
        ),
        "confused": conversation(("1", "good morning to you"), ("0", "my knee hurts since when may")),
        "untimed": conversation(("1", "good morning to you"), ("0", "my knee hurts since when may"), ("2", "so")),
        "plain": ref.text,
        "failed": None,
    }
    scores = scored([ref], options={"metric": "cpwer"}, **{arm: [output] for arm, output in arms.items()})
    parts = analysis.causes(scores).pivot(index="arm", columns="cause", values="errors")[["words", "who-spoke"]]
    assert parts.T.to_dict("list") == {
        "renamed": [1, 0],
        "confused": [0, 4],
        "untimed": [1, 4],
        "plain": [0, 8],
        "failed": [10, 0],
    }
    speakers = analysis.detail(scores).query("arm == 'renamed'")
    assert speakers[["speaker", "matched_to", "rate"]].to_numpy().tolist() == [["ann", "1", 0], ["bob", "0", 25]]
    assert "does not say who spoke" in scores.remark("plain")


def test_a_set_with_no_words_has_no_cpwer():
    assert scored([""], a=[""]).by("cpwer").rate("a") is None


def test_cpwer_forgives_the_same_speech():
    ref, hyp = conversation(("a", "take twenty five"), ("b", "okay")), conversation(("x", "Take 25."), ("y", "OK"))
    assert counts("cpwer", ref, hyp) == (0, 3)


WORDS = st.sampled_from("no not Ann ann, Bob. two 3 um, fox? Dr. the aspirin [noise] 你 ， ...".split())
TURNS = st.lists(st.tuples(st.sampled_from("ab"), st.lists(WORDS, max_size=6).map(" ".join)), max_size=3)


@given(st.lists(st.tuples(TURNS, TURNS), min_size=1, max_size=3), st.sampled_from(list(METRICS)))
def test_a_metrics_diffs_causes_and_drill_downs_agree_with_its_counts(pairs, metric):
    refs, hyps = ([conversation(*pair[side]) for pair in pairs] for side in (0, 1))
    scores = scored(refs, options={"terms": ["aspirin", "the fox"], "language": "en"}, a=hyps).by(metric)
    errors = scores.errors("a")
    table = analysis.error_table(scores, "a")
    assert np.bincount(table["utterance"], minlength=len(refs)).tolist() == errors.tolist()
    causes = analysis.causes(scores)
    assert (causes["errors"].sum(), causes["errors"].min() >= 0) == (errors.sum(), True)
    assert set(select(scores, Query(("a",), show="errors")).utterances) == set(np.flatnonzero(errors))
    for cause in causes.loc[causes["errors"] > 0, "cause"]:
        assert len(select(scores, Query(("a",), focus=Focus(cause=cause))).utterances)
    for at in range(len(refs)):
        if marked := scores.marked("a", at):
            assert all(marked.alignment.steps[step].op != "=" for step in marked.errors)


def test_arms_that_tie_on_a_metric_are_in_the_order_of_their_word_errors():
    assert scored(["no red fox"], options={"metric": "negation"}, a=["no bed box"], b=["no red fox"]).ranked == [
        "b",
        "a",
    ]


def test_the_metric_drives_the_ranking_verdict_and_slices():
    refs = ["I do not have any pain today"] * 12
    arms = {"careless": ["I do have any pain today"] * 12, "faithful": ["we do not have many pains today"] * 12}
    by_words = scored(refs, {"ward": ["a", "b"] * 6}, **arms)
    scores = by_words.by("negation")
    assert (by_words.ranked[0], scores.ranked[0]) == ("careless", "faithful")
    pair = scores.compare("careless", "faithful")
    assert (pair.verdict, pair.delta_pp, pair.x_rate, pair.x_wer) == ("worse", 100, 100, pytest.approx(100 / 7))
    (row, _) = analysis.slices(scores, "ward").query("arm == 'careless'").to_dict("records")
    assert (row["rate"], row["total"], row["wer"], row["ref_words"]) == (100, 6, pytest.approx(100 / 7), 42)
    assert ("metric:negation" in scores.signature, "metric" in by_words.signature) == (True, False)

"""What holds of forgiving for any language and any text."""

import random

import jiwer
import pytest
from samples import scored
from unicode_rbnf import RbnfEngine

from asrscore import analysis, diff
from asrscore.align import edit_script, error_count
from asrscore.analysis.select import Focus, Query, select
from asrscore.normalize import Tokenizer
from asrscore.present import sentences
from asrscore.present.cards import card
from asrscore.present.utterance import Showing

LANGUAGES = [code for code in RbnfEngine.get_supported_languages() if "_" not in code]
# Some of their larger numbers stay several tokens, mostly since "thousand" comes before its count.
NOT_JOINED = "ak ee ff fil ga ka kl lv sw zu".split()
WORDS = """the cat a and one two five twenty hundred thousand oh point first 1 2 5 20 25 100 2020 2.5 1/2 7:45 5-10 -5
    $5 5% percent dollars mg milligrams to note book notebook f b i fbi mr mister (door closes) (cat) , . 1st million
""".split()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_number_is_its_spelling_and_a_wrong_one_is_one_error_in_either_form(language):
    engine, numbers = RbnfEngine.for_language(language), [23, 47, 86, 342, 715, 4_618, 25_309]
    spelled = [engine.format_number(number).text.replace(",", "") for number in numbers]
    digits = list(map(str, numbers))
    for refs in (digits, spelled):
        arms = {"words": spelled, "digits": digits, "wrong": spelled[1:] + spelled[:1], "off": digits[1:] + digits[:1]}
        scores = scored(refs, options={"language": language, "resamples": 100}, **arms)
        assert (scores.errors("words").sum(), scores.errors("digits").sum()) == (0, 0)
        if language not in NOT_JOINED:
            assert [*scores.errors("wrong"), *scores.errors("off")] == [1] * 14


@pytest.mark.parametrize(("language", "rate"), [("th", "70 กม./ชม."), ("zh", "70公里/小时"), ("ja", "70キロ/時")])
def test_a_slash_before_an_unspaced_unit_is_punctuation(language, rate):
    assert diff(rate, rate.replace("70", "80").replace("/", " "), language=language).counts == (1, 0, 0)


@pytest.mark.parametrize("options", [{}, {"language": "de"}, {"unit": "char"}, {"normalizer": "raw"}], ids=str)
def test_a_script_fits_its_tokens_and_forgiving_adds_no_error(options):
    rng, options = random.Random(5), {"language": "en", "merge_compounds": True} | options
    refs, hyps = ([" ".join(rng.choices(WORDS, k=rng.randint(1, 9))) for _ in range(1_500)] for _ in range(2))
    refs, hyps = [*refs, "a note book"], [*hyps, "notebook"]
    scores = scored(refs, options=options, a=hyps, b=refs)
    run, plain = scores["a"], Tokenizer(scores.normalizers[0], "auto", options["language"], scores.settings.unit)(hyps)
    assert not scores.errors("b").any()
    assert len(run.forgiven) > (0 if "normalizer" in options else 100)
    for at in range(len(refs)):
        alignment = run.alignment(at)
        steps = alignment.steps
        assert ([each.ref for each in steps if each.ref], [each.hyp for each in steps if each.hyp]) == (
            scores.refs[at],
            run.hyps[at],
        )
        assert all(each.ref == each.hyp for each in steps if each.op == "=")
        assert alignment.errors == scores.errors("a")[at]
        if "unit" not in options:
            assert alignment.errors <= error_count(edit_script(alignment.ref, plain[at]))


def test_counts_are_those_of_the_scored_tokens():
    scores = scored(["pay twenty five dollars for the note book now"], a=["so pay $25 for a notebook"])
    theirs = jiwer.process_words(scores.refs.text(0), scores["a"].hyps.text(0))
    assert scores.errors("a")[0] == theirs.substitutions + theirs.deletions + theirs.insertions == 3


def test_the_same_words_in_other_groups_are_not_listed_as_forgiven():
    scores = scored(["dial four one five, five five five"], a=["dial four one five five five five"])
    assert (scores.errors("a")[0], scores.forgiven_share("a")) == (0, None)


def test_what_was_forgiven_is_listed_counted_and_shown():
    scores = scored(["Take five pills with cash flow", "hello"], a=["take 5 bills with cashflow", "(dog runs) hello"])
    assert analysis.forgiven(scores).values.tolist() == [
        ["a", "u0", 1, "five", "5", "number", 1],
        ["a", "u0", 4, "cash flow", "cashflow", "spacing", 2],
        ["a", "u1", 0, "", "dog runs", "caption", 2],
    ]
    assert [scores.summary_row("a")[key] for key in ("S", "forgiven", "forgiven_pct")] == [1, 5, 83.333]
    assert sentences.forgiven(scores)[0].startswith("83% of the differences of a")
    assert '<i class="F" title="Forgiven: spacing">cashflow</i>' in card(scores, 0, Showing(Query(("a",))))
    assert select(scores, Query(("a",), focus=Focus(forgiven="caption"))).utterances.tolist() == [1]


@pytest.mark.parametrize(
    ("options", "errors"),
    [
        ({}, 0),
        ({"unit": "char"}, 0),
        ({"merge_compounds": False}, 2),
        ({"annotations": "keep"}, 2),
        ({"normalizer": "raw"}, 5),
        ({"normalizer": "raw", "merge_compounds": True}, 3),
    ],
)
def test_options_that_forgive_less(options, errors):
    assert diff("five more note books here", "5 more notebooks here (dog runs)", **options).errors == errors


def test_a_phrase_of_the_users_is_found_in_any_of_its_forms():
    refs = ["type two diabetes", "take five hundred milligrams", "type three"]
    scores = scored(refs, options={"terms": ["type 2", "500 mg"]}, a=["type 2 diabetes", "take 50 mg", "type 3"])
    assert analysis.key_terms(scores)[["term", "said", "correct"]].values.tolist() == [
        ["type 2", 1, 1],
        ["500 mg", 1, 0],
    ]
    assert select(scores, Query(("a",), search="500 mg")).utterances.tolist() == [1]
    assert diff("t2d now", "type two now", equivalents=[["T2D", "type 2"]]).errors == 0


def test_a_long_stretch_of_numbers_is_forgiven_throughout():
    engine = RbnfEngine.for_language("en")
    words = ", ".join(engine.format_number(number).text for number in range(11, 400))
    assert diff(words, ", ".join(map(str, range(11, 400)))).errors == 0

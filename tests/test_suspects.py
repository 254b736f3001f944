"""Which references are suspect, in which order, and what accepting one writes."""

import pytest
from samples import scored, sentences

import asrscore
from asrscore import analysis
from asrscore.analysis.suspects import open_suspects
from asrscore.analysis.suspects.queue import speaker_of, suggested
from asrscore.present.suspects import queue
from asrscore.read.transcript import Transcript, Turn
from asrscore.review import changes
from asrscore.review.applying import with_reviews


def agreed(refs, heard, **options):
    return scored(refs, options={"language": "en", **options}, a=heard, b=heard, c=heard)


def listed(scores, *names):
    return analysis.suspect_references(scores)[list(names)].to_numpy().tolist()


@pytest.mark.parametrize(
    ("ref", "heard", "corrected"),
    [
        ("Paracetemol, please.", "paracetamol please", "Paracetamol, please."),
        ("Ask for athsma pills.", "Ask for. Asthma pills.", "Ask for asthma pills."),
        ("I met Deen today.", "i met dean today", "I met Dean today."),
        (
            "Our nurse Shivon will call you about it soon.",
            "Our nurse. Siobhan will call you about it soon.",
            "Our nurse Siobhan will call you about it soon.",
        ),
        ("THE RED FOX RAN", "The red box ran.", "THE RED BOX RAN"),
        ("The red fox ran.", "THE RED BOX RAN", "The red box ran."),
        ("Yeah, it hurts.", "It hurts.", "It hurts."),
        ("It hurts, doctor. Bye.", "It hurts. Bye.", "It hurts. Bye."),
        ("It hurts at night.", "It hurts at at night.", "It hurts at at night."),
        ("It hurts. Bye now.", "It hurts badly. Bye now.", "It hurts badly. Bye now."),
        ("Any pain? Good then.", "Any pain? No. Good then.", "Any pain? No. Good then."),
        ("We do smoke.", "We don't smoke.", "We don't smoke."),
        ("", "Hello there.", "Hello there."),
        ("请打开大门吧。", "请打开房门吧", "请打开房门吧。"),
    ],
)
def test_a_suggestion_is_in_the_references_own_case_and_punctuation(ref, heard, corrected):
    scores = agreed([ref], [heard])
    (row,) = open_suspects(scores).to_dict("records")
    own = suggested(scores, row)
    assert (own.passage, own.corrected) == (ref, corrected)


def test_terms_and_names_come_first_and_backchannels_last():
    refs = ["Okay, sit down.", "Take the pill.", "Go home today.", "I saw Deen there.", "Try paracetemol first."]
    heard = ["Sit down.", "Take a pill.", "Go swimming today.", "I saw Dean there.", "Try paracetamol first."]
    assert listed(agreed(refs, heard, terms=["paracetamol"]), "kind", "before", "reference", "suggested", "after") == [
        ["key-term", "Try ", "paracetemol", "paracetamol", " first."],
        ["name", "I saw ", "Deen", "Dean", " there."],
        ["wording", "Go ", "home", "swimming", " today."],
        ["function-word", "Take ", "the", "a", " pill."],
        ["disfluency", "", "Okay,", "", " sit down."],
    ]


def test_arms_may_agree_on_a_word_and_not_on_its_neighbours():
    arms = {"a": ["take mild asthma drugs"], "b": ["take wild asthma dogs"], "c": ["take my asthma pills"]}
    assert listed(scored(["take my athsma pills"], **arms), "reference", "suggested", "agree") == [
        ["athsma", "asthma", 3]
    ]


def test_two_arms_with_a_key_term_are_enough_where_none_has_the_references_word():
    arms = dict(
        zip("abcde", (["use diprobase"], ["use diprobase"], ["use dip"], ["use it"], ["use base"]), strict=True)
    )
    assert listed(scored(["use diprovate"], **arms), "suggested") == []
    assert listed(scored(["use diprovate"], options={"terms": ["Diprobase"]}, **arms), "suggested") == [["diprobase"]]


def test_a_new_key_term_may_add_a_suspect_to_an_utterance_that_was_reviewed():
    heard = ["diprobase", "diprobase", "dip", "it", "base"]
    arms = {arm: [f"use {word} on the bed patch"] for arm, word in zip("abcde", heard, strict=True)}
    corpus = scored(["use diprovate on the red patch"], **arms).corpus
    corpus = with_reviews(corpus, changes.spelling_confirmed(corpus, "red"))
    scores = asrscore.score(corpus)
    assert listed(scores, "suggested") == []
    assert listed(scores.rescored(terms=("Diprobase",)), "suggested") == [["diprobase"]]


def test_swapped_references_are_each_given_the_other_also_after_one_is_accepted():
    said = sentences(6)
    scores = agreed([said[4], *said[1:4], said[0], said[5]], [text.upper() for text in said])
    assert listed(scores, "id", "kind", "suggested") == [["u0", "other-clip", said[0]], ["u4", "other-clip", said[4]]]
    corpus = with_reviews(scores.corpus, changes.corrected(scores.corpus, {0: said[0]}))
    assert listed(asrscore.score(corpus, language="en"), "id", "suggested") == [["u4", said[4]]]


def test_arms_that_are_all_wrong_in_their_own_ways_accuse_no_reference():
    ref, *outputs = (" ".join(text.split()[1::2]) for text in sentences(4))
    assert listed(scored([ref], **{f"arm{at}": [text] for at, text in enumerate(outputs)}), "kind") == []


def test_a_misspelling_is_one_entry_of_the_queue():
    scores = agreed(["Flem again.", "Any athsma?", "No athsma."], ["Phlegm again.", "Any asthma?", "No asthma."])
    assert (len(open_suspects(scores)), list(queue(scores)["said"])) == (3, ["athsma", "flem"])


def test_what_was_rejected_or_edited_stays_decided_when_the_text_before_it_changes():
    corpus = agreed(["The red fox ran over a blue hill."], ["The bed fox ran over a blue mill."]).corpus
    corpus = with_reviews(corpus, changes.confirmed(corpus, 0, changes.Passage(0, corpus.refs[0]), 28))
    assert listed(asrscore.score(corpus), "reference") == [["red"]]
    corpus = with_reviews(corpus, changes.corrected(corpus, {0: "The crimson fox ran over a blue hill."}))
    assert listed(asrscore.score(corpus), "reference") == []
    assert listed(asrscore.score(with_reviews(corpus, changes.unconfirmed(corpus))), "reference") == [["hill"]]


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        (["Take it.", "I will do that."], ["Take it. Every day.", "I will do that."]),
        (["Take it.", "I will do that."], ["Take it.", "Every day. I will do that."]),
        (["Take it. With food.", "I will."], ["Take it.", "How so?", "With food.", "I will."]),
    ],
)
def test_added_words_go_to_the_speaker_whom_the_arms_heard(said, heard):
    def call(speakers, texts):
        return Transcript.of_segments(map(Turn, speakers, texts, strict=False))

    scores = agreed([call("AB", said)], [call("0101", heard)])
    (row,) = open_suspects(scores).to_dict("records")
    own = suggested(scores, row)
    passage = changes.Passage(own.start, own.passage)
    reviews = changes.rewritten(scores.corpus, 0, passage, own.corrected, speaker_of(scores, row))
    assert with_reviews(scores.corpus, reviews).references[0].turns == call("ABAB", heard).turns


def test_a_suspect_beside_accepted_words_stays_in_the_queue():
    corpus = agreed(["So not now."], ["So I do not now."]).corpus
    corpus = with_reviews(corpus, changes.corrected(corpus, {0: "So I not now."}))
    assert listed(asrscore.score(corpus), "suggested") == [["do"]]


def test_a_wrong_number_is_no_misspelling():
    assert listed(agreed(["Come at 7:45."], ["Come at 7:15."]), "kind") == [["number"]]


def test_a_suggestion_in_thai_is_spaced_as_the_reference():
    spaced, plain = "เขา ทำ ด้วย วิ ธี การ ตี ความ", "เขาทำด้วยวิธีการตีความ"
    scores = scored(["เขาทำด้วยการตีความ"], options={"language": "th"}, a=[spaced], b=[plain], c=[plain])
    assert analysis.suspect_references(scores)["suggested"].tolist() == ["วิธี"]


def test_a_letter_that_is_part_of_a_longer_difference_is_no_suspect():
    ref, outputs = (
        "我们今天去公园散步",
        {"a": "我们昨晚去公园散步", "b": "我们昨夜去公园散步", "c": "我们昨日去公园散步"},
    )
    scores = scored([ref], options={"language": "zh"}, **{arm: [text] for arm, text in outputs.items()})
    assert analysis.suspect_references(scores).empty
    alone = scored([ref], options={"language": "zh"}, **{arm: [ref.replace("今", "昨")] for arm in outputs})
    assert analysis.suspect_references(alone)["suggested"].tolist() == ["昨"]

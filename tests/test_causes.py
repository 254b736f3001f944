import json

import pytest
from samples import scored

import asrscore
from asrscore import analysis
from asrscore.analysis.names import name_tokens
from asrscore.read.transcript import Transcript, Turn

REF = "the nurse walked to ward 12 with a notebook and gave catherine metformin before lunch"


@pytest.mark.parametrize(
    ("cause", "hyp"),
    [
        ("missing", None),
        ("empty", "<unk>"),
        ("loop", REF + " before lunch" * 5),
        ("hallucination", REF + " thanks for watching my channel"),
        ("truncation", REF.removesuffix("metformin before lunch")),
        ("dropped-span", REF.replace("with a notebook and ", "")),
        ("number", REF.replace("12", "twenty")),
        ("compound", REF.replace("notebook", "note book")),
        ("key-term", REF.replace("metformin", "met from in")),
        ("disfluency", REF.replace("with a", "with with a")),
        ("negation", REF.replace("gave", "never gave")),
        ("name", REF.replace("catherine", "Kathleen")),
        ("morphology", REF.replace("walked", "walks")),
        ("near-spelling", REF.replace("catherine", "katharine")),
        ("sound-alike", REF.replace("nurse", "nears")),
        ("function-word", REF.replace("with a", "with the")),
        ("other", REF.replace("lunch", "the opera")),
    ],
)
def test_each_cause_claims_its_errors(cause, hyp):
    scores = scored([REF], options={"terms": ["metformin"], "merge_compounds": False}, a=[hyp])
    assert set(analysis.error_table(scores, "a")["cause"]) == {cause}


def test_english_rules_leave_other_languages_alone():
    scores = scored(["er ist in berlin"], options={"language": "de"}, a=["er ist an berlin"])
    assert analysis.error_table(scores, "a")["cause"].tolist() == ["other"]


def causes(ref, hyp, **options):
    scores = scored([ref], options={"language": "en"} | options, a=[hyp])
    return analysis.error_table(scores, "a")["cause"].tolist()


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("So we we expect, you know, more growth.", "So we expect more growth.", ["disfluency"] * 3),
        ("put it in the in the box", "put it in the box", ["disfluency"] * 2),
        ("the red fox", "the red red fox", ["disfluency"]),
        ("no, no, no, it stopped", "no it stopped", ["disfluency"] * 2),
        ("he said no, no, no and left", "he said and left", ["negation", "disfluency", "disfluency"]),
        ("a strong pa painkiller", "a strong painkiller", ["disfluency"]),
        ("then it is it was red", "then it was red", ["disfluency"] * 2),
        ("It hurts. Okay. Where?", "It hurts. Where?", ["disfluency"]),
        ("yeah it hurts", "yes it hurts", ["disfluency"]),
        ("it hurts, like, daily", "it hurts daily", ["disfluency"]),
        ("yeah it hurts", "no it hurts", ["negation"]),
        ("yes it hurts", "it hurts", ["other"]),
        ("do you know him", "do him", ["function-word", "other"]),
        ("are you okay today", "are you today", ["other"]),
        ("my right knee", "my knee", ["other"]),
        ("cats would like fish", "cats would fish", ["other"]),
        ("we saw a apple", "we saw apple", ["function-word"]),
        ("last year it hurt", "last yeah it hurt", ["near-spelling"]),
    ],
)
def test_disfluencies(ref, hyp, expected):
    assert causes(ref, hyp) == expected


def test_a_repeated_digit_is_a_number():
    assert causes("dial two two now", "dial two now", normalizer="raw") == ["number"]


def test_a_repeat_is_a_disfluency_unless_the_language_reduplicates():
    assert causes("je je pense", "je pense", language="fr") == ["disfluency"]
    assert causes("anak anak bermain", "anak bermain", language="id") == ["other"]


@pytest.mark.parametrize(
    ("ref", "hyp", "options", "expected"),
    [
        ("She does not smoke.", "She does smoke.", {}, ["negation"]),
        ("She can't swim.", "She can swim.", {}, ["negation"]),
        ("She can't swim.", "She can swim.", {"normalizer": "raw"}, ["negation"]),
        ("it is now red", "it is not red", {}, ["negation"]),
        ("take not five pills", "take nine pills", {}, ["negation", "number"]),
        ("sie raucht nicht mehr", "sie raucht mehr", {"language": "de"}, ["negation"]),
        ("we can not go", "we cannot go", {"normalizer": "raw"}, ["compound"] * 2),
        ("we do not go", "we don't go", {"normalizer": "raw"}, ["near-spelling"] * 2),
    ],
)
def test_negations(ref, hyp, options, expected):
    assert causes(ref, hyp, **options) == expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("We spoke to Priya Raman today.", "en", {"priya", "raman"}),
        ("Rain fell. Snow came, I'm told, OK?", "en", set()),
        ("We asked Dr. Okafor about it.", "en", {"dr", "okafor"}),
        ("we met Zoë's aunt", "en", {"zoë's", "zoë", "zoe's"}),
        ("that hurts Yeah Sorry where was it", "en", set()),
        ("it hurts Pain comes and pain goes", "en", set()),
        ("it hurts\nPain comes later", "en", set()),
        ("The Fall of the House of Cards", "en", set()),
        ("WE SPOKE TO PRIYA", "en", set()),
        ("Der Hund jagt die Katze.", "de", set()),
        ("Nous aimons l'Europe.", "fr", {"l'europe", "europe"}),
        ("Вчера приехал Иван.", "ru", {"иван"}),
    ],
)
def test_the_names_of_a_text(text, language, expected):
    assert name_tokens(Transcript(text), language) == expected


def test_a_cue_may_begin_with_a_capital():
    cues = Transcript.of_segments([Turn(None, "we flew to Lima"), Turn(None, "Rain fell there")])
    assert name_tokens(cues, "en") == {"lima"}


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("We spoke to Priya Raman today.", "We spoke to freer ramen today.", ["name"] * 2),
        ("We spoke to Marigold today.", "We spoke to marry gould today.", ["name"] * 2),
        ("The mayor of Leeds spoke.", "The mayor Leads spoke.", ["other", "name"]),
        ("We sold an iPad today.", "We sold an apron today.", ["name"]),
        ("we spoke to priya today", "We spoke to Freya today.", ["name"]),
        ("we spoke to them today", "We spoke to Tim today.", ["other"]),
        ("We spoke to people today.", "We spoke to Freya today.", ["other"]),
    ],
)
def test_names(ref, hyp, expected):
    assert causes(ref, hyp) == expected


def loaded_causes(*paths):
    scores = asrscore.score(asrscore.load(*paths), language="en")
    return analysis.error_table(scores, scores.arms[0])["cause"].tolist()


def test_names_tagged_in_a_rev_file(write):
    header = "token|speaker|ts|endTs|punctuation|case|tags\n"
    write("ref/call.nlp", header + "acme|1||||LC|['3:ORG']\ngrew|1||||LC|[]\ntoday|1||||LC|['4:DATE']\n")
    write("asr/call.nlp", header + "we|1||||LC|[]\ngrew|1||||LC|[]\nfast|1||||LC|[]\n")
    assert loaded_causes("ref", "asr") == ["name", "other"]


@pytest.mark.parametrize("tag", [{"entity": "B-PER"}, {"tags": ["person"]}, {"ner": "GPE"}])
def test_names_tagged_in_a_list_of_words(tag):
    words = [{"word": "jordan", **tag}, {"word": "grew", "entity": "O"}, {"word": "much", "tag": "PERCENT"}]
    assert name_tokens(Transcript("jordan grew much", words), "en") == {"jordan"}


def test_names_tagged_in_a_whisper_file(write):
    words = [{"word": "acme", "start": 0, "end": 1, "entity": "ORG"}, {"word": "grew", "start": 1, "end": 2}]
    segment = {"id": 0, "start": 0, "end": 2, "text": "acme grew", "words": words}
    write("ref/call.json", json.dumps({"text": "acme grew", "segments": [segment], "language": "en"}))
    write("asr/call.txt", "we grew")
    assert loaded_causes("ref", "asr") == ["name"]


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("please write soon", "please right soon", ["sound-alike"]),
        ("a sea cruise", "a sea crews", ["sound-alike"]),
        ("the acid test", "the as said test", ["sound-alike"] * 2),
        ("good help matters", "good health matters", ["other"]),
        ("they saw it", "they sue it", ["other"]),
        ("put it there", "put it their", ["function-word"]),
    ],
)
def test_sound_alikes(ref, hyp, expected):
    assert causes(ref, hyp) == expected


def test_sound_alikes_are_english():
    assert causes("un write ici", "un right ici", language="fr") == ["other"]


def test_characters_have_no_causes_that_need_words():
    assert set(causes("We met no no Priya.", "We met no Freya.", unit="char")) == {"other"}

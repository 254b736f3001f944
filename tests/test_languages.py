import unicodedata

import pytest
from samples import scored

from asrscore import InputError, diff
from asrscore.normalize import language


@pytest.mark.parametrize(
    ("ref", "hyp", "errors"),
    [
        ("मैं दिन में काम करता हूँ", "मैं दान में काम करता हूँ।", 1),
        ("कमरा ४२", "कमरा 42", 0),
        ("غرفة ٤٢", "غرفة 42", 0),
        ("tôi bán cá", "tôi bàn cá", 1),
        ("très élevé", unicodedata.normalize("NFD", "Très élevé"), 0),
        ("Der Zug kommt um acht Uhr", "der Zug kommt acht Uhr", 1),
        ("Eu tenho um gato", "eu tenho gato", 1),
        ("Bugün IRMAK ve İZMİR için", "bugün ırmak ve izmir için", 0),
        ("c’est l’heure", "c'est l'heure", 0),
        ("我喜欢猫", "我 喜欢 狗。", 1),
        ("ไม้ใหม่", "ไม่ใหม่", 1),
    ],
)
def test_untagged_text_keeps_every_letter_and_mark(ref, hyp, errors):
    assert diff(ref, hyp).errors == errors


@pytest.mark.parametrize(
    ("ref", "unit", "metric", "count"),
    [
        ("the cat", "auto", "WER", 2),
        ("the cat", "char", "CER", 6),
        ("今日は晴れ", "auto", "CER", 5),
        ("今日は晴れ", "word", "WER", 1),
        ("打开 spotify 吧", "auto", "MER", 4),
        ("हिंदी", "char", "CER", 2),
    ],
)
def test_the_metric_is_named_by_its_unit(ref, unit, metric, count):
    scores = scored([ref], options={"unit": unit}, a=[ref])
    assert (scores.rate_name, scores.summary_row("a")["ref_words"]) == (metric, count)


def test_each_row_gets_the_rules_of_its_tag():
    scores = scored(["um five", "um acht"], {"language": ["en-US", "de"]}, a=["5", "acht"])
    assert scores.errors("a").tolist() == [0, 1]
    assert scores.normalizers == ["english", "multilingual"]


def test_the_language_option_overrides_the_tags():
    assert scored(["um five"], {"lang": ["en"]}, {"language": "de"}, a=["five"]).wer("a") == 50


def test_a_german_row_among_english_ones_keeps_its_um():
    refs = ["thank you for the call and have a good day"] * 5 + ["ich komme um acht und das ist nicht spät"]
    assert scored(refs, a=refs).languages == ("en",) * 5 + ("de",)


def test_equivalents_cover_words_and_phrases_in_both_directions():
    groups = [["NYC", "New York City"], ["lorry", "truck"]]
    assert diff("a lorry in NYC", "a truck in new york city", equivalents=groups).errors == 0
    assert diff("a truck in New York", "a lorry in nyc", equivalents=groups).errors > 0


def test_merging_compounds_keeps_the_references_length():
    scores = scored(["my note book is here"], options={"merge_compounds": True}, a=["my notebook was here"])
    assert scores.wer("a") == 20


@pytest.mark.parametrize(
    ("refs", "code"),
    [
        (["naproxen 500 mg twice per day"], "en"),
        (["Los Angeles"], "en"),
        (["metformin 5 mg", "lisinopril 20 mg"], "en"),
        (["Wecker um sechs"], "de"),
        (["to jest kot", "ustaw budzik"], "pl"),
        (["打开 spotify 吧"], "zh"),
    ],
)
def test_a_few_words_are_judged(refs, code):
    assert set(scored(refs, a=refs).languages) == {code}


def test_plain_english_needs_no_model(monkeypatch):
    monkeypatch.setattr(language, "_model", None)
    assert language.judge_languages(["she had the keys", "Los Angeles"]) == ["en", "en"]


@pytest.mark.parametrize(
    ("tag", "code"),
    {
        "American English": "en",
        "en_US": "en",
        "<|de|>": "de",
        "Deutsch": "de",
        "cmn_hans_cn": "zh",
        "n/a": None,
    }.items(),
)
def test_a_field_names_a_language_as_people_write_it(tag, code):
    assert language.language_of_tag(tag) == code


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="there is no language 'Germn'"):
        diff("a", "a", language="Germn")
